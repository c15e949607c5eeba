/** Compares any two clusters, and copies differences from the left one to the right one. */
import { dequal as equal } from "dequal";
import { describeBlock } from "../../design/describe-value";
import type { Design } from "../../design/design";
import { poolsIn } from "../../design/edit";
import { fieldValue, type Field } from "../../design/fields";
import { itemNamed, POOL_LISTS, type PoolList } from "../../design/path";
import { validate, type Validated } from "../../design/problems";
import { replacedByEdit } from "../../engine/replacement-hints";
import { minorOf } from "../../kubernetes/versions";
import { editableFields, sharedFields } from "../bulk-edit/shared-fields";
import { absent, type Difference, type Shown } from "./difference";
import { applies, isFromPlan, resourcesOf, scopeOf, valuesOf, type Holder, type Side } from "./holder";
import { lonePool } from "./lone-pools";
import { ownKindIn } from "./own-values";
import { pairPools, type ChosenPairs, type PoolsOfCluster } from "./pair-pools";
import { acrossClouds, modelOf, zoneDifference } from "./pool-facts";
import { argumentDifferences, fieldDifferences } from "./settings";

export type Pairs = Partial<Record<PoolList, ChosenPairs>>;

/** The differences of the clusters themselves or, with a `list`, those of the pools that `left` and `right` name. */
export interface Group {
  id: string;
  list?: PoolList | undefined;
  left?: string | undefined;
  right?: string | undefined;
  differences: Difference[];
}

/** Across clouds, these are the right cloud's fields, without the conditions that only its own designs can answer. */
function comparableFields(left: Holder, right: Holder): Field[] {
  const [own, other] = [left.side.cloud, right.side.cloud];
  const isCompared = ({ path }: Field) => path[0] !== "name";
  if (own.id === other.id) return editableFields(own, left.list).filter(isCompared);
  const ofLeft = editableFields(own, left.list);
  // Each cloud has its own patch releases.
  const minor = (field: Field, holder: Holder) => minorOf(String(fieldValue(field, valuesOf(holder))));
  return sharedFields([other, own], left.list)
    .filter((field) => isCompared(field) && !/^size,(mode|count|min|max)$/.test(field.path.join()))
    .filter(
      (field) => ownKindIn(left, field.path) !== "version" || minor(field, left) !== minor(field, right),
    )
    .filter((field) => applies(field, scopeOf(right)))
    .filter(({ path }) => ofLeft.some((twin) => equal(twin.path, path) && applies(twin, scopeOf(left))))
    .map((field) => ({ ...field, when: undefined, labelIn: undefined }));
}

/** By argument, which for a supporting resource starts with its address or, in a pool, with its type. */
function importedValues(holder: Holder): Map<string, Shown> {
  const { kept = {} } = holder.side.design;
  return new Map(
    resourcesOf(holder).flatMap(({ address, type, source }) =>
      Object.entries(kept[address] ?? {}).map(([key, { real }]) => [
        source.main ? key : `${holder.pool ? type : address} › ${key}`,
        { text: describeBlock(real) },
      ]),
    ),
  );
}

function importedDifferences(left: Holder, right: Holder): Difference[] {
  const [own, other] = [importedValues(left), importedValues(right)];
  const designed = absent("as designed");
  return [...new Set([...own.keys(), ...other.keys()])]
    .filter((label) => !equal(own.get(label), other.get(label)))
    .map((label) => ({
      id: `kept ${label}`,
      kind: "imported",
      label,
      left: own.get(label) ?? designed,
      right: other.get(label) ?? designed,
    }));
}

function withReplacementWarning({ side, list, pool }: Holder, difference: Difference): Difference {
  const { cloud, design, state } = side;
  const { copy, caution } = difference;
  if (!copy || caution || !state || isFromPlan(design) || list === "karpenterPools") return difference;
  const scope = replacedByEdit(cloud, { design, state }, copy, pool?.name);
  if (scope !== "cluster" && scope !== "pool") return difference;
  const pools = pool ? `the ${cloud.poolNoun} ${pool.name}` : `${cloud.poolNoun}s of ${design.name}`;
  return {
    ...difference,
    caution: `Copying this destroys and recreates ${scope === "pool" ? pools : design.name}.`,
  };
}

function differencesOf(left: Holder, right: Holder): Difference[] {
  const areNodePools = left.list === "pools";
  const fields = [
    ...fieldDifferences(left, right, comparableFields(left, right)),
    ...(areNodePools ? zoneDifference(left, right) : []),
  ];
  const all =
    left.side.cloud.id === right.side.cloud.id
      ? [...fields, ...argumentDifferences(left, right), ...importedDifferences(left, right)]
      : [...(areNodePools ? acrossClouds(left, right) : []), ...fields];
  return all.map((one) => withReplacementWarning(right, one));
}

function groupOf(about: Omit<Group, "id" | "differences">, differences: Difference[]): Group {
  const id = JSON.stringify([about.list, about.left, about.right]);
  return { ...about, id, differences: differences.map((one) => ({ ...one, id: `${id} ${one.id}` })) };
}

/** A machine type is given by its size, which is the same on every cloud. */
function pairable(side: Side, list: PoolList): PoolsOfCluster {
  const { pools, karpenterPools = [] } = modelOf(side);
  const sized = (pool: (typeof pools)[number]) => {
    const machine = itemNamed(side.cloud.machines, pool.machine);
    return { ...pool, machine: machine ? `${machine.vcpus} ${machine.memoryGib}` : pool.machine };
  };
  return { clusterName: side.design.name, pools: list === "pools" ? pools.map(sized) : karpenterPools };
}

function poolGroups(left: Side, right: Side, list: PoolList, chosen?: ChosenPairs): Group[] {
  const pairs = pairPools(pairable(left, list), pairable(right, list), chosen);
  const paired = new Set(pairs.values());
  const partners = poolsIn(right.design, list);
  return [
    ...poolsIn(left.design, list).map((pool) => {
      const own = { side: left, list, pool };
      const partner = itemNamed(partners, pairs.get(pool.name));
      return groupOf(
        { list, left: pool.name, right: partner?.name },
        partner ? differencesOf(own, { side: right, list, pool: partner }) : [lonePool("left", own, right)],
      );
    }),
    ...partners
      .filter(({ name }) => !paired.has(name))
      .map((pool) =>
        groupOf({ list, right: pool.name }, [lonePool("right", { side: right, list, pool }, left)]),
      ),
  ];
}

/** The clusters' own group comes first. Each pool is in one group, even if it has no differences. */
export const compareClusters = (left: Side, right: Side, pairs: Pairs = {}): Group[] => [
  groupOf({}, differencesOf({ side: left }, { side: right })),
  ...POOL_LISTS.flatMap((list) => poolGroups(left, right, list, pairs[list])),
];

/** The right cluster's design with the left cluster's side of these differences. */
export function copyDifferences({ cloud, design }: Side, chosen: Difference[]): Validated<Design> {
  const copied = chosen.reduce((own, { copy }) => copy?.(own) ?? own, design);
  return validate(cloud.schema, copied);
}
