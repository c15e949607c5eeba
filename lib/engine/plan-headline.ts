/** The part of a headline that says what the apply does. */
import { isNodePoolAddress } from "../design/karpenter-pool";
import { listOf, plural } from "../design/words";
import { compareVersions, isLater } from "../kubernetes/versions";
import { changedDocuments } from "../terraform/documents";
import { asResourceChange, clusterChange, type Action, type ResourceChange } from "../terraform/plan/plan";
import { changesOwnArguments } from "../terraform/plan/pools";
import { addressesOf } from "../terraform/resources";
import { actionsText, combine, type Clause, type Headline, type HeadlineInput } from "./headline-clauses";
import type { Level } from "./impact/rule";

const TONE_OF_IMPACT: Partial<Record<Level, Headline["tone"]>> = {
  unknown: "caution",
  "api-outage": "caution",
  drained: "caution",
  rolling: "caution",
  undrained: "danger",
  "cluster-lost": "danger",
};

export function controlPlaneUpgrade({ cloud, design, baseline, plan }: HeadlineInput): string | undefined {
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
