/** What the request thread and a worker thread send each other. */
import type { Tasks } from "./tasks";

export type Offload = <Name extends keyof Tasks>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
) => Promise<Awaited<ReturnType<Tasks[Name]>>>;

export interface Statement {
  text: string;
  values?: unknown[];
}

/** Every value is still PostgreSQL's text. */
export interface RawResult {
  fields: { name: string; dataTypeID: number }[];
  rows: (string | null)[][];
  rowCount: number | null;
}

export interface Query extends Statement {
  id: number;
  /** For a statement of a transaction: which one, and how long it may wait for the next before it is paused. */
  transaction?: { id: number; patienceMs: number };
}

/** A copy of an error keeps no fields but its message and stack, and the callers of both threads read its `code`. */
export type Outcome<T> = { value: T } | { error: object };

export const outcomeOf = <T>(work: Promise<T>): Promise<Outcome<T>> =>
  work.then(
    (value) => ({ value }),
    (thrown: unknown) => {
      const { name, message, stack, ...rest } = Object(thrown) as Error;
      const plain = Object.entries(rest).filter(([, value]) => typeof value === "string");
      return { error: { ...Object.fromEntries(plain), name, message, stack } };
    },
  );

export function valueOf<T>(outcome: Outcome<T>): T {
  if ("error" in outcome) throw Object.assign(new Error(), outcome.error);
  return outcome.value;
}

export type ToWorker = { task: keyof Tasks; args: unknown[] } | ({ id: number } & Outcome<RawResult>);
export type FromWorker = Query | Outcome<unknown>;

/** The SQLSTATE of a transaction that has to be run again. */
export const INPUTS_CHANGED = "40001";
