import type { Design } from "../../design/design";
import type { LiveFacts } from "../live/facts";

export type VersionStep = Extract<StepKind, "control-plane" | "pools">;

/** One cloud's rules for moving between Kubernetes versions. */
export interface UpgradePolicy<D extends Design = Design> {
  /** How many minors nodes may trail the control plane by. */
  maxSkew: number;
  /** How to upgrade a pool whose version Terraform does not set, on a cloud that never does so itself. */
  unversionedRemedy?: string;
  /** A version as this cloud's designs write it. */
  designVersion(version: string): string;
  /** Says why to give an exact patch for each minor, where a minor alone has a drawback. */
  patchHelp?: string;
  /** How the operator checks that the cloud offers this version. */
  offerCheck?(design: D, kind: VersionStep, version: string): Partial<Advice>;
  /** What else the operator has to do around a step that moves to this version. Only a snapshot gives `otherNodes`. */
  advice(
    design: D,
    kind: VersionStep,
    version: string,
    otherNodes?: LiveFacts["otherNodes"],
  ): Partial<Advice>;
  /** Whether the design has extended support, for a cloud that can charge for it even when it does not. */
  hasExtendedSupport?(design: D): boolean;
  /** Whether the control plane can skip minor versions. */
  maySkip?(design: D): boolean;
  /** Says how the cloud moves versions itself, when it does. */
  automatic(design: D): string | undefined;
  /** Whether the cloud upgrades nodes by itself after the control plane: this pool's, or else those in no pool. */
  upgradesNodesLater?(design: D, pool?: D["pools"][number]): boolean;
  /** Why Terraform cannot move the control plane, when it cannot. */
  obstacle?(design: D): string | undefined;
  /** The version argument is only a minimum, so the provider plans no change when the cloud upgrades past it. */
  floor?: boolean;
  /** Reads and sets a release channel in which the control plane cannot be upgraded ahead of its pools. */
  channel?: { of(design: D): string | undefined; set(design: D, channel: string | undefined): D };
  /**
   * Makes the edits that belong to a control plane upgrade, such as add-on versions. The design already has its
   * new version. `addons` has the versions that `pickAddons` picked for it, by name.
   */
  withControlPlane?(design: D, addons?: Record<string, string>): Prepared<D>;
  /** A controller that bundles install, and that must support a Kubernetes version before the control plane has it. */
  controller?: {
    name: string;
    /** It is undefined if this design's bundle does not install the controller. */
    version(design: D): string | undefined;
    /** The step that it needs before the control plane moves to `next`, if any. It lasts as far toward `target` as it can. */
    prepare(design: D, next: string, target: string): (Prepared<D> & { title: string }) | undefined;
  };
  /** The add-on versions to move to with the control plane, by name, from those that the cloud offers. */
  pickAddons?(design: D, choice: AddonChoice): Record<string, string>;
  /** The version that Terraform gives kube-proxy. Only a cloud that leaves its upgrade to the user has this. */
  proxyVersion?(design: D): string | undefined;
  /** The command that prints kube-proxy's mode, on a cloud that lets the user choose it. */
  proxyModeCommand?(design: D): string;
  /** What a pool needs in order to run a version. */
  prepare?(pool: D["pools"][number], version: string): Prepared<D["pools"][number]>;
  /** Why a pool cannot be swapped for a sibling. */
  siblingObstacle?(design: D, pool: D["pools"][number]): string | undefined;
  /** The kubectl selector of a pool's nodes, as a shell word. */
  selector(pool: D["pools"][number]): string;
  controlPlaneMinutes(design: D): number;
  /** How the nodes of a pool are replaced, when it has this many. */
  batching(design: D, pool: D["pools"][number], nodes: number): Batching;
  /** The most nodes that a rolling replacement adds to a pool, when it has this many. */
  surge(design: D, pool: D["pools"][number], nodes: number): number;
  /** Whether an update of the cluster resource itself can replace nodes. */
  clusterRollsNodes: boolean;
  /** Whether pools are upgraded one after another. */
  sequential: boolean;
  undo: Record<VersionStep, { possible: boolean; text: string }>;
}

export interface AddonChoice {
  minor: string;
  offered: NonNullable<LiveFacts["addons"]>;
  /** The versions that earlier steps move to. */
  moved: Record<string, string>;
  /** The versions that the request already has for this minor. They stay while the cloud offers them. */
  chosen: Record<string, string>;
}

interface Prepared<T> extends Pick<Advice, "settledBy"> {
  value: T;
  notes: string[];
}

/** The batches in which a cloud replaces the nodes of one pool. */
interface Batching {
  /** How many nodes it replaces in one batch. */
  batchSize: number;
  /** The longest that it waits for a batch's pods to leave. */
  drainMinutes: number;
  batchSoakMinutes?: number;
  /** After the last batch. */
  poolSoakMinutes?: number;
}

export type StepKind = "channel" | "controller" | "control-plane" | "pools" | "removal";

export interface Advice {
  notes: string[];
  /** To be run before the apply. */
  commands: string[];
  /** To be run after the apply, and before the next step. */
  afterwards?: string[];
  /** By the id of a readiness rule, the notes and commands that are needless once its line passes. */
  settledBy?: Record<string, string[]>;
}
