/** For each group, how many of its pods are left without a node: at least, and at most. */
import { groupBy, sumOf } from "../../design/collections";

import { isAssured } from "./affinity";
import { doubtOf } from "./assured";
import { budgetsOf } from "./budgets";
import { shortageOf, type Shortage } from "./capacity";
import { isBare, type Catalog } from "./catalog";
import type { Cause } from "./cause";
import { fewestTaken, type Moves } from "./moves";
import { addVictims, preemptsBelow } from "./preemption";
import { provisionsOf, type Provision } from "./provision";
import type { Scenario } from "./scenario";
import { balancesOf, shortfallOf } from "./totals";
import { worldOf, type Group, type Reach, type World } from "./world";

/** A group that is not sure to fit. */
export interface Misfit {
  group: Group;
  /** How many pods stay pending in every order, if all are evicted. */
  fewest: number;
  /** How many pods `fewest` is out of. */
  pods: number;
  cause: Cause;
  /** Why Karpenter is not sure to help, if the scenario has its pools. */
  provision?: Provision | undefined;
}

export interface Fit {
  world: World;
  moves: Moves;
  misfits: Map<Group, Misfit>;
  /** For the groups that are not sure to fit on the scenario's own nodes. */
  provisions: Map<Group, Provision>;
  /** Whether all but `spared` of the group's pods get a node in every order. */
  fitsAllBut(group: Group, spared: number): boolean;
  /** Whether all of the group's pods get a node even if any `closed` of the nodes refuse them. */
  fitsWithout(group: Group, closed: number): boolean;
}

/** Whether each pod is replaced, and no budget can hold one back as long as the replacements get a node. */
const isUnhindered = ({ catalog }: World, { template, moves }: Group) =>
  !isBare(template) &&
  moves.every(({ gate, drain }) => {
    if (gate === "free" || drain.whenBlocked !== "fails") return true;
    return gate === "counted" && budgetsOf(catalog).get(template)![0]!.templates.size === 1;
  });

/** Whether the pods that may stay where they are could also be scheduled there. */
const isInPlace = ({ moves, homes }: Group) => moves.every(({ optional }, i) => !optional || homes[i]);

/** Pods that may stay where they are count toward a shortage only if it is one of room, which they share. */
function fewestPending(group: Group, { room, cause, ifChosen }: Shortage): number {
  const sharesRoom = cause.type === "room" || (cause.type === "conflict" && room > 0);
  return Math.max(
    0,
    (sharesRoom && !ifChosen && isInPlace(group) ? group.moves.length : fewestTaken(group.moves)) - room,
  );
}

/** The shortage of the resource of which the pods that are sure to be placed leave too little. */
function shortageAfter(
  placed: ReturnType<typeof balancesOf>,
  { template, allowed, moves }: Group,
): Shortage | undefined {
  const { confined, left } = placed(allowed);
  const rooms = template.request.map((amount, i) =>
    amount > 0 ? Math.max(0, Math.floor(left[i]! / amount)) : Infinity,
  );
  const room = Math.min(...rooms);
  if (room >= moves.length || confined.length === 0) return undefined;
  const resource = rooms.indexOf(room);
  const others = confined.map((group) => group.template).filter(({ request }) => request[resource]! > 0);
  return { room, cause: { type: "total", resource, left: left[resource]!, others } };
}

/** The groups of one template, as if no volume held any of them to a zone that the others cannot use. */
function merged(world: World, groups: Group[]): Group {
  const union = (of: (group: Group) => Reach) =>
    world.reachOf([...new Set(groups.flatMap((group) => of(group).sites))].sort((a, b) => a.id - b.id));
  return {
    ...groups[0]!,
    moves: groups.flatMap(({ moves }) => moves),
    homes: groups.flatMap(({ homes }) => homes),
    waiting: sumOf(groups, ({ waiting }) => waiting),
    allowed: union(({ allowed }) => allowed),
    reach: union(({ reach }) => reach),
  };
}

const UNEXPLAINED: Cause = { type: "crowded" };

/** Finds the shortages that are certain although no one victim is. Pods that are known not to fit take no part. */
function addShortfalls(world: World, needing: Group[], misfits: Fit["misfits"]): void {
  const failed = new Set(
    [...misfits.values()].flatMap(({ group, fewest }) => (fewest > 0 ? group.template : [])),
  );
  const competing = needing.filter(({ template }) => !failed.has(template));
  const balances = balancesOf(world, competing);
  const reaches = new Set(competing.filter((group) => misfits.has(group)).map(({ allowed }) => allowed));
  // The widest comes last, so a workload is told of the shortfall that it shares with the most others.
  for (const reach of [...reaches].sort((a, b) => a.sites.length - b.sites.length)) {
    const shortfall = shortfallOf(balances(reach));
    if (!shortfall) continue;
    for (const misfit of shortfall.candidates.flatMap((group) => misfits.get(group) ?? []))
      misfit.cause = { type: "shortfall", shortfall };
  }
}

function misfitsOf(world: World, moving: Group[], unsure: Set<Group>): Fit["misfits"] {
  const misfits = new Map<Group, Misfit>();
  if (unsure.size === 0) return misfits;
  const needing = moving.filter((group) => isUnhindered(world, group) && isInPlace(group));
  const placed = balancesOf(
    world,
    needing.filter((group) => !unsure.has(group)),
  );

  for (const [template, groups] of groupBy([...unsure], (group) => group.template)) {
    for (const group of groups) {
      const pods = group.moves.length;
      const own = shortageOf(world, group, pods);
      const total = (own && !own.ifChosen) || !isInPlace(group) ? undefined : shortageAfter(placed, group);
      const fewest = total ? pods - total.room : own ? fewestPending(group, own) : 0;
      misfits.set(group, { group, fewest, pods, cause: (total ?? own)?.cause ?? UNEXPLAINED });
    }
    const siblings = world.groupsOf.get(template)!;
    if (siblings.length === 1 || groups.some((group) => misfits.get(group)!.fewest > 0)) continue;
    const whole = merged(world, siblings);
    const shortage = shortageOf(world, whole, whole.moves.length);
    const [group] = groups;
    if (shortage)
      misfits.set(group, {
        group,
        fewest: fewestPending(whole, shortage),
        pods: whole.moves.length,
        cause: shortage.cause,
      });
  }
  addShortfalls(world, needing, misfits);
  for (const [group, misfit] of misfits)
    if (misfit.cause === UNEXPLAINED)
      misfit.cause = doubtOf(world, {
        group,
        siblings: group.moves.length - 1,
        priority: preemptsBelow(world.catalog, group.template),
      });
  return misfits;
}

export function fitOf(catalog: Catalog, scenario: Scenario, moves: Moves): Fit {
  const world = worldOf(catalog, scenario, moves);
  const known = new Map<Group, boolean>();
  const isPlaced = (group: Group) => group.moves.length > 0 && isUnhindered(world, group) && fitsAsIs(group);
  const fitsAllBut = (group: Group, spared: number, priority = preemptsBelow(catalog, group.template)) =>
    spared >= group.moves.length ||
    isAssured(world, { group, siblings: group.moves.length - 1 - spared, priority }, isPlaced);
  /** Without preempting anything. */
  function fitsAsIs(group: Group): boolean {
    if (!known.has(group)) {
      // Pods that need each other cannot prove each other's place.
      known.set(group, false);
      known.set(group, fitsAllBut(group, 0, -Infinity));
    }
    return known.get(group)!;
  }

  const moving = world.groups.filter((group) => group.moves.length > 0);
  const preempts = ({ template }: Group) => preemptsBelow(catalog, template) > -Infinity && !isBare(template);
  const preemptors = moving.filter((group) => preempts(group) && !fitsAsIs(group));
  // The victims need nodes too, and may preempt others in turn.
  if (addVictims(world, preemptors, moves)) return fitOf(catalog, scenario, moves);

  const unsure = moving.filter((group) => !fitsAsIs(group) && !(preempts(group) && fitsAllBut(group, 0)));
  const fitsWithout = (group: Group, closed: number) =>
    isAssured(
      world,
      { group, siblings: group.moves.length - 1, priority: preemptsBelow(catalog, group.template), closed },
      isPlaced,
    );
  const provisions = provisionsOf(world, unsure);
  const needsRoom = (group: Group) => provisions.get(group)?.launches !== "yes";
  const misfits = misfitsOf(world, moving.filter(needsRoom), new Set(unsure.filter(needsRoom)));
  for (const [group, misfit] of misfits) {
    misfit.provision = provisions.get(group);
    if (misfit.provision?.launches === "limited") misfit.fewest = 0;
  }
  return { world, moves, misfits, provisions, fitsAllBut, fitsWithout };
}
