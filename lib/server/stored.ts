/** Converts designs, baselines and reviews to and from the text columns that store them. */
import { gunzipSync, gzipSync } from "node:zlib";
import { ApiError } from "../api/errors";
import { parseDesign, type LoadedDesign } from "../clouds/load-design";
import type { Design } from "../design/design";
import { writeJson } from "../design/json-value";
import { LIMITS } from "../design/limits";
import type { Path } from "../design/path";
import { stateSchema, type Baseline } from "../terraform/state";
import type { FrozenReview } from "../workflows/approval/frozen";
import type { BulkEdit } from "../workflows/bulk-edit/edit";
import { upgradeRequest } from "../workflows/upgrade/request";

const PACK_FROM_CHARACTERS = 256 * 1024;
const PACKED = "gzip:";

/**
 * JSON for a column that is only ever read whole. The bundle of 1,000 pools is 10 MB, and the embedded database could
 * answer nobody else while it compressed that itself.
 */
export const packText = (json: string) =>
  json.length < PACK_FROM_CHARACTERS ? json : PACKED + gzipSync(json).toString("base64");

export const unpackText = (text: string) =>
  text.startsWith(PACKED) ? gunzipSync(Buffer.from(text.slice(PACKED.length), "base64")).toString() : text;

export const packJson = (value: unknown) => packText(JSON.stringify(value));
export const unpackJson = (text: string): unknown => JSON.parse(unpackText(text));

/** Release 0.1.0 stored a change's `changedPaths` as `moved`. */
export function readFrozenReview(text: string): FrozenReview {
  const review = unpackJson(text) as FrozenReview;
  for (const plan of [review.plan, review.unreviewed?.ifWrong.plan])
    for (const change of plan ? [...plan.changes, ...plan.pools] : [])
      change.changedPaths ??= (change as { moved?: Path[] }).moved ?? [];
  return review;
}

/** Reads through the schema, so that a design of an earlier release gains the newer defaults. */
export async function readStoredDesign(text: string): Promise<LoadedDesign> {
  try {
    return await parseDesign(JSON.parse(text));
  } catch (cause) {
    // A stored design that does not parse is a server error, and must not be reported as bad input.
    throw new Error("A stored design cannot be read.", { cause });
  }
}

export async function readBaseline(revision: { design: string; state: string }): Promise<Baseline> {
  const { design } = await readStoredDesign(revision.design);
  return { design, state: stateSchema.parse(JSON.parse(revision.state)) };
}

/** Reads a baseline stored as one JSON value: a change's `basis`, or a bundle's manifest. */
export async function readBasis(text: string): Promise<Baseline> {
  const { design, state } = unpackJson(text) as Baseline;
  return readBaseline({ design: JSON.stringify(design), state: JSON.stringify(state) });
}

export const requestOf = ({ request }: { request: string }) => upgradeRequest.parse(JSON.parse(request));

export const editOf = ({ edit }: { edit: string | null }) => JSON.parse(edit ?? "null") as BulkEdit | null;

export const today = () => new Date().toISOString().slice(0, 10);

/** The limit applies to the design as a formatted file, so that every downloaded design can be uploaded again. */
export function storeDesign(design: Design): string {
  if (Buffer.byteLength(writeJson(design)) > LIMITS.designBytes)
    throw new ApiError(
      "too_large",
      `The design file would be larger than the limit of ${LIMITS.designBytes / 1024 / 1024} MB.`,
    );
  return JSON.stringify(design);
}
