/** Brings what is linked to a template up to a later version, by a three-way merge in which overrides win. */
import { dequal as equal } from "dequal";
import type { Design } from "../../design/design";
import { poolsIn, withPools, type AnyPool } from "../../design/edit";
import { fieldValue } from "../../design/fields";
import { mergeDesigns } from "../../design/merge";
import { applyEdits, POOL_LISTS, valueAt, type Path, type PoolList } from "../../design/path";
import { describeProblem, validate } from "../../design/problems";
import type { TemplateLink } from "../../design/template-link";
import type { DesignFormat } from "../../engine/cloud-parts";
import { inRegionOf } from "./instantiate";
import { pairPools } from "./pair-pools";
import {
  fieldsIn,
  followingEdits,
  inheritedValues,
  isInherited,
  withInherited,
  withReplacedPools,
  type Replacement,
} from "./settings";
import {
  fits,
  holderAt,
  linksOf,
  linkTo,
  listAt,
  versionIn,
  type Holder,
  type TeamTemplate,
} from "./template";

export interface TemplateUpdate {
  to: TemplateLink;
  /** That version, those that the design is linked to, and those of the pool templates inside a cluster template. */
  versions: TeamTemplate[];
}

interface Context {
  cloud: DesignFormat;
  design: Design;
  versions: TeamTemplate[];
}

/** Some values make sense only with another one. Where that one is overridden, the template's edit is adjusted to suit it. */
function suitedTo(
  { cloud, design }: Context,
  list: PoolList,
  base: Holder,
  mine: Holder,
  theirs: Holder,
): Holder {
  const pool = { ...theirs, name: mine.name };
  const edits = fieldsIn(cloud, list).flatMap((field) => {
    if (!field.follow || !isInherited(cloud, list, field.path)) return [];
    const [was, left, right] = [base, mine, theirs].map((side) => fieldValue(field, side));
    return equal(was, left) || equal(was, right) ? [] : followingEdits(design, list, pool, field, left);
  });
  // A limit per zone is not a limit in total, so sizes in different modes are never mixed.
  const modes = new Set([base, mine, theirs].map((side) => valueAt(side, ["size", "mode"])));
  const isResized = ["mode", "count", "min", "max"].some(
    (key) => valueAt(base, ["size", key]) !== valueAt(mine, ["size", key]),
  );
  if (modes.size > 1 && isResized) edits.push({ path: ["size"], value: valueAt(base, ["size"]) });
  return applyEdits(theirs, edits);
}

const NO_DEFAULTS = { fields: [], poolFields: [] };

/** The one merge for a pool's settings and for a cluster's. */
function merged<H extends Holder>(
  context: Context,
  list: PoolList | undefined,
  base: Holder,
  mine: H,
  theirs: Holder,
): H {
  const side = (holder: Holder) =>
    ({ cluster: inheritedValues(context.cloud, list, holder) }) as unknown as Design;
  const suited = list ? suitedTo(context, list, base, mine, theirs) : theirs;
  const { design } = mergeDesigns(NO_DEFAULTS, side(base), side(mine), side(suited));
  return withInherited(context.cloud, list, mine, design.cluster);
}

/** Merges a pool of a cluster template. It may also be linked to a pool template, which each side can have at another version. */
function mergedPool(
  context: Context,
  list: PoolList,
  base: AnyPool,
  mine: AnyPool,
  theirs: AnyPool,
): AnyPool {
  const [was, left, right] = [base.template, mine.template, theirs.template];
  if (!was || !left || !right || was.id !== left.id || was.id !== right.id || right.version <= was.version)
    return {
      ...merged(context, list, base, mine, theirs),
      template: was?.id === left?.id && was?.id !== right?.id ? right : left,
    };
  // All three are first brought to the same version, so that an older version cannot undo what a newer one did.
  const newest = left.version > right.version ? left : right;
  const atNewest = (pool: AnyPool) => {
    const [from, to] = [pool.template, newest].map((link) => versionIn(context.versions, link));
    const isKnown = [was, left, right].every((link) => versionIn(context.versions, link));
    return isKnown && from && to ? merged(context, list, from.values, pool, to.values) : pool;
  };
  return { ...merged(context, list, atNewest(base), atNewest(mine), atNewest(theirs)), template: newest };
}

/** Whether a pool is as the cluster template made it, apart from updates of its own pool template. */
function isUntouched(context: Context, list: PoolList, base: AnyPool, mine: AnyPool): boolean {
  if (base.name !== mine.name || base.template?.id !== mine.template?.id) return false;
  const [from, to] = [base.template, mine.template].map((link) => versionIn(context.versions, link));
  const expected = from && to ? merged(context, list, from.values, base, to.values) : base;
  return equal(inheritedValues(context.cloud, list, expected), inheritedValues(context.cloud, list, mine));
}

function mergedPools(context: Context, list: PoolList, baseDesign: Design, theirDesign: Design): Design {
  const { cloud, design } = context;
  const base = poolsIn(baseDesign, list);
  const myPools = pairPools(cloud, list, base, poolsIn(design, list));
  const theirPools = pairPools(cloud, list, base, poolsIn(theirDesign, list));
  const taken = new Set(poolsIn(design, list).map(({ name }) => name));
  const [replacements, removed] = [[] as Replacement[], new Set<string>()];
  for (const was of base) {
    const [mine, theirs] = [myPools.get(was.name), theirPools.get(was.name)];
    if (mine && theirs) {
      const name = mine.name === was.name && !taken.has(theirs.name) ? theirs.name : mine.name;
      replacements.push({
        at: [list, mine.name],
        next: { ...mergedPool(context, list, was, mine, theirs), name },
      });
    } else if (mine && isUntouched(context, list, was, mine)) removed.add(mine.name);
  }
  const known = new Set(theirPools.values());
  const added = poolsIn(theirDesign, list).filter((pool) => !known.has(pool) && !taken.has(pool.name));
  const replaced = withReplacedPools(cloud, design, replacements);
  return withPools(replaced, list, [
    ...poolsIn(replaced, list).filter(({ name }) => !removed.has(name)),
    ...added.map((pool) => inRegionOf(cloud, design, list, pool)),
  ]);
}

function mergedCluster(context: Context, base: Design, theirs: Design): Design {
  let design = merged(context, undefined, base, context.design, theirs);
  for (const list of POOL_LISTS) design = mergedPools({ ...context, design }, list, base, theirs);
  return design;
}

export interface UpdatedDesign {
  design: Design;
  /** What is linked to the template, whether or not it was behind. */
  matched: Path[];
  /** Why the design cannot be updated. It is then returned as it was. */
  problems: string[];
}

/** Updates everything in the design that is linked to an earlier version, or only the pools or the cluster in `only`. */
export function updateFromTemplate(
  cloud: DesignFormat,
  design: Design,
  { to, versions }: TemplateUpdate,
  only?: Path[],
): UpdatedDesign {
  const linked = linksOf(design).filter(
    ({ at, link }) => link.id === to.id && (only?.some((own) => equal(own, at)) ?? true),
  );
  const matched = linked.map(({ at }) => at);
  const refuse = (...problems: string[]) => ({ design, matched, problems });
  const target = versionIn(versions, to);
  if (!target) return refuse(`The template ${to.name} has been deleted.`);
  const [context, problems, replacements] = [
    { cloud, design, versions },
    [] as string[],
    [] as Replacement[],
  ];
  for (const { at, link } of linked) {
    const [base, list, mine] = [versionIn(versions, link), listAt(at), holderAt(design, at) as Holder];
    const subject = list ? `The pool ${mine.name}` : "The cluster";
    if (!fits(target, design, at))
      problems.push(
        `${subject} is linked to ${to.name}, which is a template for another cloud or kind of resource. Unlink it in the designer.`,
      );
    else if (!base)
      problems.push(
        `${subject} is linked to version ${link.version} of ${to.name}, which does not exist. Link it to the template again in the designer.`,
      );
    else if (link.version < to.version) {
      const next = list
        ? merged(context, list, base.values, mine, target.values)
        : mergedCluster(context, base.values as Design, target.values as Design);
      replacements.push({ at, next: { ...next, template: linkTo(to) } });
    }
  }
  if (problems.length > 0 || !replacements[0]) return refuse(...problems);
  const result = validate(
    cloud.schema,
    target.kind === "cluster" ? replacements[0].next : withReplacedPools(cloud, design, replacements),
  );
  if (result.ok) return { design: result.value, matched, problems };
  return refuse(
    ...result.problems.map((problem) => `The update gives an invalid design. ${describeProblem(problem)}`),
  );
}
