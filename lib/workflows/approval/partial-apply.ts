/** What the cloud has after an apply that failed halfway. */
import { uniqueBy } from "../../design/collections";
import { versionOf, type Design, type Pool } from "../../design/design";
import { nodePoolAddress } from "../../design/karpenter-pool";
import { applyEdits, formatPath, valueAt } from "../../design/path";
import { InputError } from "../../design/problems";
import { listOf, plural } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import type { Headline } from "../../engine/headline";
import { planWithImpacts } from "../../engine/plan-against";
import { planHeadline } from "../../engine/plan-headline";
import { compileModule } from "../../engine/predict/compile";
import type { Review } from "../../engine/review";
import {
  changedDocuments,
  documentsIfAny,
  nodeClassOf,
  withOnlyChanges,
  type DocumentChange,
  type YamlDocument,
} from "../../terraform/documents";
import { dependenciesOf } from "../../terraform/evaluate";
import {
  clusterChange,
  destroyedCluster,
  forcingPaths,
  type Action,
  type Plan,
  type ResourceChange,
} from "../../terraform/plan/plan";
import { addressesOf } from "../../terraform/resources";
import type { Baseline, StoredResource, Value } from "../../terraform/state";
import { isOpaque } from "../../terraform/values";

/** `destroyed` is a replacement that stopped halfway: the old resource was deleted, and no new one was created. */
export const APPLY_OUTCOMES = ["done", "destroyed"] as const;
export type ApplyOutcomes = Record<string, (typeof APPLY_OUTCOMES)[number]>;

export const pendingChanges = (plan: Plan) => plan.changes.filter(({ action }) => action !== "no-op");

/** Everything that an apply has to do. Each address can have an outcome. */
export const pendingActions = (plan: Plan) => [...pendingChanges(plan), ...changedDocuments(plan)];

export const destroysFirst = ({ action, createFirst }: { action: Action; createFirst?: boolean }) =>
  action === "replace" && !createFirst;

interface Attempt {
  cloud: Cloud;
  plan: Plan;
  before?: Baseline;
  /** The baseline that a successful apply would have produced. */
  whole: Baseline;
  outcomes: ApplyOutcomes;
}

export interface OrderViolation {
  address: string;
  message: string;
}

/** Finds reported outcomes that contradict Terraform's dependency order. */
export function orderViolations(
  { cloud, design, baseline, plan }: Pick<Review, "cloud" | "design" | "baseline" | "plan">,
  outcomes: ApplyOutcomes,
): OrderViolation[] {
  const changes = new Map(pendingActions(plan).map((change) => [change.address, change]));
  const violations: OrderViolation[] = [];
  const refuse = (address: string, message: string) => violations.push({ address, message });
  for (const [address, outcome] of Object.entries(outcomes)) {
    const change = changes.get(address);
    if (!change) refuse(address, "The plan has no action for this resource.");
    else if (outcome === "destroyed" && !destroysFirst(change))
      refuse(
        address,
        "This resource cannot be marked as destroyed. That outcome is only for a replacement that destroys the old resource first.",
      );
  }
  for (const resource of compileModule(cloud, design, baseline).resources) {
    const change = changes.get(resource.address);
    if (!change) continue;
    const outcome = outcomes[resource.address];
    const earlier = [...dependenciesOf(resource)].flatMap((address) => changes.get(address) ?? []);
    const named = (found: { address: string }[]) => listOf(addressesOf(found), 3);
    const awaited = earlier.filter(({ address }) => outcomes[address] !== "done");
    const begun = earlier.filter((other) => destroysFirst(other) && outcomes[other.address]);
    if (outcome === "done" && awaited.length > 0)
      refuse(
        resource.address,
        `This resource cannot be marked as done, because Terraform must first finish ${named(awaited)}.`,
      );
    else if (!outcome && destroysFirst(change) && begun.length > 0)
      refuse(
        resource.address,
        `The apply reached ${named(begun)}, so Terraform had already destroyed this resource. Mark this resource as destroyed, or as done if it was also created again.`,
      );
  }
  const cluster = clusterChange(plan);
  if ((cluster?.action === "create" || cluster?.action === "replace") && outcomes[cluster.address] !== "done")
    for (const { address, after } of changedDocuments(plan))
      if (after && outcomes[address] === "done")
        refuse(
          address,
          `This cannot be marked as done, because Terraform must first finish ${cluster.address}.`,
        );
  return violations;
}

/** A resource that the apply did not reach still has the old values of its references. */
function leftBehind(stored: StoredResource, change?: ResourceChange): StoredResource {
  const paths = change ? [...change.changedPaths, ...forcingPaths(change)] : [];
  const edits = paths.flatMap((path) => {
    const value = valueAt(stored.values, path) as Value | undefined;
    return isOpaque(value) && value.$ === "cloud"
      ? { path, value: { ...value, of: `earlier ${value.of}` } }
      : [];
  });
  return { ...stored, values: applyEdits(stored.values, edits) };
}

/** The Karpenter pools whose NodePools are `stored`. A NodePool and its node class are applied separately. */
function karpenterPoolsAfter({ plan, before, whole, outcomes }: Attempt, stored: YamlDocument[]) {
  const documents = new Map(stored.map((document) => [document.address, document]));
  const behind = new Set(addressesOf(changedDocuments(plan)).filter((address) => !outcomes[address]));
  const [old = [], wanted = []] = [before, whole].map((side) => side?.design.karpenterPools);
  const pools = [...wanted, ...old.filter((pool) => behind.has(nodePoolAddress(pool)))];
  return uniqueBy(pools, ({ name }) => name).flatMap((pool) => {
    const nodePool = documents.get(nodePoolAddress(pool));
    if (!nodePool) return [];
    const nodeClass = documents.get(nodeClassOf(nodePool));
    if (!nodeClass || pool.nodeClass.existing) return pool;
    const writer = (behind.has(nodeClass.address) ? old : wanted).find(
      (own) => !own.nodeClass.existing && nodeClass.pools.includes(nodePoolAddress(own)),
    );
    if (!writer) return pool;
    const { template } =
      (behind.has(nodeClass.address) && old.find(({ name }) => name === pool.name)) || pool;
    return { ...pool, nodeClass: { ...writer.nodeClass, name: pool.nodeClass.name }, template };
  });
}

/** Approximates the real cluster, by taking each pool, the cluster and the network from the old or the new design. */
function designAfter(attempt: Attempt, stored: YamlDocument[]): Design {
  const { cloud, plan, before, whole, outcomes } = attempt;
  const through = ({ action, address }: ResourceChange) => action === "no-op" || outcomes[address] === "done";
  const [old, wanted] = [before?.design ?? { ...whole.design, pools: [] }, whole.design];
  const cluster = clusterChange(plan);
  const network = plan.changes.filter(({ source }) => source.part === "network");
  const base = { ...(!cluster || through(cluster) ? wanted : old), retired: false };
  // The state moves at `terraform init`, before anything can fail.
  base.backend = wanted.backend;
  const state = cloud.stateLocation(wanted);
  const pools = plan.pools.flatMap((change): Pool[] => {
    const side = through(change) ? wanted : old;
    const pool = side.pools.find(({ name }) => name === change.source.pool);
    if (!pool || outcomes[change.address] === "destroyed" || (change.action === "delete" && through(change)))
      return [];
    const version = versionOf(side, pool);
    return [version === versionOf(base, pool) ? pool : { ...pool, version }];
  });
  const order = new Map([...old.pools, ...wanted.pools].map(({ name }, i) => [name, i]));
  pools.sort((a, b) => (order.get(a.name) ?? 0) - (order.get(b.name) ?? 0));
  const design = {
    ...base,
    // With the new version of its template, the cluster would seem to override whatever was not applied.
    template: old.template,
    network: (network.every(through) ? wanted : old).network,
    pools,
    ...(plan.documents && { karpenterPools: karpenterPoolsAfter(attempt, stored) }),
  };
  const isElsewhere = state && cloud.stateLocation(design)?.url !== state.url;
  return cloud.schema.parse(applyEdits(design, isElsewhere ? [{ path: state.path, value: state.key }] : []));
}

/** The resources are exact, but the design is only an approximation, so the state is marked as `apart`. */
export function baselineAfterPartialApply(attempt: Attempt): Baseline {
  const { cloud, plan, before, whole, outcomes } = attempt;
  const violations = orderViolations({ cloud, plan, design: whole.design, baseline: before }, outcomes);
  if (violations.length > 0)
    throw new InputError(
      violations.map(({ address, message }) => ({ path: formatPath(["outcomes", address]), message })),
    );
  const changes = new Map(plan.changes.map((change) => [change.address, change]));
  const resources = [
    ...whole.state.resources.filter(({ address }) => outcomes[address] === "done"),
    ...(before?.state.resources ?? [])
      .filter(({ address }) => !outcomes[address])
      .map((stored) => leftBehind(stored, changes.get(stored.address))),
  ];
  // Repeating a finished import is harmless, but dropping an unfinished one would create the resource again.
  const unimported = before?.state.unimported?.filter((address) => !outcomes[address]) ?? [];
  // Whatever was applied to a cluster goes with it.
  const cluster = destroyedCluster(plan);
  const earlier = cluster && outcomes[cluster.address] ? [] : (before?.state.documents ?? []);
  const documents = [
    ...(whole.state.documents ?? []).filter(({ address }) => outcomes[address] === "done"),
    ...earlier.filter(({ address }) => !outcomes[address]),
  ];
  const state = { provider: whole.state.provider, resources, ...documentsIfAny(documents), apart: true };
  return {
    design: designAfter(attempt, documents),
    state: unimported.length > 0 ? { ...state, unimported } : state,
  };
}

type Applied = Pick<Review, "cloud" | "design" | "baseline" | "plan" | "impacts">;

/** Once a change is applied, it is too late to add a sibling pool first. */
export const withoutAdvice = (impacts: Review["impacts"]) => impacts.map(({ safer: _, ...impact }) => impact);

/** The actions that succeeded, and their impacts. A replacement that stopped halfway counts as a deletion. */
function appliedActions(review: Applied, outcomes: ApplyOutcomes): Pick<Review, "plan" | "impacts"> {
  const changes = pendingChanges(review.plan).flatMap((change): ResourceChange | [] => {
    if (outcomes[change.address] === "done") return change;
    return outcomes[change.address] ? { ...change, action: "delete", after: undefined, causes: [] } : [];
  });
  const documents = withOnlyChanges(review.plan.documents, ({ address }) => address in outcomes).map(
    (change): DocumentChange =>
      outcomes[change.address] === "destroyed" ? { ...change, action: "delete", after: undefined } : change,
  );
  const { plan, impacts } = planWithImpacts(review, review.baseline, changes, review.plan.changes, documents);
  return { plan, impacts: withoutAdvice(impacts) };
}

/** The plan, impacts and headline of the part of a change that was applied. */
export function appliedPart(review: Applied, outcomes: ApplyOutcomes) {
  const applied = appliedActions(review, outcomes);
  const done = Object.values(outcomes).filter((outcome) => outcome === "done").length;
  const { tone, text } = planHeadline({ ...review, ...applied });
  const headline: Headline = {
    tone: tone === "danger" ? tone : "caution",
    text: `The apply failed after ${done} of ${plural(pendingActions(review.plan).length, "action")}. ${text}`,
  };
  return { ...applied, headline };
}
