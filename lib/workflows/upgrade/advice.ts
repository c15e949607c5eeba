/** The notes and commands that an operator needs before and after applying an upgrade step. */
import { isNodePoolAddress } from "../../design/karpenter-pool";
import { listOf } from "../../design/words";
import type { Finding } from "../../engine/checks/rule";
import { isHarmless } from "../../engine/impact/rule";
import { isListed, type Offers } from "../../engine/live/offers";
import type { Review } from "../../engine/review";
import type { Advice } from "../../engine/upgrade/policy";
import { minorOf, shortVersion } from "../../kubernetes/versions";
import { WARNING } from "./step";
import type { StepDesign } from "./step-designs";
import { laggingPools } from "./versions";

/** The plan's impact on running nodes. Pools with the same impact share one note. */
function nodeImpacts({ impacts }: Review): string[] {
  const byReason = new Map<string, Set<string>>();
  for (const { nodes, level, reason, pool = "All nodes" } of impacts)
    // Without a snapshot, the nodes of a Karpenter pool are not counted.
    if (nodes || (isNodePoolAddress(pool) && !isHarmless(level)))
      byReason.set(reason, (byReason.get(reason) ?? new Set<string>()).add(pool));
  return [...byReason].map(([reason, pools]) => `${listOf([...pools])}: ${reason}`);
}

/** The warnings that a step adds. Removing a pool moves the paths of others, and a message can name the version. */
function newWarnings({ findings }: Review, earlier: Finding[]): string[] {
  const isKnown = ({ rule, path, message }: Finding) =>
    earlier.some((old) => old.rule === rule && (old.path === path || old.message === message));
  return findings
    .filter((finding) => finding.severity === "warning" && finding.waived === undefined && !isKnown(finding))
    .map(({ message }) => `${WARNING}${message}`);
}

/** Only the running cluster knows all its nodes, so the skew is checked there. */
function skewCheck({ cloud, design, facts }: Review): Advice {
  const oldest = minorOf(design.cluster.version) - cloud.upgrades.maxSkew;
  const lastSeen = new Map(
    [...laggingPools(cloud, design, facts)].map(([{ name }, version]) => [name, version]),
  );
  const unowned = cloud.clusterModel(design).pools.flatMap(({ name, version }) => {
    const seen = lastSeen.get(name);
    return version !== undefined ? [] : seen ? `${name} (last seen on ${shortVersion(seen)})` : name;
  });
  const notes = [
    `The kubectl get nodes command below lists nodes that are older than 1.${oldest}. If it lists any, upgrade those nodes before you apply this step.`,
  ];
  const remedy =
    cloud.upgrades.unversionedRemedy ??
    `wait for ${cloud.label} to upgrade them, or upgrade them outside Terraform`;
  if (unowned.length > 0)
    notes.push(
      `Terraform does not set the version of ${listOf(unowned)}. If the command below lists any of their nodes as too old, ${remedy}.`,
    );
  const commands = [
    `kubectl get nodes --no-headers -o custom-columns=:.metadata.name,:.status.nodeInfo.kubeletVersion | awk '{ split($2, v, ".") } v[2] < ${oldest} { print; old = 1 } END { if (!NR) print "No nodes were listed."; exit old || !NR }'`,
  ];
  return { notes, commands, settledBy: { "kubelet-skew": [...notes, ...commands] } };
}

function drainFirst({ pools }: StepDesign, { cloud }: Review): Advice {
  const selectors = pools.map((pool) => cloud.upgrades.selector(pool));
  return {
    notes: [
      "Drain the old nodes before you apply this step, so that evictions respect your pod disruption budgets.",
    ],
    commands: [
      ...selectors.map((selector) => `kubectl cordon -l ${selector}`),
      ...selectors.map(
        (selector) => `kubectl drain -l ${selector} --ignore-daemonsets --delete-emptydir-data`,
      ),
    ],
  };
}

/** `earlier` holds the findings from before the step. `offers` are those that still hold when it is applied. */
export function adviceFor(move: StepDesign, review: Review, earlier: Finding[], offers?: Offers): Advice {
  const { kind, version, settledBy } = move;
  const { cloud, design, facts } = review;
  const parts: Partial<Advice>[] = [
    { notes: [...move.notes, ...nodeImpacts(review), ...newWarnings(review, earlier)], settledBy },
  ];
  if (kind === "removal") parts.push(drainFirst(move, review));
  if (kind === "control-plane") parts.push(skewCheck(review));
  if (kind === "control-plane" || kind === "pools") {
    const { controlPlane, nodes = controlPlane } = offers?.versions ?? {};
    if (!isListed(kind === "pools" ? nodes : controlPlane, version))
      parts.push(cloud.upgrades.offerCheck?.(design, kind, version) ?? {});
    parts.push(cloud.upgrades.advice(design, kind, version, facts?.pools && facts.otherNodes));
  }
  const all = (key: "notes" | "commands" | "afterwards") => parts.flatMap((part) => part[key] ?? []);
  return {
    notes: all("notes"),
    commands: all("commands"),
    afterwards: all("afterwards"),
    settledBy: Object.fromEntries(parts.flatMap((part) => Object.entries(part.settledBy ?? {}))),
  };
}
