import * as z from "zod";
import type { Json } from "./json-value";
import { freeText, word } from "./scalars";

/**
 * An imported value that differs from what the design's fields write. The bundle writes `real` for as long as the
 * fields still produce `designed`. A missing property means that the argument or block is not written.
 */
export interface KeptValue {
  real?: Json;
  designed?: Json;
}

const json: z.ZodType<Json> = z.lazy(() =>
  z.union([z.null(), z.boolean(), z.number(), freeText(100_000), z.array(json), z.record(freeText(), json)]),
);

/** A custom schema, so that JSON Schema shows "any value" instead of the recursive definition. */
const anyJson = z.custom<Json>((input) => json.safeParse(input).success, "Must be plain JSON.");

const address = z.string().regex(/^\w+\.[\w-]+$/, "Must be a Terraform resource address.");

/** Imported values, by resource address and then by argument key. */
export const keptSchema = z
  .record(
    address,
    z.record(word(500), z.strictObject({ real: anyJson.optional(), designed: anyJson.optional() })),
  )
  .optional();

export const [MAX_NOTES, NOTE_LENGTH] = [50_000, 1000];

const noteSchema = z.strictObject({
  /** Such as `Cluster` or a pool's name. */
  owner: freeText(NOTE_LENGTH),
  subject: freeText(NOTE_LENGTH),
  text: freeText(NOTE_LENGTH),
  /** The path of a field that holds only a placeholder, because the files did not give its real value. */
  field: freeText(NOTE_LENGTH).optional(),
  /** The path of a field that the import chose a value for, and that the user may set otherwise before adopting. */
  choice: freeText(NOTE_LENGTH).optional(),
  /** Whether `field` or `choice` is relative to the pool that `owner` names. */
  ofPool: z.boolean().optional(),
  /** The placeholder. Once the field holds another value, the note no longer applies. */
  value: anyJson.optional(),
});

export type ImportNote = z.infer<typeof noteSchema>;

const notes = {
  assumed: z.array(noteSchema).max(MAX_NOTES).optional(),
  leftOut: z.array(noteSchema).max(MAX_NOTES).optional(),
};

/** The import notes of a new cluster that was drafted from a file, such as an eksctl configuration. */
export const draftedSchema = z.strictObject(notes).optional();

/** The Terraform variables that replace values which an import did not store, by name. */
export const variablesSchema = z
  .record(
    z.string().regex(/^[A-Za-z_]\w*$/, "Must be a valid Terraform variable name."),
    z.strictObject({
      type: z.enum(["string", "number", "bool", "list(string)", "list(number)", "map(string)"]),
      description: freeText(NOTE_LENGTH),
    }),
  )
  .optional();

export const adoptedSchema = z
  .strictObject({
    /** How Terraform adopts the cluster: with import blocks, or by keeping the state that already manages it. */
    by: z.enum(["import", "state"]),
    /** Maps each address in the bundle to the resource's address in the old state. */
    from: z.record(address, word(2000)).default({}),
    /** The launch templates that were taken over, by their address in the bundle, with the version that each group ran. */
    templates: z.record(address, z.strictObject({ id: word(200), version: word(20) })).optional(),
    /** A hash of each pool's use of a launch template that was not taken over, but whose volumes its fields hold. */
    copiedTemplates: z.array(word(100)).optional(),
    /** The old state's other resources. If this is missing, Slipway assumes that there can be any. */
    others: z
      .strictObject({
        /** How many resources the bundle does not take over. */
        count: z.int().min(0),
        /** The other `count` or `for_each` instances of the root's blocks that hold the cluster. */
        siblings: z.array(word(2000)),
        /** How many of those resources are in the same module as the cluster, by type. */
        inside: z.record(word(200), z.int().min(1)),
      })
      .optional(),
    /** The addresses in that state that are tainted or have a deposed object. */
    taintedOrDeposed: z.array(word(2000)).optional(),
    /** The common controllers that the same state installs with Helm. An upgrade's checklist names them. */
    controllers: z.array(z.strictObject({ name: word(100), version: word(100).optional() })).optional(),
    /** A hash of each part of the design as it was imported, to detect later edits of the file. */
    hashes: z.record(freeText(), word(100)).optional(),
    /** Resources that the cluster runs without. The bundle omits each one for as long as it has this hash. */
    outside: z.record(address, word(100)).default({}),
    /** The cluster's pools that the design lacks. Left out unless the files prove that it has no others. */
    otherPools: z.array(freeText()).optional(),
    /** The arguments that the files did not describe, by address. An empty list means the whole resource. */
    undescribed: z.record(address, z.array(word(500))).optional(),
    /** A hash of each argument that only a configuration file gave, by address. The cloud may have another value. */
    unconfirmed: z.record(address, z.record(word(500), word(100))).optional(),
    /** A sentence for each kind of node that the files mention, and that the design does not describe. */
    unseenNodes: z.array(freeText(NOTE_LENGTH)).optional(),
    /** The import was a drift check, so values that the baseline already holds were not turned into variables. */
    comparedWithBaseline: z.boolean().optional(),
    /** The design was read from the team's own Terraform plan. It is read-only, and no bundle is made of it. */
    plan: z
      .strictObject({
        /** A sentence for each kind of node that the plan does not describe. */
        unseenNodes: z.array(z.string()),
        /** The NAT gateways that the plan has for this cluster. */
        natGateways: z.int().min(0),
        /** The plan has only pools, whose cluster is in another root. */
        clusterElsewhere: z.boolean().optional(),
      })
      .optional(),
    ...notes,
  })
  .optional();

export type Adopted = NonNullable<z.infer<typeof adoptedSchema>>;
