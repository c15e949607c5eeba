/** What one cluster's change comes to, in the few figures by which a round's clusters are compared. */
import { countsOf } from "../../design/collections";
import { poolsIn } from "../../design/edit";
import { nodePoolAddress } from "../../design/karpenter-pool";
import { itemNamed, POOL_LISTS } from "../../design/path";
import type { Finding } from "../../engine/checks/rule";
import { runChecks } from "../../engine/checks/run";
import { costDifference, differenceText, dollars } from "../../engine/estimate/format";
import { headline } from "../../engine/headline";
import { karpenterPoolImpacts, poolImpacts } from "../../engine/impact/pool-impacts";
import { LEVELS, worstFirst } from "../../engine/impact/rule";
import { predict } from "../../engine/predict/predict";
import { blocking, type Review } from "../../engine/review";
import { runningDesign } from "../../terraform/state";
import { destructiveActions } from "../approval/destructive-actions";
import type { ChangeResult, CostChange } from "./result-schema";

/** A pool whose overrides keep all its values only gets a newer link from a template. */
const valuesOf = (pool?: object) => pool && JSON.stringify({ ...pool, template: undefined });

/** An edit of the cluster, such as its version, can replace the nodes of pools whose own fields stay the same. */
function alteredPools(review: Review): Pick<ChangeResult, "pools" | "poolCount"> {
  const [design, before] = [review.design, review.baseline?.design];
  const disrupted = new Set(
    [...poolImpacts(review), ...karpenterPoolImpacts(review)].flatMap(({ pool, level }) =>
      LEVELS.indexOf(level) >= LEVELS.indexOf("drained") ? pool : [],
    ),
  );
  const [pools, counts] = [[] as string[], [] as number[]];
  for (const list of POOL_LISTS) {
    const [was, now] = [before ? poolsIn(before, list) : [], poolsIn(design, list)];
    const names = [...new Set([...was, ...now].map(({ name }) => name))];
    for (const name of names) {
      const shown = list === "pools" ? name : nodePoolAddress({ name });
      const isEdited = valuesOf(itemNamed(was, name)) !== valuesOf(itemNamed(now, name));
      if (isEdited || disrupted.has(shown)) pools.push(shown);
    }
    counts.push(names.length);
  }
  return { pools, poolCount: counts.reduce((sum, count) => sum + count) };
}

const keyOf = ({ rule, severity, message, waived }: Finding) => [rule, severity, message, waived].join("\n");

/** Those that the baseline does not have without the change, and every error that stops the change. */
function newFindings({ cloud, baseline, findings, fleet, facts }: Review, today: string): Finding[] {
  if (!baseline || findings.length === 0) return findings;
  const { design } = baseline;
  const rules = new Set(findings.map(({ rule }) => rule));
  const input = { cloud, design, before: runningDesign(baseline), baseline, today, fleet, facts };
  const unedited = runChecks({ ...input, ...predict(cloud, design, baseline) }, ({ id }) => rules.has(id));
  const old = countsOf(unedited.map(keyOf));
  const stopping = blocking(findings);
  return findings.filter((finding) => {
    const left = old.get(keyOf(finding)) ?? 0;
    old.set(keyOf(finding), left - 1);
    return left <= 0 || stopping.includes(finding);
  });
}

function costChange({ estimate, estimateBefore }: Review): CostChange {
  const [before, after] = [estimateBefore?.cost, estimate.cost];
  const isKnown = costDifference(estimateBefore, estimate) === differenceText(before, after, dollars);
  const by = (end: "min" | "max" | "expected") =>
    Math.round((after[end] ?? after.min) - (before?.[end] ?? before?.min ?? 0));
  // A rise in the prices that are known is still worth showing. A fall may only mean that a price became unknown.
  const isFloor =
    by("max") > 0 && by("min") >= 0 && before?.leftOut.every((own) => after.leftOut.includes(own));
  if (!isKnown && !isFloor) return { min: 0, max: 0, incomplete: true };
  const hasExpected = (before?.expected ?? after.expected) !== undefined;
  return {
    min: by("min"),
    max: by("max"),
    ...(hasExpected && { expected: by("expected") }),
    incomplete: !isKnown,
  };
}

/** `today` is the day of the review. */
export function changeResult(review: Review, today: string): ChangeResult {
  const impacts = [...review.impacts, ...(review.unreviewed?.ifWrong.impacts ?? [])];
  return {
    ...alteredPools(review),
    headline: headline(review),
    level: impacts.sort(worstFirst)[0]?.level ?? "none",
    destructive: destructiveActions(review).length,
    findings: newFindings(review, today).map(({ rule, severity, message, waived }) => ({
      ...{ rule, severity, message },
      waived: waived !== undefined,
    })),
    cost: costChange(review),
  };
}
