/** A review's impacts, with one row for each pool, and one for each other resource that workloads may notice. */
import { argumentName } from "../../design/arguments";
import { groupBy } from "../../design/collections";
import { formatPath, valueAt, type Path } from "../../design/path";
import { karpenterPoolImpacts, poolImpacts } from "../../engine/impact/pool-impacts";
import { LEVEL_LABELS, worstFirst, type Impact, type Level } from "../../engine/impact/rule";
import type { Review } from "../../engine/review";
import { holdsEncodedText } from "../../terraform/base64";
import type { DocumentChange } from "../../terraform/documents";
import { pathsOverlap } from "../../terraform/plan/unsent";
import {
  asResourceChange,
  forcingPaths,
  type Cause,
  type Plan,
  type ResourceChange,
} from "../../terraform/plan/plan";
import { inline } from "../../terraform/render/text-values";
import { argumentAt } from "../../terraform/values";

/** What starts an impact: either edits, such as `disk_size 50 -> 100`, or a phrase, such as `renamed to web`. */
export interface Origin {
  edits: string[];
  phrase?: string;
  /** Where that happens, if it is not in the row's own resource. */
  address?: string;
}

export interface ImpactRow {
  /** A row with no pool is the cluster's, or a supporting resource's. */
  pool?: string;
  change: ResourceChange;
  level: Level;
  /** The worst first. Harmless impacts are left out beside worse ones. */
  effects: { impact: Impact; origins: Origin[] }[];
  /** The change of another row that decides this pool's level, such as the replacement of its cluster. */
  follows?: ResourceChange;
}

const LONGEST_VALUE = 48;

function editText({ before, after }: ResourceChange, name: string): string {
  if (holdsEncodedText(name)) return name;
  const values = [before, after].map((own) => argumentAt(own, name));
  const [was = "", now = ""] = values.map((value) => (value === undefined ? "null" : inline(value)));
  return was === now || Math.max(was.length, now.length) > LONGEST_VALUE ? name : `${name} ${was} -> ${now}`;
}

function documentOrigins(impact: Impact, { before, after, changedPaths }: DocumentChange): Origin[] {
  const edits = changedPaths.flatMap((path) => {
    const name = formatPath(path);
    const [was = "null", now = "null"] = [before, after].map(
      (side) => JSON.stringify(valueAt({ chart: side?.chart, ...side?.value }, path)) as string | undefined,
    );
    if (!impact.arguments.includes(name)) return [];
    return Math.max(was.length, now.length) > LONGEST_VALUE ? name : `${name} ${was} -> ${now}`;
  });
  return edits.length > 0 ? [{ edits }] : [];
}

function phraseOf(cause: Cause): Origin[] {
  if (cause.kind === "argument") return [];
  if (cause.kind === "trigger")
    return [{ edits: [], phrase: "replace_triggered_by, because of a change", address: cause.address }];
  const phrases = {
    tainted: "the resource is tainted",
    requested: "the plan was made with -replace",
    "unnamed-trigger": "replace_triggered_by",
  };
  return [{ edits: [], phrase: phrases[cause.kind] }];
}

type ChangeLookup = (address: string) => ResourceChange | undefined;

function originsOf(impact: Impact, change: ResourceChange, plan: Plan, at: ChangeLookup): Origin[] {
  const rename =
    change.source.main && plan.renames.find(({ from, to }) => from === impact.pool || to === impact.pool);
  if (rename && change.action !== "update")
    return [{ edits: [], phrase: `${rename.from} is renamed to ${rename.to}` }];
  const paths: Path[] =
    change.action === "replace"
      ? forcingPaths(change)
      : change.changedPaths.filter((path) => impact.arguments.includes(argumentName(path)));
  // A chain that starts with a new resource has no edit to show, so the resource's own argument is shown.
  const indirect = (change.indirectCauses ?? []).filter(
    (cause) => cause.arguments.length > 0 && paths.some((own) => pathsOverlap(own, cause.path)),
  );
  const explained = new Set([
    ...paths.filter((own) => indirect.some(({ path }) => pathsOverlap(own, path))).map(argumentName),
    ...indirect.flatMap((cause) => cause.arguments),
  ]);
  const direct = impact.arguments.filter((name) => !explained.has(name));
  const chains = [...groupBy(indirect, ({ address }) => address)].map(([address, causes]): Origin => {
    const start = at(address);
    const names = [...new Set(causes.flatMap((cause) => cause.arguments))];
    return { edits: names.map((name) => (start ? editText(start, name) : name)), address };
  });
  return [
    ...(direct.length > 0 ? [{ edits: direct.map((name) => editText(change, name)) }] : []),
    ...chains,
    ...change.causes.flatMap(phraseOf),
  ];
}

/** The worst first. */
export function impactRows({ plan, impacts }: Pick<Review, "plan" | "impacts">): ImpactRow[] {
  const documents = new Map(plan.documents?.map((change) => [change.address, change]));
  const byAddress = groupBy(
    [...plan.changes, ...[...documents.values()].map(asResourceChange)],
    ({ address }) => address,
  );
  const at: ChangeLookup = (address) => {
    const changes = byAddress.get(address);
    return changes?.find(({ deposed, action }) => !deposed && action !== "no-op") ?? changes?.at(-1);
  };
  const effectsOf = (own: Impact[], change: ResourceChange) =>
    own
      .filter(({ level }) => level !== "none" || own[0]?.level === "none")
      .map((impact) => {
        const other = impact.address === change.address ? undefined : at(impact.address);
        const document = documents.get(impact.address);
        const origins = document
          ? documentOrigins(impact, document)
          : originsOf(impact, other ?? change, plan, at);
        return { impact, origins: origins.map((origin) => ({ address: other?.address, ...origin })) };
      });

  const byPool = groupBy(impacts, ({ pool }) => pool);
  const poolAddresses = new Set(plan.pools.map(({ address }) => address));
  const shown = new Set<Impact>();
  const allPools = [...poolImpacts({ plan, impacts }), ...karpenterPoolImpacts({ plan, impacts })];
  const pools = allPools.map(({ pool, change, level, impact }): ImpactRow => {
    const own = (byPool.get(pool) ?? []).filter(
      ({ address }) => address === change.address || !poolAddresses.has(address),
    );
    for (const one of own) shown.add(one);
    const follows = impact && !own.includes(impact) ? at(impact.address) : undefined;
    return { pool, change, level, effects: effectsOf(own, change), follows };
  });
  const rest = groupBy(
    impacts.filter((impact) => !shown.has(impact)),
    ({ address }) => address,
  );
  const others = [...rest].flatMap(([address, own]): ImpactRow[] => {
    const [change, { level }] = [at(address), own[0]];
    if (!change || (level === "none" && !change.source.main)) return [];
    return [{ change, level, effects: effectsOf(own, change) }];
  });
  return [...others, ...pools].sort(worstFirst);
}

export function subjectOf({ pool, change: { source, type } }: ImpactRow): string {
  if (type === "HelmRelease") return "Karpenter's controller";
  return pool ?? (source.main && source.part === "cluster" ? "Cluster" : `Supporting resource ${type}`);
}

/** What Terraform does to the resource, to follow "is". It is undefined if Terraform leaves the resource alone. */
export function actionWords(change: ResourceChange): string | undefined {
  const { action, createFirst, deposed, forgotten, doubts, previousAddress } = change;
  if (forgotten) return `removed from the state${action === "create" ? " and created again" : ""}`;
  if (action === "create") return "created";
  if (action === "delete") return deposed ? "a deposed object, and is destroyed" : "destroyed";
  if (action === "replace")
    return createFirst ? "replaced (create, then destroy)" : "replaced (destroy, then create)";
  if (action === "update") return doubts.length > 0 ? "updated, and may be replaced" : "updated in place";
  return previousAddress === undefined ? undefined : "moved to a new address";
}

export const isUntouched = ({ change, effects, follows }: ImpactRow) =>
  effects.length === 0 && !follows && actionWords(change) === undefined;

export function levelLabel(row: ImpactRow): string {
  if (isUntouched(row)) return "No change";
  return row.pool !== undefined && row.level === "cluster-lost"
    ? "Destroyed with the cluster"
    : LEVEL_LABELS[row.level];
}
