import type * as z from "zod";
import { LIMITS } from "./limits";
import { formatPath } from "./path";

/** One reason why input cannot be used. `path` is empty when it concerns the whole input. */
export interface Problem {
  path: string;
  message: string;
  line?: number;
  column?: number;
}

export function describeProblem({ path, message, line, column }: Problem): string {
  const place = [line && `line ${line}${column ? `, column ${column}` : ""}`, path].filter(Boolean);
  return [...place, message].join(": ");
}

const TOO_MANY: Problem = { path: "", message: "There are too many problems to list them all." };

/** Input that cannot be used, with what is wrong with it. */
export class InputError extends Error {
  override name = "InputError";
  readonly problems: Problem[];

  constructor(all: Problem[]) {
    const problems = all.length > LIMITS.problems ? [...all.slice(0, LIMITS.problems), TOO_MANY] : all;
    super(problems.map(describeProblem).join("\n"));
    this.problems = problems;
  }
}

/** Throws an InputError with one problem. An empty path stands for the whole input. */
export function rejectInput(message: string, path = ""): never {
  throw new InputError([{ path, message }]);
}

const NOUNS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

function describeValue(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object" && value !== null) return "an object";
  const text = typeof value === "string" ? JSON.stringify(value) : String(value);
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}

const units = (origin: string) =>
  origin === "string" ? " characters" : origin === "array" ? " entries" : "";

/** Replaces Zod's default messages with ones written for the person who typed the value. */
const errorMessages: z.core.$ZodErrorMap = (issue) => {
  const given = describeValue(issue.input);
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "Required.";
      return `Must be ${NOUNS[issue.expected] ?? issue.expected}, not ${given}.`;
    case "invalid_value":
      return `Must be one of ${issue.values.join(", ")}${issue.input === undefined ? "" : `, not ${given}`}.`;
    case "invalid_union":
      if (Array.isArray(issue.options)) return `Must be one of ${issue.options.join(", ")}.`;
      return issue.input === undefined
        ? "Required."
        : `Must be a literal value or a Terraform reference such as { "ref": "var.name" }, not ${given}.`;
    case "too_small":
      if (issue.minimum === 1 && issue.origin === "string") return "Required.";
      if (issue.minimum === 1 && issue.origin === "array") return "Needs at least one entry.";
      return `Must be at least ${issue.minimum}${units(issue.origin)}.`;
    case "too_big":
      return `Must be at most ${issue.maximum}${units(issue.origin)}.`;
    default:
      return undefined;
  }
};

/** No valid key is this long, and one that is would be repeated in every problem below it. */
const MAX_KEY_LENGTH = 400;

const placeOf = (path: PropertyKey[]) =>
  formatPath(
    path.map((key) =>
      typeof key === "string" && key.length > MAX_KEY_LENGTH ? `${key.slice(0, 60).toWellFormed()}…` : key,
    ),
  );

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => ({
      path: placeOf([...issue.path, key]),
      message: "Unknown field. Check its spelling and letter case.",
    }));
  const message = issue.code === "invalid_key" ? `Invalid key. ${issue.issues[0]?.message}` : issue.message;
  return [{ path: placeOf(issue.path), message }];
}

export type Validated<T> = { ok: true; value: T } | { ok: false; problems: Problem[] };

function isLarge(input: unknown): boolean {
  const values = [input];
  for (const value of values)
    for (const inner of typeof value === "object" && value ? Object.values(value) : [])
      if (values.push(inner) > LIMITS.valuesListed) return true;
  return false;
}

/** Large input stops at the first problem, because each Zod issue takes far more memory than the value behind it. */
export function validate<T>(schema: z.ZodType<T>, input: unknown, abortEarly = isLarge(input)): Validated<T> {
  const context: z.core.ParseContextInternal<z.core.$ZodIssue> = { error: errorMessages, abortEarly };
  try {
    const result = schema.safeParse(input, context);
    return result.success
      ? { ok: true, value: result.data }
      : { ok: false, problems: result.error.issues.flatMap(problemsOf) };
  } catch (error) {
    // Even with abortEarly, Zod collects every bad key and length, and spreading that many issues overflows the stack.
    if (error instanceof RangeError && isLarge(input)) return { ok: false, problems: [TOO_MANY] };
    throw error;
  }
}

/** The valid value, or an InputError that lists the bad fields. */
export function parseOrThrow<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = validate(schema, input);
  if (!result.ok) throw new InputError(result.problems);
  return result.value;
}
