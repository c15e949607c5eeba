/** The design after each step of an upgrade. planner.ts plans and checks them. */
import { dequal as equal } from "dequal";
import { versionOf, type Design, type Pool } from "../../design/design";
import type { Taint } from "../../design/taints";
import { listOf, plural } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import type { Advice, StepKind } from "../../engine/upgrade/policy";
import { isSuperseded, SUPERSEDED, taintsOf, withoutOrphanedTaints } from "../../engine/upgrade/superseded";
import { compareVersions, isLater, minorOf, shortVersion } from "../../kubernetes/versions";
import type { Rename } from "../../terraform/plan/plan";
import { withCopiedVariables } from "../adoption/keep-values";
import type { PoolChoice, UpgradeRequest } from "./request";
import { stepKey } from "./step";
import { choiceFor, patchFor, versionedPools, withVersions } from "./versions";

export interface StepDesign extends Pick<Advice, "settledBy"> {
  kind: StepKind;
  /** A step that upgrades pools gets a more exact title once it is planned. */
  title: string;
  /** The version that the step upgrades the control plane or the pools to. */
  version: string;
  design: Design;
  notes: string[];
  /** The pools that the step rolls or removes. */
  pools: Pool[];
  rest: UpgradeRequest;
}

export const channelOnTitle = (channel: string) => `Turn the ${channel} channel on again`;

/** Such as `node pools web and batch`, or `6 node pools`. */
export const poolNames = ({ poolNoun }: Cloud, names: string[]) =>
  names.length > 3
    ? plural(names.length, poolNoun)
    : `${poolNoun}${names.length > 1 ? "s" : ""} ${listOf(names)}`;

/** How the pool is upgraded when its turn comes, which for a held pool is when the hold ends. */
export const methodOf = (choice: PoolChoice) => (choice.mode === "hold" ? choice.then : choice.mode);

export function stepDesigns(cloud: Cloud, start: Design, request: UpgradeRequest): StepDesign[] {
  const policy = cloud.upgrades;
  const written = (version: string) => policy.designVersion(patchFor(request, version) ?? version);
  const target = written(request.target);
  const moves: StepDesign[] = [];
  let [design, rest] = [withoutOrphanedTaints(start), request];
  const waivers = request.waivers?.map(({ step, ...waiver }) => ({ step, waiver })) ?? [];
  // A waiver is in its own step's design alone, even once that step is applied, so the other bundles stay as they are.
  const lasting = start.waivers.filter((own) => !waivers.some(({ waiver }) => equal(waiver, own)));
  const add = (
    kind: StepKind,
    title: string,
    next: Design,
    notes: string[] = [],
    pools: Pool[] = [],
    settledBy?: Advice["settledBy"],
  ) => {
    const version = kind === "pools" ? nodeTarget() : next.cluster.version;
    const own = waivers.flatMap(({ step, waiver }) => (step === stepKey(kind, next) ? waiver : []));
    design = waivers.length > 0 ? { ...next, waivers: [...lasting, ...own] } : next;
    moves.push({ kind, title, version, design, notes, pools, rest, settledBy });
  };
  /** Pools go to the control plane's version, unless the request names a patch of its minor. */
  const nodeTarget = () => request.patches?.[shortVersion(design.cluster.version)] ?? design.cluster.version;
  const live = () => versionedPools(cloud, design).filter((pool) => !isSuperseded(pool));
  const isHeld = (pool: Pool) => choiceFor(rest, pool).mode === "hold";

  function removeSuperseded(): void {
    const old = design.pools.filter(isSuperseded);
    const pools = design.pools.filter((pool) => !isSuperseded(pool));
    if (old.length === 0) return;
    const next = withVersions(cloud, { ...design, pools }, design.cluster.version);
    const names = old.map(({ name }) => name);
    add("removal", `Remove the old ${poolNames(cloud, names)}`, next, [], old);
  }

  function moveControlPlane(version: string): void {
    const ready = policy.controller?.prepare(design, version, target);
    if (ready) add("controller", ready.title, ready.value, ready.notes);
    const moved = withVersions(cloud, design, version);
    const prepared = policy.withControlPlane?.(moved, request.addons?.[shortVersion(version)]);
    const { value = moved, notes, settledBy } = prepared ?? {};
    add("control-plane", `Upgrade the control plane to ${version}`, value, notes, [], settledBy);
  }

  function upgradePools(due: Pool[]): void {
    if (due.length === 0) return;
    const version = nodeTarget();
    const [moved, notes, rolled] = [new Map<string, string>(), [] as string[], [] as Pool[]];
    const [pools, choices] = [[...design.pools], { ...rest.pools }];
    const copies: Rename[] = [];
    for (const pool of due) {
      const choice = choiceFor(rest, pool);
      const { value: ready, notes: own } = policy.prepare?.(pool, version) ?? { value: pool, notes: [] };
      notes.push(...own);
      if (choice.mode === "hold")
        notes.push(
          `${pool.name} cannot stay on its old version any longer. After the next control plane upgrade, it would be more than ${policy.maxSkew} minor versions behind.`,
        );
      const next = methodOf(choice) === "sibling" ? cloud.sibling({ ...design, pools }, ready) : ready;
      const taint: Taint = { key: SUPERSEDED, value: next.name, effect: "NO_SCHEDULE" };
      pools[pools.indexOf(pool)] =
        next === ready ? ready : ({ ...pool, taints: [...taintsOf(pool), taint] } as Pool);
      if (next === ready) rolled.push(pool);
      else {
        copies.push({ from: pool.name, to: next.name });
        pools.push(next);
        delete choices[pool.name];
        choices[next.name] = choice;
        notes.push(
          `${next.name} is a sibling pool: a copy of ${pool.name} on the new version. ${pool.name} is tainted so that no new pods are scheduled on it. Update node selectors and affinities from ${pool.name} to ${next.name}.`,
        );
      }
      moved.set(next.name, version);
    }
    rest = { ...rest, pools: choices };
    const withSiblings = withCopiedVariables(cloud, { ...design, pools }, copies);
    const next = withVersions(cloud, withSiblings, design.cluster.version, moved);
    add("pools", `Upgrade the nodes to ${shortVersion(version)}`, next, notes, rolled);
    removeSuperseded();
  }

  // Holds are written into the design, where the fleet and later upgrades find them.
  const owned = new Set(live());
  const withHold = (pool: Pool): Pool => {
    const choice = choiceFor(rest, pool);
    if (!owned.has(pool) || (choice.mode !== "hold" && !pool.pinReason)) return pool;
    return choice.mode === "hold"
      ? { ...pool, version: versionOf(design, pool), pinReason: choice.reason }
      : { ...pool, pinReason: undefined };
  };
  design = { ...design, pools: design.pools.map(withHold) };
  removeSuperseded();

  const isAhead = (version: string, of: string) =>
    compareVersions(version, of) > 0 || (patchFor(request, version) === version && isLater(version, of));

  const channel = isAhead(target, design.cluster.version) ? policy.channel?.of(design) : undefined;
  if (channel && policy.channel) {
    rest = { ...rest, channel };
    add("channel", `Turn the ${channel} channel off`, policy.channel.set(design, undefined), [
      `While the ${channel} auto-upgrade channel is on, the control plane cannot be upgraded separately from its ${cloud.poolNoun}s.`,
    ]);
  }

  while (isAhead(target, design.cluster.version)) {
    const now = minorOf(design.cluster.version);
    const limitOf = (pools: Pool[]) =>
      Math.min(...pools.map((pool) => minorOf(versionOf(design, pool)) + policy.maxSkew), minorOf(target));
    const [tolerated, held] = [limitOf(live()), limitOf(live().filter(isHeld))];
    const stride = policy.maySkip?.(design) ? policy.maxSkew : 1;
    const stepsFrom = (minor: number) => Math.ceil((minorOf(target) - minor) / stride);
    // Shorten a jump over several minors if that avoids a pool upgrade or keeps a pinned pool within skew.
    const reach = Math.min(
      now + stride,
      minorOf(target),
      tolerated > now && stepsFrom(tolerated) < stepsFrom(now) ? tolerated : Infinity,
      held > now ? held : Infinity,
    );
    if (reach > tolerated) {
      // Some pools must be upgraded now, so include all that would exceed the skew before the next pool upgrade.
      const nextStop = Math.min(now + policy.maxSkew, minorOf(target));
      const due = () =>
        live().filter(
          (pool) => minorOf(versionOf(design, pool)) + policy.maxSkew < (isHeld(pool) ? reach : nextStop),
        );
      // Nodes cannot run a later patch than their control plane.
      if (due().length > 0 && isAhead(nodeTarget(), design.cluster.version)) moveControlPlane(nodeTarget());
      upgradePools(due());
    }
    moveControlPlane(written(`1.${reach}`));
  }
  upgradePools(live().filter((pool) => !isHeld(pool) && isAhead(nodeTarget(), versionOf(design, pool))));

  if (rest.channel && policy.channel && !live().some(isHeld)) {
    const { channel: again, ...done } = rest;
    rest = done;
    add("channel", channelOnTitle(again), policy.channel.set(design, again));
  } else if (rest.channel)
    moves
      .at(-1)
      ?.notes.push(
        `The ${rest.channel} auto-upgrade channel stays off, because it would also upgrade the ${cloud.poolNoun}s that you are keeping on an older version.`,
      );
  return moves;
}
