/** What one cluster's change comes to, in the few figures by which a round's clusters are compared. */
import { countsOf } from "../../design/collections";
import { poolsIn, type AnyPool } from "../../design/edit";
import { nodePoolAddress } from "../../design/karpenter-pool";
import { itemNamed, POOL_LISTS } from "../../design/path";
import { checkContext } from "../../engine/checks/context";
import type { CheckInput, Finding, Rule } from "../../engine/checks/rule";
import { hitsOf, runChecks, SHARED_RULES, type RuleHit } from "../../engine/checks/run";
import { costDifference, differenceText, dollars } from "../../engine/estimate/format";
import { headline } from "../../engine/headline";
import { combine } from "../../engine/headline-clauses";
import { karpenterPoolImpacts, poolImpacts } from "../../engine/impact/pool-impacts";
import { LEVELS, worstFirst, type Level } from "../../engine/impact/rule";
import { controlPlaneUpgrade } from "../../engine/plan-headline";
import { predict } from "../../engine/predict/predict";
import { blocking, type Review } from "../../engine/review";
import { runningDesign } from "../../terraform/state";
import { destructiveActions } from "../approval/destructive-actions";
import type { ChangeResult, CostChange } from "./result-schema";

/** A pool whose overrides keep all its values only gets a newer link from a template, which is no edit of it. */
const valuesOf = (pool?: AnyPool) => pool && JSON.stringify({ ...pool, template: pool.template?.id });

/** The nodes that the cloud upgrades after the control plane. No impact has them, since the apply leaves them alone. */
function upgradedLater(review: Review): { pools: string[]; text: string } | undefined {
  const { cloud, design } = review;
  const { upgradesNodesLater } = cloud.upgrades;
  if (!upgradesNodesLater || controlPlaneUpgrade(review) === undefined) return undefined;
  const pools = design.pools.filter((pool) => upgradesNodesLater(design, pool)).map(({ name }) => name);
  const text = `${cloud.label} later drains and replaces the nodes that it upgrades automatically.`;
  return pools.length > 0 || upgradesNodesLater(design) ? { pools, text } : undefined;
}

/** An edit of the cluster, such as its version, can replace the nodes of pools whose own fields stay the same. */
function alteredPools(review: Review, later: string[] = []): Pick<ChangeResult, "pools" | "poolCount"> {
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
      if (isEdited || disrupted.has(shown) || later.includes(shown)) pools.push(shown);
    }
    counts.push(names.length);
  }
  return { pools, poolCount: counts.reduce((sum, count) => sum + count) };
}

const keyOf = ({ rule, severity, message, waived }: Finding) => [rule, severity, message, waived].join("\n");

/** The messages that list several pools, each of which already had the finding. Removing a pool rewords them. */
function reworded(rules: Rule[], before: CheckInput, after: CheckInput): Set<string> {
  const hitsIn = (input: CheckInput) => hitsOf(rules, checkContext(input)).filter(({ hit }) => hit.perPool);
  const keysOf = ({ rule, severity, hit }: RuleHit) =>
    (hit.perPool?.() ?? []).map(({ message }) => [rule.id, severity, message].join("\n"));
  const old = new Set(hitsIn(before).flatMap(keysOf));
  const same = hitsIn(after).filter((found) => keysOf(found).every((key) => old.has(key)));
  return new Set(same.map(({ hit }) => hit.message));
}

/** Those that the baseline does not have without the change, and every error that stops the change. */
function newFindings(review: Review, today: string): Finding[] {
  const { cloud, baseline, findings, fleet, facts } = review;
  if (!baseline || findings.length === 0) return findings;
  const { design } = baseline;
  const rules = new Set(findings.map(({ rule }) => rule));
  const input = { cloud, design, before: runningDesign(baseline), baseline, today, fleet, facts };
  const before = { ...input, ...predict(cloud, design, baseline) };
  const unedited = runChecks(before, ({ id }) => rules.has(id));
  const old = countsOf(unedited.map(keyOf));
  const stopping = blocking(findings);
  const fresh = findings.filter((finding) => {
    const left = old.get(keyOf(finding)) ?? 0;
    old.set(keyOf(finding), left - 1);
    return left <= 0 || stopping.includes(finding);
  });
  const repeated = fresh.filter(
    (own) =>
      !stopping.includes(own) &&
      unedited.some((other) => other.rule === own.rule && other.waived === own.waived),
  );
  if (repeated.length === 0) return fresh;
  const same = reworded(
    [...SHARED_RULES, ...cloud.rules].filter(({ id }) => repeated.some(({ rule }) => rule === id)),
    before,
    { ...input, design: review.design, module: review.module, plan: review.plan },
  );
  return fresh.filter((own) => !repeated.includes(own) || !same.has(own.message));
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
  const impacts: { level: Level }[] = [...review.impacts, ...(review.unreviewed?.ifWrong.impacts ?? [])];
  const later = upgradedLater(review);
  if (later) impacts.push({ level: "rolling" });
  const { min = 0, max = 0 } = review.estimateBefore?.cost ?? {};
  return {
    ...alteredPools(review, later?.pools),
    headline: later ? combine([headline(review), { tone: "caution", text: later.text }]) : headline(review),
    level: impacts.sort(worstFirst)[0]?.level ?? "none",
    destructive: destructiveActions(review).length,
    findings: newFindings(review, today).map(({ rule, severity, message, waived }) => ({
      ...{ rule, severity, message },
      waived: waived !== undefined,
    })),
    cost: costChange(review),
    costBefore: { min: Math.round(min), max: Math.round(max) },
  };
}
