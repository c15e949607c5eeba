import { dequal as equal } from "dequal";
import { ARGUMENTS_AT } from "@/lib/design/arguments";
import { describeValue } from "@/lib/design/describe-value";
import type { Design, Pool } from "@/lib/design/design";
import { poolsIn } from "@/lib/design/edit";
import { fieldValue, labelOf, type Field } from "@/lib/design/fields";
import { itemNamed, parsePath, POOL_LISTS, valueAt, type Path, type PoolList } from "@/lib/design/path";
import { linkText, type TemplateLink } from "@/lib/design/template-link";
import type { Cloud } from "@/lib/engine/cloud";
import { argumentLabelAt, describePath } from "./describe";
import { poolFieldsOf, poolKey, poolNounOf } from "./selection";

/** A field, or a value that has none, such as a provider argument. */
type Setting = Field | Pick<Field, "label" | "path">;

export const settingIn = (setting: Setting, holder: object) =>
  "kind" in setting ? fieldValue(setting, holder) : valueAt(holder, setting.path);

export const describeSetting = (setting: Setting, holder: object) =>
  describeValue("kind" in setting ? setting : undefined, settingIn(setting, holder));

export interface DesignDifference {
  owner: string;
  label: string;
  before?: string;
  after?: string;
  /** The field's path in the later design. */
  path?: Path;
}

const onlyIn = (one: Design, other: Design) =>
  one.waivers.filter((waiver) => !other.waivers.some((own) => equal(own, waiver)));

function linkDifference(owner: string, before?: TemplateLink, after?: TemplateLink): DesignDifference[] {
  return equal(before, after)
    ? []
    : [{ owner, label: "Template", before: linkText(before), after: linkText(after) }];
}

/** What differs between two designs, field by field. Pools are matched by name. */
export function designDifferences(cloud: Cloud, before: Design, after: Design): DesignDifference[] {
  const compare = (fields: Setting[], from: object, to: object, prefix: Path, owner?: string) =>
    fields
      .filter((field) => !equal(settingIn(field, from), settingIn(field, to)))
      .map((field) => ({
        owner: owner ?? (field.path[0] === "network" ? "Network" : "Cluster"),
        label: field.label,
        before: describeSetting(field, from),
        after: describeSetting(field, to),
        path: [...prefix, ...field.path],
      }));
  const argumentsIn = (at: Path, ...sides: object[]) =>
    Object.keys(Object.assign({}, ...sides.map((side) => valueAt(side, at))) as object).map((key) => ({
      label: argumentLabelAt([...at, key]) ?? key,
      path: [...at, key],
    }));
  function poolDifferences(list: PoolList): DesignDifference[] {
    const [old, pools] = [poolsIn(before, list), poolsIn(after, list)] as [Pool[], Pool[]];
    const noun = poolNounOf(cloud, list);
    return [
      ...pools.flatMap((pool, i): DesignDifference[] => {
        const was = itemNamed(old, pool.name);
        const owner = poolKey(list, pool);
        if (!was) return [{ owner, label: `Added ${noun}`, path: [list, i] }];
        const fields = poolFieldsOf(cloud, list).map((field) =>
          field.labelIn
            ? { ...field, label: labelOf(field, { design: before, pool: was }, { design: after, pool }) }
            : field,
        );
        const given = [ARGUMENTS_AT.pool, ARGUMENTS_AT.template].flatMap((at) => argumentsIn(at, was, pool));
        return [
          ...compare([...fields, ...given], was, pool, [list, i], owner),
          ...linkDifference(owner, was.template, pool.template),
        ];
      }),
      ...old
        .filter(({ name }) => !itemNamed(pools, name))
        .map((pool) => ({ owner: poolKey(list, pool), label: `Removed ${noun}` })),
    ];
  }
  const life = ({ retired }: Design) => (retired ? "retired" : "active");
  return [
    ...(before.retired === after.retired
      ? []
      : [{ owner: "Cluster", label: "Active or retired", before: life(before), after: life(after) }]),
    ...compare([...cloud.fields, ...argumentsIn(ARGUMENTS_AT.cluster, before, after)], before, after, []),
    ...linkDifference("Cluster", before.template, after.template),
    ...POOL_LISTS.flatMap(poolDifferences),
    ...[...new Set([before, after].flatMap(({ kept = {} }) => Object.keys(kept)))].flatMap((address) =>
      compare(
        Object.keys({ ...before.kept?.[address], ...after.kept?.[address] }).map((key) => ({
          label: `Imported value of ${key}`,
          path: ["kept", address, key],
        })),
        before,
        after,
        [],
        address,
      ),
    ),
    ...onlyIn(after, before).map(({ rule, place, reason }) => ({
      owner: describePath(cloud, after, parsePath(place)),
      label: `Waived the finding ${rule}`,
      after: reason,
    })),
    ...onlyIn(before, after).map(({ rule, place }) => ({
      owner: describePath(cloud, before, parsePath(place)),
      label: `Withdrew the waiver of ${rule}`,
    })),
  ];
}
