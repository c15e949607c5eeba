import type * as z from "zod";
import { inDesign } from "../../api/design";
import { ApiError } from "../../api/errors";
import { parseDesign } from "../../clouds/load-design";
import type { Design } from "../../design/design";
import { LIMITS } from "../../design/limits";
import { valueAt } from "../../design/path";
import { InputError, parseOrThrow, validate } from "../../design/problems";
import { readJson } from "../../design/read-json";

function checkSize(bytes: number, maxBytes: number): void {
  if (bytes > maxBytes)
    throw new ApiError("too_large", `The request is larger than the limit of ${maxBytes / 1024 / 1024} MB.`);
}

/** Checks the size while it reads, since a chunked body has no Content-Length. */
export async function readBytes(
  request: Request,
  maxBytes: number = LIMITS.designBytes,
): Promise<Uint8Array> {
  checkSize(Number(request.headers.get("content-length")), maxBytes);
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    checkSize((size += read.value.length), maxBytes);
    chunks.push(read.value);
  }
  return Buffer.concat(chunks);
}

/** Reads a JSON body. Problems in its `design` are reported together with those in its other fields. */
export async function readBody<T>(
  bytes: Uint8Array,
  schema: z.ZodType<T>,
  maxBytes: number = LIMITS.designBytes,
): Promise<T> {
  const json = readJson(bytes, maxBytes);
  const body = validate(schema, json);
  const problems = body.ok ? [] : body.problems;
  const given = valueAt(json, ["design"]);
  let design: Design | undefined;
  try {
    if (given !== undefined && !problems.some(({ path }) => path === "design"))
      ({ design } = await parseDesign(given));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError([...problems, ...error.problems.map(inDesign)]);
  }
  if (!body.ok) throw new InputError(problems);
  return design ? { ...body.value, design } : body.value;
}

/** An empty parameter, as a blank search box sends, counts as left out. */
export function readQuery<T>(request: Request, schema: z.ZodType<T>): T {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  const repeated = given.find(([name], i) => given.findIndex(([other]) => other === name) < i);
  if (repeated)
    throw new InputError([
      { path: repeated[0], message: "This parameter appears twice. Remove one of the two." },
    ]);
  return parseOrThrow(schema, Object.fromEntries(given));
}
