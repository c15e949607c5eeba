/** What a change of Karpenter's own Helm release does to nodes. */
import { compareVersions } from "../../../kubernetes/versions";
import type { DocumentChange } from "../../../terraform/documents";
import {
  drifts,
  editEffects,
  forNewNodes,
  type DriftRule,
  type Effect,
  type Outcome,
} from "../../karpenter/drift/rule";
import { KARPENTER_SOURCES } from "../../karpenter/sources";

/** This release added the cluster's CA to the hash of a node class. */
const REHASHED = "1.12.0";
/** The first release whose upgrade notes these rules do not cover. */
const UNREAD = "1.15.0";

const RESTARTS: Outcome = {
  level: "none",
  reason: "Helm restarts Karpenter's controller. Its nodes keep running, and none drifts.",
};

function versionOutcome(was: string, now: string): Outcome {
  const reaches = (version: string, release: string) => compareVersions(version, release) >= 0;
  if (!reaches(was, REHASHED) && reaches(now, REHASHED))
    return drifts(
      "Karpenter",
      `Karpenter ${REHASHED} hashes node classes differently, so upgrading from ${was} to ${now} makes every node drift`,
    );
  if (reaches(now, was) && !reaches(now, UNREAD)) return RESTARTS;
  return {
    level: "unknown",
    reason: `Slipway does not know whether going from Karpenter ${was} to ${now} makes nodes drift. Read the upgrade guide before you apply.`,
  };
}

const uninstalls = (then = ""): Outcome => ({
  level: "unknown",
  reason: `Helm uninstalls Karpenter's controller${then}. Any nodes that it still has keep running, but are not replaced or removed without it.`,
});

const RULES: DriftRule[] = [
  { paths: ["chart.namespace"], outcome: uninstalls(", and installs it in the new namespace") },
  { paths: ["chart.version"], outcome: ({ was, now }) => versionOutcome(String(was), String(now)) },
  {
    paths: ["settings.interruptionQueue"],
    outcome: ({ now }) =>
      now
        ? RESTARTS
        : {
            level: "unknown",
            reason: "Karpenter stops draining nodes before a Spot interruption or scheduled maintenance.",
          },
  },
  {
    paths: [
      ...[
        "replicas",
        "affinity",
        "nodeSelector",
        "tolerations",
        "topologySpreadConstraints",
        "priorityClassName",
      ],
      ...["podLabels", "podAnnotations", "podDisruptionBudget", "serviceMonitor", "logLevel", "dnsPolicy"],
      ...["controller.resources", "settings.batchMaxDuration", "settings.batchIdleDuration"],
      ...["settings.isolatedVPC", "settings.enableZonalShift"],
    ],
    outcome: ({ after }) =>
      after?.value.replicas === 0
        ? {
            level: "unknown",
            reason: "The controller has no replicas, so no node is launched, replaced or removed.",
          }
        : RESTARTS,
  },
];

export function controllerEffects(change: DocumentChange): Effect[] {
  const { action, before, after } = change;
  const outcomes: (Outcome | Effect)[] = [];
  if (action === "create")
    outcomes.push(
      forNewNodes("Helm installs Karpenter's controller, which launches nodes only for its NodePools."),
    );
  else if (action === "delete") outcomes.push(uninstalls());
  if (before && after) outcomes.push(...editEffects(RULES, change));
  return outcomes.map((outcome) => ({ arguments: [], source: KARPENTER_SOURCES.upgrading, ...outcome }));
}
