/** Rules that give each real cluster one record in the fleet, and each record its own Terraform state. */
import { identityText, isSameCluster, type Claim } from "../../design/identity";
import { valueAt } from "../../design/path";
import { stateMoveText } from "../../terraform/render/summary";
import type { Rule } from "./rule";
import { SOURCES } from "./sources";

/** What tells two clusters of one name apart, when one of them does not say which account it is in. */
export const duplicateAdvice = (own: Claim["identity"], other: Claim["identity"]) =>
  own.account && other.account
    ? ""
    : " If they are separate clusters in different accounts or subscriptions, enter the account or subscription in both designs instead.";

const duplicate: Rule = {
  id: "duplicate-cluster",
  severity: "error",
  title: "A cluster must appear only once in the fleet",
  source: SOURCES.imports,
  designOnly: true,
  binding: true,
  *check({ cloud, design, baseline, fleet }) {
    const own = cloud.identity(design);
    const was = baseline && cloud.identity(baseline.design);
    // Of two older records that name no account, one has to be able to name its account first.
    const isClarifying = (other: Claim) =>
      own.account && !other.identity.account && was && isSameCluster(was, other.identity);
    const twin = fleet?.claims?.find((other) => isSameCluster(own, other.identity) && !isClarifying(other));
    if (twin)
      yield {
        path: ["name"],
        message: `The fleet already contains ${identityText(twin.identity)}, so two entries would manage the same cluster and overwrite each other's changes. Remove one of the two from the fleet.${duplicateAdvice(own, twin.identity)}`,
      };
  },
};

const sharedState: Rule = {
  id: "shared-state",
  severity: "error",
  title: "Two clusters must not keep their Terraform state in the same place",
  source: SOURCES.backends,
  designOnly: true,
  binding: true,
  *check({ cloud, design, baseline, fleet }) {
    const own = cloud.stateLocation(design);
    const other = own && fleet?.claims?.find(({ state }) => state === own.url);
    if (!other) return;
    // Moving a state leaves a copy behind, so the cluster to move is the one whose resources are not in it.
    const isOwnState =
      baseline && !baseline.state.found && cloud.stateLocation(baseline.design)?.url === own.url;
    const edits = [
      { path: own.path, value: undefined },
      { path: ["backend", "scoped"], value: true },
    ];
    yield {
      path: own.path,
      message: `${identityText(other.identity)} also keeps its Terraform state at ${own.url}, so applying one cluster would destroy the other. ${isOwnState ? "Give that cluster a different state location, or remove it from the fleet." : "Choose a different state location."}`,
      fix: isOwnState ? undefined : { label: "Use a unique state location", edits },
    };
  },
};

const stateMove: Rule = {
  id: "state-move",
  severity: "warning",
  title: "Moving the Terraform state requires a state migration",
  source: SOURCES.backends,
  designOnly: true,
  *check({ cloud, design, baseline, plan }) {
    if (!plan.stateMove || !baseline) return;
    const [was, now] = [baseline.design, design].map((side) => cloud.stateLocation(side));
    const edits = [
      { path: ["backend"], value: baseline.design.backend },
      ...(was ? [{ path: was.path, value: was.key }] : []),
    ];
    yield {
      path: (now ?? was)?.path ?? ["backend", "type"],
      message: stateMoveText(plan.stateMove),
      fix: was && { label: "Keep the state where it is", edits },
    };
  },
};

/** A design file cannot say whether its state exists already, so the key changes only when the user asks. */
const keyByName: Rule = {
  id: "state-key-by-name",
  severity: "warning",
  title: "A new cluster's default state key should include its account and location",
  source: SOURCES.backends,
  designOnly: true,
  *check({ cloud, design, baseline }) {
    const state = cloud.stateLocation(design);
    if (state && !baseline && !design.backend.scoped && valueAt(design, state.path) === undefined)
      yield {
        path: state.path,
        message: `The state location ${state.url} is not unique, so any other cluster named ${design.name} would share it. If this cluster has never been applied, set "scoped": true in its backend to make the location unique.`,
        fix: { label: "Use a unique state location", edits: [{ path: ["backend", "scoped"], value: true }] },
      };
  },
};

export const IDENTITY_RULES = [duplicate, sharedState, stateMove, keyByName];
