import type * as z from "zod";
import type { Design } from "../design/design";
import type { Field } from "../design/fields";
import type { ClusterIdentity, StateLocation } from "../design/identity";
import type { KarpenterPool } from "../design/karpenter-pool";
import type { Release } from "../kubernetes/releases";
import type { UnsentEdits } from "../terraform/plan/unsent";
import type { ProviderModel } from "../terraform/provider-model";
import type { Module } from "../terraform/resources";
import type { Prior } from "../terraform/state";
import type { Adoption } from "./adoption/policy";
import type { AddressRange } from "./estimate/address-range";
import type { Estimator, NodeEstimate } from "./estimate/estimator";
import type { ClusterModel, Machine } from "./model";

/** The format of a cloud's designs. */
export interface DesignFormat<D extends Design = Design> {
  id: string;
  /** `GKE`. */
  label: string;
  /** The cloud's own word: `node pool`, `node group`. */
  poolNoun: string;
  schema: z.ZodType<D>;
  poolSchema: z.ZodType<D["pools"][number]>;
  /** Paths from the design's root. Those under `network` belong to the network; all others to the cluster. */
  fields: Field[];
  /** Paths from a pool. */
  poolFields: Field[];
  /** Left out on a cloud that has no Karpenter pools. */
  karpenter?: KarpenterFormat<D>;
  /** A pool like this one, under a free and valid name, to run beside it. */
  sibling(design: D, pool: D["pools"][number]): D["pools"][number];
}

export interface KarpenterFormat<D extends Design = Design> {
  poolSchema: z.ZodType<KarpenterPool>;
  /** Paths from a Karpenter pool. */
  poolFields: Field[];
  presets: KarpenterPreset<D>[];
  /** What runs this design's Karpenter pools, such as `Karpenter` or `Auto Mode`. It is undefined if nothing does. */
  manager(design: D): string | undefined;
  /**
   * The well-known labels that the pool's nodes of a machine type get, apart from zone, capacity type and host name. The
   * pool's own labels are not included.
   */
  labelsOf(design: D, pool: KarpenterPool, machine: Machine): Record<string, string>;
  /** Whether a well-known label depends on something that the catalog lacks, so that `labelsOf` leaves it out. */
  isUnchecked(pool: KarpenterPool, key: string): boolean;
  /** The on-demand price by which machine types are compared, in US dollars per hour. */
  hourly(machine: string, region: string): number | undefined;
  /** One of the pool's nodes. `machine` is a name, which the catalog may lack. */
  node(design: D, pool: KarpenterPool, machine: string, spot: boolean): NodeEstimate;
}

export interface KarpenterPreset<D extends Design = Design> {
  id: "general" | "spot" | "arm" | "gpu";
  title: string;
  summary: string;
  /** Its name is a suggestion, which the caller makes unique. */
  pool(design: D): KarpenterPool;
}

/** Describes the cluster that a design stands for, in terms that all clouds share. */
export interface Modeler<D extends Design = Design> {
  clusterModel(design: D): ClusterModel;
  ranges(design: D): AddressRange[];
  /**
   * A key that is equal for designs on the same network. It is undefined if no other cluster can be on that
   * network.
   */
  networkOf(design: D): string | undefined;
  identity(design: D): ClusterIdentity;
  /** Where the backend stores Terraform's state. It is undefined for local state, or an incomplete backend. */
  stateLocation(design: D): StateLocation | undefined;
}

/** What the cloud offers, and at what price. */
export interface Catalog<D extends Design = Design> {
  machines: Machine[];
  /** Newest first. */
  releases: Release[];
  estimator: Estimator<D>;
}

/** Turns a design into Terraform resources, and knows how the provider plans them. */
export interface Compiler<D extends Design = Design> {
  /** `prior` reads the baseline's values at an address, for arguments that must be set explicitly to be reset. */
  compile(design: D, prior: Prior): Module;
  providerModel: ProviderModel;
  unsentEdits: UnsentEdits;
  adoption: Adoption<D>;
}
