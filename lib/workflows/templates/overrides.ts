/** An override is a value that differs from the linked version of the template. All paths start at the design's root. */
import { dequal as equal } from "dequal";
import { ownValue } from "../../design/collections";
import { describeValue } from "../../design/describe-value";
import type { Design, Pool } from "../../design/design";
import { addPool, poolsIn, removePools, type AnyPool } from "../../design/edit";
import { labelOf } from "../../design/fields";
import { applyEdits, POOL_LISTS, startsWith, valueAt, type Path, type PoolList } from "../../design/path";
import { parseOrThrow } from "../../design/problems";
import type { DesignFormat } from "../../engine/cloud-parts";
import { inRegionOf } from "./instantiate";
import { pairPools } from "./pair-pools";
import {
  fieldsIn,
  followingEdits,
  inheritedValues,
  isInherited,
  settingsOf,
  sharedValue,
  withInherited,
  withReplacedPools,
} from "./settings";
import { holderAt, listAt, type Holder, type TeamTemplate } from "./template";

export interface Override {
  /** Of a field, an entry of a map or an argument. For a pool that a cluster added or removed, it is the pool's path. */
  path: Path;
  label: string;
  /** As the form shows them. */
  value: string;
  templateValue: string;
}

/** Something of the design, and its counterpart in the template. One side is missing for an added or removed pool. */
interface Pair {
  at: Path;
  mine: Holder | undefined;
  theirs: Holder | undefined;
}

/** With a cluster template, `at` may also be one of the cluster's pools. */
function pairsAt(cloud: DesignFormat, design: Design, at: Path, template: TeamTemplate): Pair[] {
  if (template.kind !== "cluster") return [{ at, mine: holderAt(design, at), theirs: template.values }];
  const values = template.values as Design;
  const ofPools = POOL_LISTS.flatMap((list): Pair[] => {
    const pairs = pairPools(cloud, list, poolsIn(values, list), poolsIn(design, list));
    const paired = new Set(pairs.values());
    return [
      ...poolsIn(values, list).map((theirs) => ({ mine: pairs.get(theirs.name), theirs })),
      ...poolsIn(design, list).flatMap((mine) => (paired.has(mine) ? [] : { mine, theirs: undefined })),
    ].map((pair) => ({ ...pair, at: [list, (pair.mine ?? pair.theirs)?.name ?? ""] }));
  });
  return [{ at: [], mine: design, theirs: values }, ...ofPools].filter((pair) => startsWith(pair.at, at));
}

/** A pool that has a template of its own is compared with that template, so that each value has one source. */
const hasOwnTemplate = ({ at, mine }: Pair, { kind }: TeamTemplate) =>
  kind === "cluster" && at.length > 0 && mine?.template !== undefined;

function differences(
  cloud: DesignFormat,
  design: Design,
  at: Path,
  mine: Holder,
  theirs: Holder,
): Override[] {
  const list = listAt(at);
  return settingsOf(cloud, list, mine, theirs)
    .filter(({ path }) => isInherited(cloud, list, path))
    .flatMap((setting) => {
      const { field } = setting;
      const [left, right] = [mine, theirs].map((holder) => sharedValue(cloud, list, setting, holder));
      if (equal(left, right)) return [];
      const [path, label] = [
        [...at, ...setting.path],
        field ? labelOf(field, { design, pool: mine as Pool }) : setting.label,
      ];
      if (field?.kind !== "map")
        return { path, label, value: describeValue(field, left), templateValue: describeValue(field, right) };
      const maps = [left, right] as Record<string, string>[];
      return Object.keys({ ...maps[0], ...maps[1] }).flatMap((key) => {
        const [value = "not set", templateValue = "not set"] = maps.map((map) => ownValue(map, key));
        const isSame = ownValue(maps[0], key) === ownValue(maps[1], key);
        return isSame ? [] : { path: [...path, key], label: `${label} › ${key}`, value, templateValue };
      });
    });
}

/** `template` is the version that `at` is linked to. */
export function overridesOf(
  cloud: DesignFormat,
  design: Design,
  at: Path,
  template: TeamTemplate,
): Override[] {
  return pairsAt(cloud, design, at, template).flatMap((pair): Override[] => {
    const { mine, theirs } = pair;
    const isOfCluster = template.kind === "cluster" && pair.at.length > 0;
    const presence = (holder?: Holder) => (holder ? "present" : "absent");
    const overrides =
      mine && theirs
        ? [
            ...(isOfCluster && mine.name !== theirs.name
              ? [{ path: [...pair.at, "name"], label: "Name", value: mine.name, templateValue: theirs.name }]
              : []),
            ...(hasOwnTemplate(pair, template) ? [] : differences(cloud, design, pair.at, mine, theirs)),
          ]
        : [
            {
              path: pair.at,
              label: mine ? "Added pool" : "Removed pool",
              value: presence(mine),
              templateValue: presence(theirs),
            },
          ];
    return pair.at.length > at.length
      ? overrides.map((one) => ({ ...one, label: `${pair.at[1]} › ${one.label}` }))
      : overrides;
  });
}

/** Whether the field or argument at `path` follows the template, given the overrides of its pool or cluster. */
export function inheritanceAt(
  cloud: DesignFormat,
  overrides: Override[],
  path: Path,
): "inherited" | "overridden" | "own" {
  const list = listAt(path);
  if (overrides.some((override) => startsWith(override.path, path))) return "overridden";
  const isAddedPool = overrides.some((override) => startsWith(path, override.path));
  return !isAddedPool && isInherited(cloud, list, list ? path.slice(2) : path) ? "inherited" : "own";
}

/** `path` starts at the holder, and is empty for all of it. */
function resetHolder(
  cloud: DesignFormat,
  design: Design,
  list: PoolList | undefined,
  mine: Holder,
  theirs: Holder,
  path: Path,
): Holder {
  if (path.length === 0) return withInherited(cloud, list, mine, inheritedValues(cloud, list, theirs));
  const value = valueAt(theirs, path);
  const field = fieldsIn(cloud, list).find((one) => equal(one.path, path));
  const following = list && field ? followingEdits(design, list, mine, field, value) : [];
  const edited = applyEdits(mine, [{ path, value }, ...following]);
  return withInherited(cloud, list, mine, inheritedValues(cloud, list, edited));
}

/**
 * Gives one override, or else all of `at`, the template's value. Removing or renaming a pool destroys it, so that happens
 * only if `path` asks for exactly that.
 */
export function resetToTemplate(
  cloud: DesignFormat,
  design: Design,
  at: Path,
  template: TeamTemplate,
  path?: Path,
): Design {
  const [list, isCluster] = [listAt(path ?? at), template.kind === "cluster"];
  const pairs = pairsAt(cloud, design, at, template).filter(
    (pair) => !path || equal(pair.at, list ? path.slice(0, 2) : []),
  );
  const inner = (list ? path?.slice(2) : path) ?? [];
  const replacements = pairs.flatMap((pair) => {
    const { mine, theirs } = pair;
    if (!mine || !theirs) return [];
    if (isCluster && list && inner[0] === "name")
      return { at: pair.at, next: { ...mine, name: theirs.name } };
    if (hasOwnTemplate(pair, template)) return [];
    return { at: pair.at, next: resetHolder(cloud, design, listAt(pair.at), mine, theirs, inner) };
  });
  const cluster = (replacements.find((one) => one.at.length === 0)?.next as Design | undefined) ?? design;
  let reset = withReplacedPools(
    cloud,
    cluster,
    replacements.filter((one) => one.at.length > 0),
  );
  for (const { at: place, mine, theirs } of isCluster && inner.length === 0 ? pairs : []) {
    const own = listAt(place);
    if (own && !mine) reset = addPool(reset, inRegionOf(cloud, reset, own, theirs as AnyPool), own);
    else if (own && mine && !theirs && path) reset = removePools(reset, [mine.name], own);
  }
  return parseOrThrow(cloud.schema, reset);
}
