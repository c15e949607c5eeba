import { ARGUMENTS_AT } from "../../design/arguments";
import type { Field } from "../../design/fields";
import { memoize } from "../../design/memoize";
import type { Path } from "../../design/path";
import type { Argument, ArgumentHolder } from "../../terraform/arguments";
import { entriesOf } from "../../terraform/provider-table";
import type { Resource } from "../../terraform/resources";
import type { Compiler, DesignFormat } from "../cloud-parts";

function ownersIn(cloud: DesignFormat & Compiler, type: string, own?: Field[]) {
  const owners = new Map<string, Argument["owner"]>();
  for (const [fields, ofPool] of [
    [cloud.poolFields, true],
    [cloud.fields, false],
  ] as const)
    for (const field of fields)
      for (const sets of field.sets ?? []) {
        const [of, key = ""] = sets.includes(":") ? sets.split(":") : [fields === own && type, sets];
        if (of === type && !owners.has(key)) owners.set(key, { field, ofPool });
      }
  return owners;
}

/** `block` is the cluster's block that holds the pool, or empty. */
const buildCatalog = memoize(
  (cloud: DesignFormat & Compiler, part: ArgumentHolder["part"], block: string) => {
    const { types, templateType = "", prohibitedInTemplate = [], reserved, table } = cloud.providerModel;
    const type = part === "template" ? templateType : types[part];
    const prefix = block ? `${block}.` : "";
    const owners = ownersIn(
      cloud,
      type,
      { cluster: cloud.fields, pool: cloud.poolFields, template: undefined }[part],
    );
    const relative = (key: string) => key.slice(prefix.length);
    const found = Object.entries(entriesOf(table, block ? types.cluster : type)).flatMap(([whole, entry]) => {
      const key = relative(whole);
      if (!whole.startsWith(prefix) || "readOnly" in entry || reserved.includes(key.split(".")[0] ?? ""))
        return [];
      const related = {
        conflicts: entry.conflicts?.map(relative),
        needs: entry.needs?.map((group) => group.map(relative)),
      };
      const prohibited =
        part === "template" && prohibitedInTemplate.some((own) => `${key}.`.startsWith(`${own}.`));
      return [
        [
          key,
          { key, entry: block ? { ...entry, ...related } : entry, owner: owners.get(key), prohibited },
        ] as const,
      ];
    });
    return new Map<string, Argument>(found);
  },
);

/** Every argument and block that can be set on a cluster, a pool or a launch template, by key. */
export const argumentsOf = (cloud: DesignFormat & Compiler, holder: ArgumentHolder) =>
  buildCatalog(cloud, holder.part, (holder.part === "pool" && holder.block) || "");

/** The holder of a resource's own arguments, and their path in the design. A supporting resource has none. */
export function holderOf(
  { providerModel }: Compiler,
  { type, source: { pool, main } }: Pick<Resource, "type" | "source">,
): { holder: ArgumentHolder; at: Path } | undefined {
  if (pool === undefined) return main ? { holder: { part: "cluster" }, at: ARGUMENTS_AT.cluster } : undefined;
  const part = main ? "pool" : type === providerModel.templateType ? "template" : undefined;
  return part && { holder: { part }, at: ["pools", pool, ...ARGUMENTS_AT[part]] };
}
