/** What a report says about the check against a snapshot, for both text and Markdown. */
import { groupBy } from "../../design/collections";
import { listOf, plural } from "../../design/words";
import type { Finding } from "../../engine/checks/rule";
import { removesNodes } from "../../engine/impact/rule";
import {
  isOldSnapshot,
  type AffectedWorkload,
  type LiveCheck,
  type ReadinessLine,
} from "../../engine/live/live-check";
import { isOwnConcern, isWorkloadRule, outcomeLabel, workloadName } from "../../engine/live/workload-words";
import type { Review } from "../../engine/review";
import { clusterChange } from "../../terraform/plan/plan";

const MINUTE = 60_000;
const MOST_WORKLOADS = 50;

function ageText(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / MINUTE);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${plural(minutes, "minute")} ago`;
  const hours = Math.floor(minutes / 60);
  const age = hours < 48 ? plural(hours, "hour") : plural(Math.floor(hours / 24), "day");
  return `${age} ago${isOldSnapshot(milliseconds) ? ", so it may be out of date" : ""}`;
}

/** `now` is in milliseconds. A comment is read long after it is written, so the time is given as well as the age. */
export function snapshotText(
  { nodes, pods, collectedAt }: NonNullable<LiveCheck["snapshot"]>,
  now?: number,
): string {
  const size = `Checked against a snapshot of ${plural(nodes, "node")} and ${plural(pods, "pod")}`;
  if (collectedAt === undefined) return `${size}, whose age is not known.`;
  const age = now === undefined ? "" : ` (${ageText(now - Date.parse(collectedAt))})`;
  return `${size} from ${collectedAt.slice(0, 16).replace("T", " at ")} UTC${age}.`;
}

/** What a report says about its snapshot. A change with no checklist must not read as one that passed it. */
export function checkedText({ live, plan }: Pick<Review, "live" | "plan">, now?: number): string[] {
  if (!live?.snapshot) return [];
  if (live.readiness.length > 0) return [snapshotText(live.snapshot, now)];
  return [
    clusterChange(plan)?.action === "create"
      ? "Nothing was checked against the snapshot, because Slipway sees this as a new cluster. To check a change to a running cluster, compare it with the design or Terraform state that is applied now."
      : "There is nothing to check against the snapshot, because this change drains no node, adds none and upgrades nothing.",
  ];
}

/** One line for a change that drains nodes and has no snapshot. */
export function noSnapshotText({ live, impacts }: Pick<Review, "live" | "impacts">): string[] {
  return impacts.some(removesNodes) && !live?.snapshot
    ? ["Workloads were not checked. To check them, add --snapshot FILE."]
    : [];
}

export function statusLabel({ rule, status, severity }: ReadinessLine, findings: Finding[]) {
  if (status !== "failed") return status === "passed" ? "Passed" : "Not checked";
  const worst = findings.filter((own) => own.rule === rule && own.severity === severity);
  if (worst.length > 0 && worst.every(({ waived }) => waived !== undefined)) return "Waived";
  return severity === "warning" ? "Warning" : severity === "note" ? "Note" : "Failed";
}

export const moreText = (more: number) =>
  more > 0 ? [`To see ${plural(more, "more entry", "more entries")}, add --json.`] : [];

const explanationOf = (own: AffectedWorkload) => JSON.stringify([outcomeLabel(own), own.reason, own.remedy]);

/**
 * The worst workloads, in groups that share an outcome, a reason and a remedy, so that a report gives those once.
 * `more` counts the others, and `sentences` follow the list.
 */
export function workloadsOf({ live }: Pick<Review, "live">) {
  const { workloads, notSimulated = [], readiness = [] } = live ?? {};
  const byConcern = groupBy(workloads ?? [], isOwnConcern);
  const [listed, system] = [byConcern.get(true) ?? [], byConcern.get(false) ?? []];
  const names = [...new Set(system.map(workloadName))];
  const isClear = workloads?.length === 0 && notSimulated.length === 0 && readiness.some(isWorkloadRule);
  return {
    groups: [...groupBy(listed.slice(0, MOST_WORKLOADS), explanationOf).values()],
    more: Math.max(listed.length - MOST_WORKLOADS, 0),
    sentences: [
      ...(isClear ? ["Every workload moves without harm."] : []),
      ...(names.length > 0 ? [`Also affected, and run by Kubernetes or the cloud: ${listOf(names)}.`] : []),
      ...notSimulated.map((reason) => `Not checked: ${reason}`),
    ],
  };
}

/** Brings together the lines that were not checked for the same reason, and gives that reason once. */
export function withReasonsOnce(lines: ReadinessLine[]): ReadinessLine[] {
  const groups = groupBy(lines, (line) => (line.status === "not-checked" && line.evidence[0]) || line);
  return [...groups.values()].flatMap(([first, ...rest]) => {
    if (rest.length < 2) return [first, ...rest];
    const [reason, ...own] = first.evidence;
    return [
      { ...first, evidence: [`For this line and the next ${rest.length}: ${reason}`, ...own] },
      ...rest.map((line) => ({ ...line, evidence: line.evidence.slice(1) })),
    ];
  });
}

/** A line's evidence, without repeating what the report has just said about the workloads. */
function otherEvidence(line: ReadinessLine, { live }: Pick<Review, "live">): string[] {
  if (!isWorkloadRule(line)) return line.evidence;
  if (line.status === "failed" && live?.workloads) return ["The workloads are listed above."];
  const others = line.evidence.filter((text) => !live?.notSimulated?.includes(text));
  return line.status === "not-checked" && others.length < line.evidence.length
    ? ["The reason is given above.", ...others]
    : others;
}

/** The checklist, as it follows the list of workloads. */
export const checklistOf = (review: Pick<Review, "live">) =>
  withReasonsOnce(
    review.live?.readiness.map((line) => ({ ...line, evidence: otherEvidence(line, review) })) ?? [],
  );

/** Whether a warning or a note only repeats the list of workloads or the checklist. */
export function isInLiveCheck(finding: Finding, { live }: Pick<Review, "live">): boolean {
  if (finding.severity === "error" || finding.waived !== undefined || !live?.snapshot) return false;
  if (isWorkloadRule(finding) && live.workloads) return true;
  return live.readiness.some(
    ({ rule, evidence }) => rule === finding.rule && evidence.includes(finding.message),
  );
}
