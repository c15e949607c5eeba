import * as z from "zod";
import {
  adoptedSchema,
  draftedSchema,
  keptSchema,
  variablesSchema,
  type Adopted,
  type Kept,
} from "./adoption";
import type { Arguments } from "./arguments";
import { fieldKit, type Scope } from "./fields";
import { LIMITS } from "./limits";
import { word } from "./scalars";
import { waiverList, type Waiver } from "./waivers";

export const FORMAT_VERSION = 1;

export interface Pool {
  name: string;
  /** Overrides the cluster's default node version. */
  version?: string | undefined;
  /** Why it is held at that version. */
  pinReason?: string | undefined;
  arguments: Arguments;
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
  backend: { type: string; scoped?: true | undefined };
  waivers: Waiver[];
  /** There when the cluster was imported. */
  adopted?: Adopted | undefined;
  drafted?: z.infer<typeof draftedSchema>;
  variables?: z.infer<typeof variablesSchema>;
  kept?: Record<string, Record<string, Kept>> | undefined;
}

/** The version that a pool is meant to run: its override, else the default, else the control plane's. */
export function versionOf(design: Design, pool: Pick<Pool, "version">): string {
  return pool.version ?? design.cluster.nodeVersion ?? design.cluster.version;
}

export function envelope<const C extends string>(cloud: C) {
  const field = fieldKit<Scope>();
  return {
    formatVersion: z.literal(FORMAT_VERSION),
    cloud: z.literal(cloud),
    name: field.text(word(100), {
      label: "Name",
      help: "The cluster's name in the cloud. What the bundle creates for it is named after it.",
      group: "Basics",
      starter: true,
      sets: ["name"],
    }),
    description: field.paragraph(2000, {
      label: "Notes",
      help: "Shown in Slipway and in the bundle's README. The cloud does not see it.",
    }),
    retired: z.boolean().default(false),
    waivers: waiverList,
    adopted: adoptedSchema,
    drafted: draftedSchema,
    variables: variablesSchema,
    kept: keptSchema,
  };
}

export function poolList<P extends Pool>(pool: z.ZodType<P>) {
  const uniqueNames = (pools: P[], context: z.RefinementCtx) => {
    const seen = new Set<string>();
    for (const [i, { name }] of pools.entries()) {
      if (seen.has(name))
        context.addIssue({
          code: "custom",
          path: [i, "name"],
          message: `Another pool is already named ${JSON.stringify(name)}.`,
        });
      seen.add(name);
    }
  };
  // Counted before any pool is read, so that an over-size design is refused quickly.
  const counted = (input: unknown, context: z.RefinementCtx) => {
    if (Array.isArray(input) && input.length > LIMITS.pools)
      context.addIssue({
        code: "custom",
        message: `A design holds at most ${LIMITS.pools} pools; this one has ${input.length}.`,
      });
    return input;
  };
  return z.preprocess(counted, z.array(pool).superRefine(uniqueNames)).default([]);
}
