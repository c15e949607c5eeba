import * as z from "zod";
import { hashOf } from "../../design/hash";
import { isDocumentFile } from "../../terraform/documents";
import { stateSchema } from "../../terraform/state";

export const MANIFEST_FILE = "slipway.manifest.json";
export const DESIGN_FILE = "slipway.json";
/** Terraform for another root. Its extension keeps the bundle's own root from loading it. */
export const OLD_ROOT_FILE = "old-root.tf.txt";
export const MANIFEST_VERSION = 1;

/** File names cannot contain a path, so that a manifest can never refer to a file outside its folder. */
const fileName = z.string().regex(/^\w[\w.-]*$/, "Must be the name of a file in this folder.");

export const manifestSchema = z.object({
  formatVersion: z
    .int()
    .min(1)
    .max(
      MANIFEST_VERSION,
      `A newer Slipway release exported these files. This release reads only format ${MANIFEST_VERSION}, so upgrade Slipway.`,
    ),
  /** The ID of the change, if a server exported the bundle. */
  change: z.string().optional(),
  /** The review status of that change. */
  review: z.string().optional(),
  files: z.record(fileName, z.string()),
  /** Kept here as well as in slipway.json, which people edit to make the next change. */
  design: z.unknown(),
  state: stateSchema,
  /** Set by `slipway applied`. */
  applied: z.boolean().optional(),
  /** What Terraform's state holds if this bundle is not applied. `slipway applied` removes it. */
  unconfirmed: z
    .object({
      /** No export of this cluster is known to have been applied. */
      mayNotExist: z.boolean().optional(),
      /** What the bundle was planned against. Only the command line keeps it. */
      before: z.object({ design: z.unknown(), state: stateSchema }).optional(),
      /** What else the state may hold, after earlier exports or until this one destroys it. */
      resources: stateSchema.shape.resources,
      documents: stateSchema.shape.documents,
    })
    .optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** Whether Terraform, Helm or kubectl applies this file. */
export const isApplied = (name: string) => name.endsWith(".tf") || isDocumentFile(name);

/** Whether an approval covers this file. */
export const isInDigest = (name: string) => isApplied(name) || name === OLD_ROOT_FILE || name === DESIGN_FILE;

/** Combines the hashes of the files that an approval covers. */
export function digestOf(hashes: Record<string, string>): string {
  const names = Object.keys(hashes).filter(isInDigest).sort();
  return hashOf(names.map((name) => `${hashes[name]} ${name}\n`).join(""));
}

/** File contents by file name. */
export type Files = Record<string, string>;
