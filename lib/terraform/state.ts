import * as z from "zod";
import type { Design } from "../design/design";
import type { Json } from "../design/json-value";
import { DOCUMENT_FILES, type YamlDocument } from "./documents";
import type { Source } from "./resources";

/**
 * A value that Slipway does not know. In a plan, `unknown` is known after apply. `cloud` is one
 * that the cloud has already chosen, and `of` is the expression that reads it, which serves as its identity.
 * `external` is the same for a value of the user's own Terraform. `sensitive` and `withheld` stand for a secret and
 * for free-form text that were removed from Terraform's own plan. Their `of` is a serial number, which equal values share.
 */
export type Opaque = { $: "unknown" } | { $: "cloud" | "external" | "sensitive" | "withheld"; of: string };

export type Value = string | number | boolean | Opaque | Value[] | Values | StateMap;

export interface StateMap {
  $: "map";
  entries: Record<string, Value>;
}

/**
 * A resource's or a block's values, shaped as in Terraform's state: a nested block is a list. It is sparse.
 * A missing name is unset or, where the provider computes it, whatever the cloud chose.
 */
export interface Values {
  $?: never;
  [name: string]: Value | undefined;
}

export interface StoredResource {
  address: string;
  type: string;
  name: string;
  source: Source;
  values: Values;
}

/** What the cloud is believed to have after an apply. */
export interface State {
  provider: { source: string; version: string };
  resources: StoredResource[];
  /** What kubectl and Helm applied. It is left out if there is nothing. */
  documents?: YamlDocument[];
  /**
   * The resources differ from what applying the baseline's design would leave, as after an apply that failed
   * halfway.
   */
  apart?: boolean;
  /** The resources were imported, and no bundle has been applied to them yet. */
  found?: boolean;
  /** The addresses that the next apply imports. */
  unimported?: string[];
  /** The resources may still have their addresses from before the import, so the next bundle keeps its moved blocks. */
  unmoved?: boolean;
}

/** A change of the baseline that no reviewer saw, such as an import or accepted drift. */
export interface BaselineRecord {
  title: string;
  by?: string;
  at?: string;
}

export interface Baseline {
  design: Design;
  state: State;
  /**
   * The records since the last approved bundle, and the baseline that this bundle would have left. For an
   * imported cluster that has had no bundle, `approved` is the import, or is left out if that is the baseline.
   */
  unreviewed?: { records: BaselineRecord[]; approved?: Baseline };
}

/** The baseline's design, if its cluster exists. It does not once retired, nor after some failed applies. */
export const runningDesign = (baseline: Baseline | null | undefined) =>
  baseline?.design.adopted?.plan?.clusterElsewhere ||
  baseline?.state.resources.some(({ source }) => source.main && source.part === "cluster")
    ? baseline.design
    : undefined;

const valueSchema: z.ZodType<Value> = z.lazy(() =>
  z.union([
    z.string(),
    z.number(),
    z.boolean(),
    z.array(valueSchema),
    z.strictObject({ $: z.enum(["cloud", "external", "sensitive", "withheld"]), of: z.string() }),
    z.strictObject({ $: z.literal("map"), entries: z.record(z.string(), valueSchema) }),
    valuesSchema,
  ]),
);

const valuesSchema: z.ZodType<Values> = z.record(z.string().regex(/^\w+$/), valueSchema);

const path = z
  .array(z.union([z.string(), z.int()]))
  .readonly()
  .optional();

export const chartSchema = z.object({
  url: z.string(),
  crdUrl: z.string().optional(),
  version: z.string(),
  namespace: z.string(),
});

const documentSchema = z.object({
  address: z.string(),
  file: z.enum(DOCUMENT_FILES),
  pools: z.array(z.string()),
  chart: chartSchema.optional(),
  value: z.record(z.string(), z.custom<Json>()),
});

export const stateSchema = z.object({
  provider: z.object({ source: z.string(), version: z.string() }),
  apart: z.boolean().optional(),
  found: z.boolean().optional(),
  unimported: z.array(z.string()).optional(),
  unmoved: z.boolean().optional(),
  resources: z.array(
    z.object({
      address: z.string(),
      type: z.string(),
      name: z.string(),
      source: z.object({
        part: z.enum(["cluster", "network", "pool"]),
        pool: z.string().optional(),
        main: z.boolean().optional(),
        inner: z.object({ pool: z.string(), block: z.string() }).optional(),
        pools: z.array(z.string()).optional(),
        inline: z
          .array(
            z.object({
              pool: z.string(),
              before: path,
              after: path,
              arguments: z.record(z.string(), z.string()).optional(),
            }),
          )
          .optional(),
      }),
      values: valuesSchema,
    }),
  ),
  documents: z.array(documentSchema).optional(),
}) satisfies z.ZodType<State>;

/** Looks up the stored values of the resource at an address. */
export type Prior = (address: string) => Values | undefined;

export function priorOf(stored: StoredResource[] = []): Prior {
  const byAddress = new Map<string, Values>();
  for (const { address, values } of stored) byAddress.set(address, values);
  return (address) => byAddress.get(address);
}
