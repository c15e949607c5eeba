import { groupBy } from "../design/collections";
import { isNodePoolAddress } from "../design/karpenter-pool";
import { memoize } from "../design/memoize";
import { capitalize, listOf, plural } from "../design/words";
import { compareVersions, isLater } from "../kubernetes/versions";
import { changedDocuments } from "../terraform/documents";
import { asResourceChange, clusterChange, type Action, type ResourceChange } from "../terraform/plan/plan";
import { changesOwnArguments } from "../terraform/plan/pools";
import { addressesOf } from "../terraform/resources";
import type { Level } from "./impact/rule";
import { disruptionText, poolsText, unknownImpactText, worstImpacts } from "./impact/words";
import { workloadHeadline } from "./live/workload-headline";
import type { Review } from "./review";

export interface Headline {
  tone: "none" | "safe" | "caution" | "danger";
  text: string;
}

export const TONES: Headline["tone"][] = ["none", "safe", "caution", "danger"];
const TONE_OF_IMPACT: Partial<Record<Level, Headline["tone"]>> = {
  unknown: "caution",
  "api-outage": "caution",
  drained: "caution",
  rolling: "caution",
  undrained: "danger",
  "cluster-lost": "danger",
};

function combine(parts: Headline[]): Headline {
  const tone = TONES.findLast((own) => parts.some((part) => part.tone === own)) ?? "none";
  return { tone, text: parts.flatMap(({ text }) => text || []).join(" ") };
}

type HeadlineInput = Pick<Review, "cloud" | "design" | "baseline" | "plan" | "impacts">;

/** Something that Terraform does. `changes` are given if an impact can be told as its result. */
interface Clause extends Headline {
  changes?: ResourceChange[];
}

/** Joins clauses, and says a repeated verb once: "Updates the cluster and node pool web, and adds node pool gpu". */
function sentence(clauses: Clause[]): string {
  const byVerb = groupBy(clauses, ({ text, changes }) => (changes ? text.split(" ")[0] : text));
  const parts = [...byVerb.values()].map(([first, ...others]) =>
    listOf([first.text, ...others.map(({ text }) => text.replace(/^\S+ /, ""))], Infinity),
  );
  const last = parts.pop() ?? "";
  if (parts.length === 0) return last;
  return `${parts.join(", ")}${parts.length > 1 || parts.join().includes(" and ") ? "," : ""} and ${last}`;
}

/** The actions that cause the worst disruption together with that disruption, and then the other actions. */
function actionsText({ cloud, impacts }: HeadlineInput, clauses: Clause[]): string {
  const worst = worstImpacts(impacts);
  const { level = "none", reason } = worst[0] ?? {};
  // A Karpenter pool is also affected by its node class, its controller and the control plane.
  const affected = new Set(
    worst.map(({ pool, address }) => (isNodePoolAddress(pool) ? address : (pool ?? address))),
  );
  const isPartial = worst.every(({ someNodes }) => someNodes);
  const keyOf = ({ source, address }: ResourceChange) => source.pool ?? address;
  const causing = clauses.filter(({ changes }) => changes?.some((change) => affected.has(keyOf(change))));
  const changes = causing.flatMap((clause) => clause.changes ?? []);
  const named = new Set(changes.map(keyOf));
  const isExplained = [...affected].every((key) => named.has(key));
  const isSamePools =
    isExplained && named.size === affected.size && changes.every(({ source }) => source.main && source.pool);
  const [place, their] = [poolsText(worst, cloud.poolNoun), named.size > 1 ? "their" : "its"];
  const disruption = isSamePools
    ? disruptionText(
        level,
        `${isPartial ? "some" : "all"} of ${their} nodes`,
        changes.some(({ action }) => action === "update")
          ? `nodes from ${named.size > 1 ? "them" : "it"}`
          : `${their} nodes`,
      )
    : disruptionText(level, `${isPartial ? "some nodes" : "every node"}${place}`, `nodes${place}`);

  const all = `${capitalize(sentence(clauses))}.`;
  if (level === "cluster-lost") return `${all} ${reason}`;
  if (level === "unknown") return `${all} ${unknownImpactText(worst, cloud.poolNoun)}`;
  if (level === "new-nodes") return `${all} Only new nodes are affected.`;
  if (!disruption) return all;
  if (!isExplained) return `${capitalize(disruption)}. ${all}`;
  const rest = clauses.filter((clause) => !causing.includes(clause));
  return `${capitalize(sentence(causing))}, which ${disruption}.${rest.length > 0 ? ` Also ${sentence(rest)}.` : ""}`;
}

/** An upgrade is not shown as safe unless every line of its checklist has passed. */
function isDoubtful(review: HeadlineInput & Pick<Review, "live">): boolean {
  const { live, plan } = review;
  if (live) return live.readiness.some(({ status, severity }) => status !== "passed" && severity !== "note");
  return clusterChange(plan)?.action === "update" && controlPlaneUpgrade(review) !== undefined;
}

/** The worst workload, what the plan does, and then what else a reviewer has to weigh. */
export const headline = memoize(
  (review: HeadlineInput & Pick<Review, "findings" | "unreviewed" | "live">): Headline => {
    const parts = [planHeadline(review)];
    const otherwise =
      review.unreviewed &&
      planHeadline({
        ...review,
        ...review.unreviewed.ifWrong,
        baseline: review.baseline?.unreviewed?.approved ?? review.baseline,
      });
    if (otherwise && otherwise.tone !== "none") {
      const lead =
        "Slipway's record of the cluster was updated, and no apply has confirmed it. If that record is wrong:";
      if (parts[0]?.tone === "none") parts.pop();
      parts.push({ tone: "caution", text: lead }, otherwise);
    }
    const errors = review.findings.filter(({ severity, existing }) => severity === "error" && !existing);
    const waived = errors.filter(({ waived }) => waived !== undefined).length;
    if (errors.length > 0)
      parts.push({ tone: "caution", text: waived > 0 ? `Waives ${plural(waived, "error")}.` : "" });
    if (isDoubtful(review)) parts.push({ tone: "caution", text: "" });
    return combine([
      ...workloadHeadline(review.live, false),
      ...parts,
      ...workloadHeadline(review.live, true),
    ]);
  },
);

function controlPlaneUpgrade({ cloud, design, baseline, plan }: HeadlineInput): string | undefined {
  if (!baseline || baseline.design.cluster.version === design.cluster.version) return undefined;
  const [was = "", now = ""] = [baseline.design, design].map(
    (own) => cloud.clusterModel(own).controlPlane.version,
  );
  // In Terraform's own plan, a version can gain its patch number without any upgrade.
  const isUpgrade = plan.terraformVersion ? compareVersions(now, was) > 0 : isLater(now, was);
  return isUpgrade ? `upgrades the control plane from ${was} to ${now}` : undefined;
}

/** Names the updates that the steps of an upgrade make to the cluster resource. */
function clusterUpdateText(review: HeadlineInput): string {
  const { cloud, design, baseline, plan } = review;
  const upgrade = controlPlaneUpgrade(review);
  if (upgrade !== undefined || !baseline) return upgrade ?? "updates the cluster";
  const designs = [baseline.design, design];
  const [oldChannel, newChannel] = designs.map((own) => cloud.upgrades.channel?.of(own));
  if (oldChannel === newChannel || plan.terraformVersion) return "updates the cluster";
  return `turns ${newChannel ? "on" : "off"} the ${newChannel ?? oldChannel} auto-upgrade channel`;
}

function documentsText(changes: ResourceChange[]): string {
  const others = changes.filter(({ type }) => type !== "HelmRelease");
  const [noun, nouns] = others[0]?.source.main ? ["Karpenter pool"] : ["node class", "node classes"];
  return listOf([
    ...(others.length < changes.length ? ["Karpenter's Helm release"] : []),
    ...(others.length > 2 ? [plural(others.length, noun, nouns)] : addressesOf(others)),
  ]);
}

/** What the apply does, the worst thing first, and the worst workload impact. */
export function planHeadline(review: HeadlineInput): Headline {
  const { cloud, design, plan } = review;
  const renamed = new Set(plan.renames.flatMap(({ from, to }) => [from, to]));
  const pools = plan.pools.filter(({ deposed }) => !deposed);
  const changedPools = new Set(
    pools.flatMap(({ action, source }) => (action === "no-op" ? [] : (source.pool ?? []))),
  );
  // A pool's supporting resources, such as its launch template, are not mentioned when the pool itself changes.
  const others = plan.changes.filter(
    ({ source }) =>
      !source.main && !(source.pools ?? [source.pool ?? ""]).some((pool) => changedPools.has(pool)),
  );
  const withAction = (changes: ResourceChange[], ...actions: Action[]) =>
    changes.filter(
      ({ action, source, deposed }) =>
        actions.includes(action) && !deposed && !(source.main && renamed.has(source.pool ?? "")),
    );
  const named = (changes: ResourceChange[]) =>
    changes.length > 2
      ? plural(changes.length, cloud.poolNoun)
      : `${cloud.poolNoun}${changes.length > 1 ? "s" : ""} ${listOf(changes.map((c) => c.source.pool ?? c.name))}`;
  const documents = changedDocuments(plan).map(asResourceChange);
  const withPools = (changes: ResourceChange[]) => {
    const counted = (noun: string, own: ResourceChange[]) =>
      own.length > 1 ? plural(own.length, noun) : own.map(() => noun);
    const parts = [
      counted(
        cloud.poolNoun,
        changes.filter(({ address }) => !isNodePoolAddress(address)),
      ),
      counted(
        "Karpenter pool",
        changes.filter(({ address }) => isNodePoolAddress(address)),
      ),
    ].flat();
    return parts.map((part, i) => `${i < parts.length - 1 ? "," : " and"} its ${part}`).join("");
  };
  const allPools = [...pools, ...documents.filter(({ source }) => source.main)];

  const cluster = clusterChange(plan);
  // Pools are lost with their cluster even if Terraform plans nothing for them.
  const lost = withPools(allPools.filter(({ action }) => action !== "create"));
  if (cluster?.deposed && cluster.action === "delete")
    return {
      tone: "danger",
      text: "Destroys a deposed cluster, which an unfinished replacement left behind.",
    };
  if (cluster?.action === "delete") return { tone: "danger", text: `Destroys the cluster${lost}.` };
  if (cluster?.action === "replace")
    return {
      tone: "danger",
      text: `Destroys and recreates the cluster${lost}. Everything running on it is lost.`,
    };
  const deposed = plan.changes.filter(({ deposed, action }) => deposed && action === "delete");
  const forgotten = plan.changes.filter(({ forgotten }) => forgotten);
  const moved = plan.changes.filter(({ previousAddress }) => previousAddress);
  if (cluster?.action === "create" && forgotten.length === 0 && plan.pools.every(({ before }) => !before))
    return { tone: "safe", text: `Creates the cluster ${design.name}${withPools(allPools)}.` };

  const supporting = (changes: ResourceChange[]) => plural(changes.length, "supporting resource");
  const doubtful = plan.changes.filter(({ action, doubts }) => action === "update" && doubts.length > 0);
  const certainUpdates = (changes: ResourceChange[]) =>
    withAction(changes, "update").filter((c) => c.doubts.length === 0);
  const clause = <T>(tone: Headline["tone"], items: T[], words: (items: T[]) => string) =>
    items.length > 0 ? [{ tone, text: words(items) }] : [];
  const acting = (
    tone: Headline["tone"],
    changes: ResourceChange[],
    words: (changes: ResourceChange[]) => string,
  ) => clause(tone, changes, words).map((own) => ({ ...own, changes }));
  const ofDocuments = (tone: Headline["tone"], action: Action, verb: string, isPool: boolean) =>
    acting(
      tone,
      documents.filter((change) => change.action === action && isNodePoolAddress(change.address) === isPool),
      (c) => `${verb} ${documentsText(c)}`,
    );
  const oldNames = new Set(plan.renames.map(({ from }) => from));
  const renamedPools = pools.filter(({ source }) => oldNames.has(source.pool ?? ""));
  const clauses: Clause[] = [
    ...acting("danger", withAction(pools, "delete"), (c) => `destroys ${named(c)}`),
    ...acting("danger", withAction(pools, "replace"), (c) => `replaces ${named(c)}`),
    ...acting(
      "danger",
      renamedPools,
      (c) => `replaces ${named(c)} to rename ${c.length > 1 ? "them" : `it to ${plan.renames[0]?.to}`}`,
    ),
    ...ofDocuments("danger", "delete", "deletes", true),
    ...ofDocuments("danger", "replace", "replaces", true),
    ...acting(
      deposed.some(({ source }) => source.main) ? "danger" : "caution",
      deposed,
      (c) => `destroys ${plural(c.length, "deposed object")}`,
    ),
    ...clause("caution", doubtful, (c) => `may replace ${listOf(addressesOf(c), 2)}`),
    ...acting("caution", withAction(others, "replace"), (c) => `replaces ${supporting(c)}`),
    ...acting("caution", withAction(others, "delete"), (c) => `destroys ${supporting(c)}`),
    ...ofDocuments("caution", "delete", "deletes", false),
    ...ofDocuments("caution", "replace", "replaces", false),
    ...clause(
      "caution",
      documents.filter((change) => change.forgotten),
      (c) => `stops managing ${documentsText(c)}`,
    ),
    ...clause("caution", plan.stateMove ? [plan.stateMove] : [], () => "moves the Terraform state"),
    ...clause(
      "caution",
      plan.preventDestroy === false ? [plan] : [],
      () => "turns off deletion protection (removes prevent_destroy)",
    ),
    ...clause("caution", forgotten, (c) => {
      const what = cluster?.forgotten
        ? `the cluster${c.length > 1 ? ` and ${plural(c.length - 1, "other resource")}` : ""}`
        : c.every(({ source }) => source.main)
          ? named(c)
          : plural(c.length, "resource");
      return `removes ${what} from the Terraform state without destroying ${c.length > 1 ? "them" : "it"}`;
    }),
    ...clause("safe", withAction(cluster ? [cluster] : [], "create"), () => "creates a new cluster"),
    ...acting("safe", certainUpdates(cluster && changesOwnArguments(cluster) ? [cluster] : []), () =>
      clusterUpdateText(review),
    ),
    ...acting("safe", certainUpdates(pools), (c) => `updates ${named(c)}`),
    ...acting("safe", withAction(pools, "create"), (c) => `adds ${named(c)}`),
    ...[true, false].flatMap((isPool) => [
      ...ofDocuments("safe", "update", "updates", isPool),
      ...ofDocuments("safe", "create", "adds", isPool),
    ]),
    ...acting("safe", certainUpdates(others), (c) => `updates ${supporting(c)}`),
    ...acting("safe", withAction(others, "create"), (c) => `adds ${supporting(c)}`),
    ...clause(
      "safe",
      plan.preventDestroy ? [plan] : [],
      () => "turns on deletion protection (adds prevent_destroy)",
    ),
    ...clause("safe", plan.imports, ({ length }) => `imports ${plural(length, "resource")}`),
    ...clause("safe", moved, ({ length }) =>
      length === 1 ? "moves 1 resource to a new address" : `moves ${length} resources to new addresses`,
    ),
  ];
  // Terraform's own plan may change resources that are not part of this cluster.
  if (clauses.length === 0)
    return { tone: "none", text: `Changes nothing${plan.terraformVersion ? " in this cluster" : ""}.` };
  const tone = TONE_OF_IMPACT[review.impacts[0]?.level ?? "none"] ?? "none";
  return { tone: combine([...clauses, { tone, text: "" }]).tone, text: actionsText(review, clauses) };
}
