import * as z from "zod";
import { draftedSchema, variablesSchema, type Adopted, type KeptValue } from "./adoption";
import type { Arguments } from "./arguments";
import type { KarpenterPool } from "./karpenter-pool";
import type { TemplateLink } from "./template-link";
import type { Waiver } from "./waivers";

export const FORMAT_VERSION = 1;

export interface Pool {
  name: string;
  /** `expected` is the usual node count of an autoscaled pool, across all its zones. */
  size: { mode: string; expected?: number | undefined };
  /** Overrides the cluster's default node version. */
  version?: string | undefined;
  /** Why the pool is pinned to that version. */
  pinReason?: string | undefined;
  arguments: Arguments;
  /** On a cloud whose pools have a launch template. */
  launchTemplate?: { arguments?: Arguments | undefined };
  template?: TemplateLink | undefined;
}

/** What the designs of all clouds share. Each cloud's schema adds its own fields. */
export interface Design {
  formatVersion: typeof FORMAT_VERSION;
  cloud: string;
  name: string;
  description: string;
  /** A retired design has no resources, so its plan destroys everything. */
  retired: boolean;
  cluster: {
    region: string;
    version: string;
    nodeVersion?: string | undefined;
    deletionProtection: boolean;
    arguments: Arguments;
  };
  network: object;
  pools: Pool[];
  /** Left out while there are none. */
  karpenterPools?: KarpenterPool[] | undefined;
  backend: { type: string; scoped?: true | undefined };
  waivers: Waiver[];
  template?: TemplateLink | undefined;
  /** Present if the cluster was imported. */
  adopted?: Adopted | undefined;
  drafted?: z.infer<typeof draftedSchema>;
  variables?: z.infer<typeof variablesSchema>;
  kept?: Record<string, Record<string, KeptValue>> | undefined;
}

/** The version that a pool is meant to run: its override, else the default, else the control plane's. */
export function versionOf(design: Design, pool: Pick<Pool, "version">): string {
  return pool.version ?? design.cluster.nodeVersion ?? design.cluster.version;
}
