import { mapValues, pickBy } from "../design/collections";
import type { Json } from "../design/json-value";
import type { Path } from "../design/path";
import { documentsIfAny, type DocumentChange, type HelmChart } from "../terraform/documents";
import {
  forcingPaths,
  type Counts,
  type Cause,
  type Doubt,
  type IndirectCause,
  type Plan,
  type Rename,
  type ResourceChange,
} from "../terraform/plan/plan";
import { inline } from "../terraform/render/text-values";
import type { Value } from "../terraform/state";
import { entriesIn, hasUnknown, isOpaque, isWithheld, valueToJson } from "../terraform/values";
import type { Finding } from "./checks/rule";
import type { Estimate } from "./estimate/estimate";
import { headline, type Headline } from "./headline";
import type { Impact } from "./impact/rule";
import { withPoolIndexes } from "./pool-paths";
import type { Review } from "./review";
import type { Unreviewed } from "./unreviewed";

/** As in `terraform show -json`. A value that only the cloud knows is null, and a withheld one is words. */
export interface ResourceChangeJson {
  address: string;
  previous_address?: string;
  deposed?: string;
  mode: "managed";
  type: string;
  name: string;
  provider_name: string;
  change: {
    actions: string[];
    before: Json;
    after: Json;
    after_unknown: Json;
    replace_paths?: Path[];
    importing?: { id: string };
  };
  action_reason?: string;
  /** Slipway's own addition: arguments for which the action is not certain. */
  doubts?: Doubt[];
  /** Slipway's additions to Terraform's own plan. `changedPaths` also names the withheld values that change. */
  changedPaths?: Path[];
  driftedPaths?: Path[];
  indirectCauses?: IndirectCause[];
  deferred?: boolean;
}

interface DocumentChangeJson extends Omit<DocumentChange, "before" | "after"> {
  /** The Kubernetes object or the Helm values. */
  before: Json;
  after: Json;
  chart?: { before?: HelmChart; after?: HelmChart };
}

export interface PlanJson extends Partial<NonNullable<Review["live"]>> {
  resource_changes: ResourceChangeJson[];
  /** What Helm and kubectl apply. It is left out if there is nothing. */
  documents?: DocumentChangeJson[];
  findings: Finding[];
  impacts: Impact[];
  unseenNodes?: string[];
  /** Capacity and cost. A new cluster has no `before`. */
  estimate: { before?: Estimate; after: Estimate };
  counts: Counts;
  renames: Rename[];
  provider: Plan["provider"];
  headline: Headline;
  stateMove?: Plan["stateMove"];
  unreviewed?: Omit<Unreviewed, "ifWrong"> & {
    ifWrong: Pick<PlanJson, "resource_changes" | "documents" | "impacts" | "counts">;
  };
}

function unknowns(value: Value | undefined): Json {
  if (typeof value !== "object") return false;
  if (isOpaque(value)) return value.$ === "unknown";
  if (Array.isArray(value)) return value.map(unknowns);
  return mapValues(pickBy(entriesIn(value), hasUnknown), unknowns);
}

export function actionsOf({ action, createFirst, forgotten, unrecognizedActions }: ResourceChange): string[] {
  if (unrecognizedActions) return unrecognizedActions;
  if (forgotten) return action === "create" ? ["create", "forget"] : ["forget"];
  if (action !== "replace") return [action];
  return createFirst ? ["create", "delete"] : ["delete", "create"];
}

const REPLACE_REASONS: [Cause["kind"], string][] = [
  ["tainted", "replace_because_tainted"],
  ["requested", "replace_by_request"],
  ["trigger", "replace_by_triggers"],
  ["unnamed-trigger", "replace_by_triggers"],
  ["argument", "replace_because_cannot_update"],
];

function reasonOf({ action, causes, fromTerraform, deleteReason }: ResourceChange): string | undefined {
  if (action === "delete") return fromTerraform ? deleteReason : "delete_because_no_resource_config";
  return REPLACE_REASONS.find(([kind]) => causes.some((cause) => cause.kind === kind))?.[1];
}

const valuesJson = (values: Value | undefined) =>
  valueToJson(values, (opaque) => (isWithheld(opaque) ? inline(opaque) : null));

function resourceJson(change: ResourceChange, provider: string, id?: string): ResourceChangeJson {
  const forcing = forcingPaths(change);
  const { changedPaths, driftedPaths, indirectCauses, deferred } = change;
  return {
    address: change.address,
    ...(change.previousAddress && { previous_address: change.previousAddress }),
    ...(change.deposed && { deposed: change.deposed }),
    mode: "managed",
    type: change.type,
    name: change.name,
    provider_name: `registry.terraform.io/${provider}`,
    change: {
      actions: actionsOf(change),
      before: valuesJson(change.before),
      after: change.forgotten && change.action === "no-op" ? null : valuesJson(change.after),
      after_unknown: unknowns(change.after ?? {}),
      ...(forcing.length > 0 && { replace_paths: forcing }),
      ...(id && !change.deposed && { importing: { id } }),
    },
    action_reason: reasonOf(change),
    ...(change.doubts.length > 0 && { doubts: change.doubts }),
    ...(change.fromTerraform && { changedPaths, driftedPaths, indirectCauses, deferred }),
  };
}

const documentsJson = ({ documents }: Plan) =>
  documentsIfAny(
    documents?.map(({ before, after, ...change }): DocumentChangeJson => ({
      ...change,
      before: before?.value ?? null,
      after: after?.value ?? null,
      ...((before ?? after)?.chart && { chart: { before: before?.chart, after: after?.chart } }),
    })),
  );

export function planJson(review: Omit<Review, "module">): PlanJson {
  const { changes, counts, renames, provider, imports, stateMove } = review.plan;
  const { findings, impacts, unreviewed } = withPoolIndexes(review);
  const ids = new Map(imports.map(({ address, id }) => [address, id]));
  return {
    resource_changes: changes.map((change) => resourceJson(change, provider.source, ids.get(change.address))),
    ...documentsJson(review.plan),
    findings,
    impacts,
    ...(review.unseenNodes?.length && { unseenNodes: review.unseenNodes }),
    ...review.live,
    estimate: { before: review.estimateBefore, after: review.estimate },
    counts,
    renames,
    provider,
    headline: headline(review),
    stateMove,
    unreviewed: unreviewed && {
      ...unreviewed,
      ifWrong: {
        resource_changes: unreviewed.ifWrong.plan.changes.map((change) =>
          resourceJson(change, provider.source),
        ),
        ...documentsJson(unreviewed.ifWrong.plan),
        impacts: unreviewed.ifWrong.impacts,
        counts: unreviewed.ifWrong.plan.counts,
      },
    },
  };
}
