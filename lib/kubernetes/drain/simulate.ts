/**
 * What a change's drains do to workloads. Neither the order of the evictions nor the scheduler's choices are known, so
 * no single run is played. A definite outcome holds in the best order, silence holds in the worst, and what lies
 * between is `at-risk`.
 */
import { groupBy, uniqueBy } from "../../design/collections";
import { listOf } from "../../design/words";
import type { Snapshot } from "../snapshot/snapshot";
import { blockWords } from "./block-words";
import { blocksOf, type Block } from "./blocks";
import { catalogOf, isBare, type Template } from "./catalog";
import { diskDoubt } from "./disks";
import { downtimeOf } from "./downtime";
import { risksOfEstimate, withLeastMemory } from "./estimates";
import { fitOf, type Fit, type Misfit } from "./fit";
import { misfitWords, shortfallText } from "./misfit-words";
import { evictionsOf, fewestTaken, movesOf, type Move } from "./moves";
import { accepts, CORDON, tolerates } from "./node-filters";
import { OUTCOMES, rankOf, type Outcome, type Scenario, type WorkloadImpact } from "./scenario";
import { mayBeProvisioned, unknownEviction, unknownPlacement, type Words } from "./unknowns";

type Risk = NonNullable<WorkloadImpact["risk"]>;

/** An outcome, and the pods that have it. */
interface Verdict extends Words {
  outcome: Outcome;
  risk?: Risk;
  shortfall?: string;
  moves: Move[];
}

const verdict = (outcome: Risk, certain: boolean, moves: Move[], { reason, remedy }: Words): Verdict =>
  certain ? { outcome, moves, reason, remedy } : { outcome: "at-risk", risk: outcome, moves, reason, remedy };

/** One workload's pods, and what its budgets do about them. */
interface Subject {
  fit: Fit;
  templates: Template[];
  moves: Move[];
  evicts(move: Move): Block["evicts"];
}

function placementVerdicts({ fit, templates, evicts }: Subject): Verdict[] {
  if (fit.misfits.size === 0) return [];
  const { catalog, scenario, groupsOf } = fit.world;
  const misfits = templates
    .flatMap((t) => groupsOf.get(t) ?? [])
    .flatMap((group) => fit.misfits.get(group) ?? []);
  return misfits.flatMap((misfit): Verdict | [] => {
    const all = misfit.group.moves;
    const moves = all.filter((move) => evicts(move) !== "never");
    if (moves.length === 0 || isBare(misfit.group.template)) return [];
    if (moves.some((move) => unknownPlacement(catalog, move))) return [];
    const words = misfitWords(catalog.resources, misfit);
    const { cause, provision } = misfit;
    if (mayBeProvisioned(scenario, misfit)) {
      const [adder, doubt] =
        provision?.launches === "maybe"
          ? ["a NodePool", provision.reason]
          : [
              scenario.provisioner,
              provision
                ? `${provision.reason} ${scenario.provisioner} may add a node for it outside the design's pools, which is not simulated.`
                : `${scenario.provisioner} may add a node for it, which is not simulated.`,
            ];
      return {
        outcome: "not-checked",
        moves,
        reason: `${words.reason} ${doubt}`,
        remedy: `Check that ${adder} can add a node that suits the pods, within its limits.`,
      };
    }
    if (provision) words.reason += ` ${provision.reason}`;
    if (provision?.launches === "limited") words.remedy = "Raise the NodePool's limits before the change.";
    const unsure = all.filter((move) => evicts(move) !== "surely").length;
    const mayGrow = () =>
      scenario.provisioner !== undefined ||
      [...fit.misfits.values()].some((other) => other.provision && other.provision.launches !== "no");
    return {
      ...verdict("unschedulable", misfit.fewest > unsure, moves, words),
      ...(cause.type === "shortfall" &&
        !mayGrow() && { shortfall: shortfallText(catalog.resources, cause.shortfall) }),
    };
  });
}

function diskVerdicts({ fit, templates, evicts }: Subject): Verdict[] {
  const groups = templates.flatMap((template) =>
    isBare(template) ? [] : (fit.world.groupsOf.get(template) ?? []),
  );
  return groups.flatMap((group): Verdict | [] => {
    const doubt = !fit.misfits.has(group) && diskDoubt(fit, group);
    return doubt
      ? { outcome: "not-checked", moves: group.moves.filter((move) => evicts(move) !== "never"), ...doubt }
      : [];
  });
}

/** A pod that tolerates the cordon can be scheduled on the node that it was just evicted from. */
function returnVerdicts({ fit: { world }, moves, evicts }: Subject): Verdict[] {
  const returning = moves.filter((move) => {
    const { template, drain, pod, preemptedBy } = move;
    if (drain.whenBlocked !== "fails" || preemptedBy || isBare(template)) return false;
    const { spec } = template;
    return tolerates(spec, CORDON) && evicts(move) !== "never" && accepts(world.hosts[pod.node!]!.site, spec);
  });
  if (returning.length === 0) return [];
  return [
    verdict("blocked", false, returning, {
      reason: `Its pods tolerate the taint ${CORDON.key}, so they can be scheduled again on a node that is being drained.`,
      remedy:
        "Replace the toleration that matches every taint with tolerations for the taints that it needs.",
    }),
  ];
}

function annotationVerdicts({ moves }: Subject): Verdict[] {
  const held = moves.filter(({ template, drain }) => drain.byKarpenter && template.spec.doNotDisrupt);
  if (held.length === 0) return [];
  return [
    verdict("blocked", fewestTaken(held) > 0, held, {
      reason: "Its pods have the annotation karpenter.sh/do-not-disrupt.",
      remedy: "Remove the annotation, or delete the pods when that is safe.",
    }),
  ];
}

function lossVerdicts({ fit: { world }, moves, evicts }: Subject): Verdict[] {
  const going = moves.filter((move) => evicts(move) !== "never");
  const [first] = going;
  if (!first) return [];
  if (isBare(first.template)) {
    const by = first.preemptedBy?.workload;
    const certain = fewestTaken(going) > 0 && evicts(first) === "surely";
    const event = by
      ? `${by.namespace}/${by.name} preempts it`
      : certain
        ? "it is evicted"
        : "the drain evicts it";
    return [
      verdict("lost", certain, going, {
        reason: `The pod has no controller, so nothing creates it again ${certain ? "after" : "if"} ${event}.`,
        remedy: "Run it with a Deployment or a Job, or save its work and create it again after the change.",
      }),
    ];
  }
  const { volumes } = world.catalog.snapshot;
  const kindsOf = ({ template, pod, drain }: Move) => [
    ...(template.spec.localData ?? []).filter((kind) => kind !== "hostPath" || !drain.taints),
    ...(!drain.taints && pod.volumes?.some((i) => volumes[i]!.local) ? ["local"] : []),
  ];
  const holding = going.filter(
    (move) =>
      !move.preemptedBy && (move.template.spec.localData ?? move.pod.volumes) && kindsOf(move).length > 0,
  );
  if (holding.length === 0) return [];
  return [
    {
      outcome: "local-data",
      moves: holding,
      reason: `The data in its ${listOf([...new Set(holding.flatMap(kindsOf))])} volumes is discarded when its pods leave their nodes.`,
      remedy: "If the data must be kept, copy it first, or store it on a network volume.",
    },
  ];
}

function verdictsOf(fit: Fit, templates: Template[], moves: Move[], blocks: Block[]): Verdict[] {
  const { catalog } = fit.world;
  const held = new Map(blocks.flatMap((block) => block.moves.map((move) => [move, block.evicts])));
  const evicts = (move: Move) => {
    if (move.drain.whenBlocked !== "fails") return "surely";
    return move.drain.byKarpenter && move.template.spec.doNotDisrupt ? "never" : (held.get(move) ?? "surely");
  };
  const subject = { fit, templates, moves, evicts };
  const verdicts = [
    ...blocks.map((block) => verdict("blocked", block.certain, block.moves, blockWords(block))),
    ...annotationVerdicts(subject),
    ...returnVerdicts(subject),
    ...placementVerdicts(subject),
    ...diskVerdicts(subject),
    ...lossVerdicts(subject),
  ];
  for (const move of moves) {
    const unknown =
      (evicts(move) !== "never" && unknownPlacement(catalog, move)) || unknownEviction(catalog, move);
    if (unknown) verdicts.push({ outcome: "not-checked", moves: [move], ...unknown });
  }
  const downtime = downtimeOf(catalog, templates, moves);
  const isSaid = verdicts.some(
    ({ outcome, risk, moves: [move] }) =>
      (outcome === "blocked" && move!.drain.whenBlocked === "fails") ||
      outcome === "unschedulable" ||
      (risk === "unschedulable" && !downtime?.certain),
  );
  const isSure = blocks.every(
    ({ certain, moves: [move] }) => certain || move!.drain.whenBlocked === "ignores",
  );
  if (downtime && !isSaid)
    verdicts.push(verdict("downtime", downtime.certain && isSure, moves.slice(0, 1), downtime));
  return verdicts.filter(({ risk }) => !verdicts.some(({ outcome }) => outcome === risk));
}

function impactsOf(fit: Fit): WorkloadImpact[] {
  const blocks = groupBy(blocksOf(fit), ({ moves }) => moves[0]!.template.workload);
  return [...fit.world.catalog.byWorkload].flatMap(([workload, templates]) => {
    const moves = movesOf(fit.moves, templates);
    if (moves.length === 0) return [];
    const { namespace, name, kind } = workload;
    const impacts = verdictsOf(fit, templates, moves, blocks.get(workload) ?? []).flatMap(
      ({ moves: own, ...rest }) =>
        [...new Set(own.map(({ drain }) => drain.pool))].map((pool) => ({
          namespace,
          name,
          kind,
          pool,
          ...rest,
        })),
    );
    return uniqueBy(
      impacts.sort((a, b) => rankOf(a) - rankOf(b)).reverse(),
      ({ pool, outcome, risk }) => `${pool} ${outcome} ${risk}`,
    );
  });
}

const riskRank = ({ outcome, risk }: WorkloadImpact) => OUTCOMES.indexOf(risk ?? outcome);
const compare = (a: string, b: string) => Number(a > b) - Number(a < b);

/** The worst first. A workload has one entry for each outcome and pool. */
export function simulate(snapshot: Snapshot, scenario: Scenario): WorkloadImpact[] {
  if (scenario.drains.length === 0) return [];
  const catalog = catalogOf(snapshot);
  const fitIn = (own: Scenario) => fitOf(catalog, own, evictionsOf(catalog, own.drains));
  const smallest = withLeastMemory(scenario);
  const fit = fitIn(smallest ?? scenario);
  let impacts = impactsOf(fit);
  // What is only at risk on the smallest nodes needs no second look.
  const isDefinite = ({ fewest, cause }: Misfit) =>
    fewest > 0 || cause.type === "shortfall" || cause.type === "size";
  if (smallest && [...fit.misfits.values()].some(isDefinite)) {
    const best = impactsOf(fitIn(scenario));
    impacts = [...best, ...risksOfEstimate(best, impacts)];
  }
  return impacts.sort(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      riskRank(a) - riskRank(b) ||
      compare(a.namespace, b.namespace) ||
      compare(a.name, b.name) ||
      compare(a.pool, b.pool),
  );
}
