/** Joins what a plan does, and its worst disruption, into sentences. */
import { groupBy } from "../design/collections";
import { isNodePoolAddress } from "../design/karpenter-pool";
import { capitalize, listOf } from "../design/words";
import type { ResourceChange } from "../terraform/plan/plan";
import { disruptionText, poolsText, unknownImpactText, worstImpacts } from "./impact/words";
import type { Review } from "./review";

export interface Headline {
  tone: "none" | "safe" | "caution" | "danger";
  text: string;
}

export const TONES: Headline["tone"][] = ["none", "safe", "caution", "danger"];
export function combine(parts: Headline[]): Headline {
  const tone = TONES.findLast((own) => parts.some((part) => part.tone === own)) ?? "none";
  return { tone, text: parts.flatMap(({ text }) => text || []).join(" ") };
}

export type HeadlineInput = Pick<Review, "cloud" | "design" | "baseline" | "plan" | "impacts">;

/** Something that Terraform does. `changes` are given if an impact can be told as its result. */
export interface Clause extends Headline {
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
export function actionsText({ cloud, impacts }: HeadlineInput, clauses: Clause[]): string {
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
