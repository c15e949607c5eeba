/** What the shared Karpenter code needs from a cloud. */
import type { Design } from "../../design/design";
import type { Json } from "../../design/json-value";
import type { KarpenterPool, Requirement } from "../../design/karpenter-pool";
import type { Machine } from "../../engine/model";
import type { Labels } from "../../kubernetes/snapshot/selectors";

export type Spec = Record<string, Json>;

/** One implementation of Karpenter: its own on AWS, EKS Auto Mode, or AKS node auto-provisioning. */
export interface Provider {
  manager: string;
  nodeClass: { group: string; version: string; kind: string };
  /** The catalog's machine types that it can launch. */
  machines: Machine[];
  /** The well-known labels that follow from the machine type. */
  labelsOf(machine: Machine): Labels;
  /** The keys that `labelsOf` decides. A machine type may lack some of these labels, such as a GPU's name. */
  machineKeys: string[];
  /** The well-known keys that the catalog cannot decide. */
  uncheckedKeys: string[];
  /** The keys that name machine types, so that the catalog may lack what they ask for. The most exact come first. */
  namingKeys: { exact: string[]; broad: string[] };
  /** Whether the API server refuses a key in a requirement or a node label. */
  isRestricted(key: string): boolean;
  defaults: { expireAfter: string; terminationGracePeriod?: string };
}

export type PoolOf<D extends Design> = NonNullable<D["karpenterPools"]>[number] & KarpenterPool;

export interface KarpenterCloud<D extends Design> {
  providerOf(pool: PoolOf<D>): Provider;
  /** The node class's `spec` from its fields, before `configuration` is merged in. */
  classSpec(design: D, pool: PoolOf<D>): Spec;
  zoneRequirements(design: D, pool: PoolOf<D>): Requirement[];
  /** The zones that the cluster's network reaches, as the cluster's model names them. It is empty if they are unknown. */
  zones(design: D): string[];
  /** It is false only if the pool certainly cannot launch a node in the zone. */
  mayReach(design: D, pool: PoolOf<D>, zone: string): boolean;
  /** Whether the pool's node class may select capacity reservations. */
  mayReserve(design: D, pool: PoolOf<D>): boolean;
  /** The label whose value is such a zone. */
  zoneKey(zone: string): string;
  /** It is undefined if the design does not tell, as for an existing node class. */
  os(design: D, pool: PoolOf<D>): "linux" | "windows" | undefined;
  /** On demand, in US dollars per hour. */
  hourly(machine: string, region: string): number | undefined;
}
