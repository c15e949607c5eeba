/** Checks arguments against a cloud's tables of what its API accepts, where the provider's schema accepts anything. */
import { asList } from "../../design/collections";
import type { PlannedArguments } from "./planned-arguments";
import type { Hit, Severity } from "./rule";

/** `expected` completes the sentence "It must be …". */
export type ValueForm = [expected: string, fits: (value: string) => boolean];

export const like = (expected: string, pattern: RegExp): ValueForm => [
  expected,
  (value) => pattern.test(value),
];

export type FormRow = [key: string, form: ValueForm, source?: string, severity?: Severity];

/** A hit for each value, or item of a list, that does not have its form. Providers send neither 0 nor "". */
export function* formHits(
  { now, at }: PlannedArguments,
  rows: FormRow[],
  message: (key: string, value: string, expected: string) => string,
): Iterable<Hit> {
  for (const [key, [expected, fits], source, severity] of rows)
    for (const value of asList(now(key)))
      if (value && (typeof value === "string" || typeof value === "number") && !fits(String(value)))
        yield { path: at(key), source, severity, message: message(key, String(value), expected) };
}

/** While the argument is set and not off, `problem` completes a sentence that starts with its key, if anything is wrong. */
export type CombinationRow<Scope> = [
  key: string,
  severity: Severity,
  source: string,
  problem: (scope: Scope) => string | false | undefined,
];

export function* combinationHits<Scope>(
  planned: PlannedArguments,
  rows: CombinationRow<Scope>[],
  scope: Scope,
) {
  const { keys } = planned;
  for (const [key, severity, source, problem] of rows) {
    const text = keys.includes(key) && planned.configured(key) && problem(scope);
    if (text) yield { path: planned.at(key), severity, source, message: `${key} ${text}` };
  }
}
