import { isNodePoolAddress } from "../../design/karpenter-pool";
import { listOf, plural } from "../../design/words";
import { LEVEL_LABELS, type Impact, type Level } from "./rule";

function nodesText({ min, max }: NonNullable<Impact["nodes"]>): string {
  return min === max ? plural(max, "node") : `${min}–${max} nodes`;
}

/** Such as `3–30 nodes, with up to 3 surge nodes`. */
export function affectedNodesText({ nodes, surge }: Impact): string {
  if (!nodes) return "";
  if (surge === undefined) return nodesText(nodes);
  return `${nodesText(nodes)}, with ${surge > 0 ? `up to ${plural(surge, "surge node")}` : "no surge nodes"}`;
}

/** An impact on one line, for a terminal or a README. */
export function impactText(impact: Impact): string {
  const affected = affectedNodesText(impact);
  const cause = impact.arguments.length > 0 ? ` (${listOf(impact.arguments)})` : "";
  const subject =
    impact.pool !== undefined && !`.${impact.address}`.endsWith(`.${impact.pool}`)
      ? `${impact.address}, ${impact.pool}`
      : impact.address;
  return `${subject}${cause}: ${LEVEL_LABELS[impact.level]}${affected && `, ${affected}`}. ${impact.reason}`;
}

/** The impacts that have the first level of a list that is sorted worst first. */
export const worstImpacts = (impacts: Impact[]) => impacts.filter(({ level }) => level === impacts[0]?.level);

/** Such as ` in web and api`. It is empty if an impact is not limited to one pool. */
export function poolsText(impacts: Impact[], poolNoun: string, preposition = "in"): string {
  if (impacts.some(({ pool }) => pool === undefined)) return "";
  const names = [...new Set(impacts.flatMap(({ pool }) => pool ?? []))];
  const noun = names.some(isNodePoolAddress) ? "pool" : poolNoun;
  return ` ${preposition} ${names.length > 2 ? plural(names.length, noun) : listOf(names)}`;
}

/** What a level does, as a clause of a headline. `all` and `some` name the nodes. */
export function disruptionText(level: Level, all: string, some: string): string | undefined {
  if (level === "undrained") return `deletes ${all} without a safe drain`;
  if (level === "rolling") return `drains and replaces ${all}`;
  if (level === "drained") return `drains and removes ${some}`;
  return level === "api-outage" ? "makes the API server temporarily unavailable" : undefined;
}

export function unknownImpactText(impacts: Impact[], poolNoun: string): string {
  const changed = [...new Set(impacts.flatMap((impact) => impact.arguments))];
  const subject =
    changed.length > 0 ? ` of changing ${listOf(changed, 3)}` : poolsText(impacts, poolNoun, "on");
  return `The workload impact${subject} is unknown.`;
}
