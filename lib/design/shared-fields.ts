import * as z from "zod";
import { adoptedSchema, draftedSchema, keptSchema, variablesSchema } from "./adoption";
import { FORMAT_VERSION } from "./design";
import { fieldBuilders, type Scope } from "./fields";
import { LIMITS } from "./limits";
import { word } from "./scalars";
import { templateLink } from "./template-link";
import { waiverList } from "./waivers";

export function sharedFields<const C extends string>(cloud: C) {
  const field = fieldBuilders<Scope>();
  return {
    formatVersion: z.literal(FORMAT_VERSION),
    cloud: z.literal(cloud),
    name: field.text(word(100), {
      label: "Name",
      help: "The cluster's name in the cloud. Related resources that Slipway creates are named after the cluster.",
      group: "Basics",
      starter: true,
      sets: ["name"],
    }),
    description: field.paragraph(2000, {
      label: "Notes",
      help: "Shown in Slipway and in the exported README. Notes are not sent to the cloud.",
    }),
    retired: z.boolean().default(false),
    waivers: waiverList,
    template: templateLink,
    adopted: adoptedSchema,
    drafted: draftedSchema,
    variables: variablesSchema,
    kept: keptSchema,
  };
}

/** Where Terraform keeps its state: in a local file, or in the cloud's own backend. */
export function backendType<T extends string>(type: T, label: string) {
  const labels = {
    none: ["Local file", "Suitable only if one person runs Terraform."],
    [type]: [label, "Shared by the team, and locked during an apply."],
  } as Record<T | "none", [string, string]>;
  return fieldBuilders().choice<T | "none">("none", labels, {
    label: "Terraform state backend",
    group: "State",
  });
}

export function poolList<P extends { name: string }>(pool: z.ZodType<P>) {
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
  // The pools are counted before they are parsed, so that an oversized design is rejected quickly.
  const counted = (input: unknown, context: z.RefinementCtx) => {
    if (Array.isArray(input) && input.length > LIMITS.pools)
      context.addIssue({
        code: "custom",
        message: `A design can have at most ${LIMITS.pools} node pools, but this design has ${input.length}.`,
      });
    return input;
  };
  return z.preprocess(counted, z.array(pool).superRefine(uniqueNames)).default([]);
}
