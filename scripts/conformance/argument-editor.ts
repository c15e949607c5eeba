/** Makes random edits under "All arguments", with the probe's hints for valid values and related arguments. */
import { ARGUMENTS_AT, VARIABLE, type Arguments, type ArgumentValue } from "../../lib/design/arguments";
import type { Design } from "../../lib/design/design";
import { valueAt, type Path } from "../../lib/design/path";
import { argumentsOf } from "../../lib/engine/arguments/catalog";
import { compileModule } from "../../lib/engine/predict/compile";
import type { Argument, ArgumentHolder } from "../../lib/terraform/arguments";
import type { ConfigBuilder } from "../probe/config-builder";
import { isWithin, parentOf, pathWithAncestors } from "../probe/schema";
import type { FieldEditor } from "./field-editor";

export interface ArgumentTarget {
  /** Where the design keeps this holder's arguments. */
  path: Path;
  holder: ArgumentHolder;
  argument: Argument;
  /** The resource's type, and the argument's key from that resource's root. */
  type: string;
  fullKey: string;
}

export class ArgumentEditor {
  constructor(
    private readonly editor: FieldEditor,
    private readonly builders: ConfigBuilder[],
  ) {}

  targets(design: Design): ArgumentTarget[] {
    const { cloud, random } = this.editor;
    const { types, templateType } = cloud.providerModel;
    const { resources } = compileModule(cloud, design);
    const inner = resources.find(({ source }) => source.inner)?.source.inner;
    const index = random.pick(design.pools.map((_, i) => i));
    const block = design.pools[index ?? -1]?.name === inner?.pool ? inner?.block : undefined;
    const of = (path: Path, holder: ArgumentHolder, type: string, prefix = "") =>
      [...argumentsOf(cloud, holder).values()]
        .filter(({ entry, owner }) => !("block" in entry) && !owner)
        .map((argument) => ({
          path: [...path, ...ARGUMENTS_AT[holder.part]],
          holder,
          argument,
          type,
          fullKey: prefix + argument.key,
        }));
    return [
      ...of([], { part: "cluster" }, types.cluster),
      ...(index === undefined
        ? []
        : of(
            ["pools", index],
            { part: "pool", block },
            block ? types.cluster : types.pool,
            block && `${block}.`,
          )),
      ...resources.flatMap(({ type, source }) =>
        type === templateType && index !== undefined && source.pool === design.pools[index]?.name
          ? of(["pools", index], { part: "template" }, type)
          : [],
      ),
    ];
  }

  /** The argument with a sample value, and the related arguments that no designed field sets. */
  private settings({ holder, argument, type, fullKey }: ArgumentTarget): Arguments {
    const { cloud, random } = this.editor;
    const builder = this.builders.find((own) => own.type === type)!;
    const catalog = argumentsOf(cloud, holder);
    const prefix = fullKey.slice(0, -argument.key.length);
    const value = random.pick(builder.samples(fullKey)) ?? null;
    const base = builder.complete({});
    const all = Object.entries(builder.settings(fullKey, value)).flatMap(([path, held]) => {
      const own = path.startsWith(prefix) ? catalog.get(path.slice(prefix.length)) : undefined;
      if (!own || own.owner || "block" in own.entry || (path in base && path !== fullKey)) return [];
      return [
        [own.key, own.entry.sensitive ? VARIABLE : (held as ArgumentValue), own.entry.required] as const,
      ];
    });
    // Sometimes omit the optional related arguments, to find configurations that the provider rejects and no rule catches.
    const bare = random.percent(25);
    return Object.fromEntries(
      all
        .filter(([key, , required]) => !bare || required || key === argument.key)
        .map(([key, held]) => [key, held]),
    );
  }

  /** A second block like the first, where the provider takes several. */
  private repeated({ holder, argument }: ArgumentTarget, settings: Arguments): Arguments {
    const catalog = argumentsOf(this.editor.cloud, holder);
    const block = pathWithAncestors(argument.key).find((key) => {
      const { entry, owner } = catalog.get(key) ?? {};
      return entry && "block" in entry && entry.block === "list" && entry.max !== 1 && !owner;
    });
    const inside = Object.entries(settings).filter(([key]) => block && isWithin(key, block));
    return Object.fromEntries(inside.map(([key, held]) => [`${block}[1]${key.slice(block?.length)}`, held]));
  }

  edit(design: Design, target: ArgumentTarget): Design | undefined {
    const { editor } = this;
    const { key } = target.argument;
    if (!valueAt(design, target.path.slice(0, -1))) return undefined;
    const given = (valueAt(design, target.path) ?? {}) as Arguments;
    const keep = (value: Arguments) =>
      editor.fixErrors(editor.apply(design, [{ path: target.path, value }]), target.path);
    const without = (gone: (other: string) => boolean) =>
      keep(Object.fromEntries(Object.entries(given).filter(([other]) => !gone(other))));
    if (key in given && editor.random.percent(60))
      return without((other) => other === key) ?? without((other) => other.startsWith(parentOf(key) || key));
    const settings = this.settings(target);
    return keep({ ...given, ...settings, ...(editor.random.percent(25) && this.repeated(target, settings)) });
  }

  /** Edits the designed field that writes a block around the argument. */
  reveal(design: Design, { holder, argument, path }: ArgumentTarget): Design | undefined {
    const catalog = argumentsOf(this.editor.cloud, holder);
    const owner = this.editor.random.pick(
      pathWithAncestors(argument.key).flatMap((key) => catalog.get(key)?.owner ?? []),
    );
    return (
      owner &&
      this.editor.edit(design, { field: owner.field, pool: owner.ofPool ? Number(path[1]) : undefined })
    );
  }
}
