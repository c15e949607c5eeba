import type { Design } from "../../design/design";
import type { Bounds } from "../../engine/estimate/estimator";
import type { LiveCheck } from "../../engine/live/live-check";
import type { Advice, StepKind } from "../../engine/upgrade/policy";
import { shortVersion } from "../../kubernetes/versions";
import type { UpgradeRequest } from "./request";

/** The description of an upgrade step, in addition to its plan and impact. */
export interface StepFacts extends Advice {
  /** Counts from 1. */
  number: number;
  kind: StepKind;
  title: string;
  /** An estimate, for the running node counts, or else from the pools' smallest size to their largest. */
  minutes: Bounds<number>;
  undo: { possible: boolean; text: string };
  /** The most nodes that run at once, surge included. It is 0 if that is not known. */
  peakNodes: number;
  /** The request for the remaining steps. A sibling pool inherits the choice of the pool that it replaces. */
  rest: UpgradeRequest;
  /** For a step that was planned with a snapshot: how its bundle describes it, which no snapshot may change. */
  withoutSnapshot?: Pick<StepFacts, "notes" | "commands" | "afterwards" | "minutes" | "peakNodes">;
}

/** Names a step in a waiver, by the design that it results in. Unlike its number, this survives a replan. */
export const stepKey = (kind: StepKind, { cluster }: Design) => `${kind}-${shortVersion(cluster.version)}`;

/** The step without the notes and commands that a passed line of its checklist makes needless. */
export function checkedAdvice<S extends Advice>(step: S, live?: Pick<LiveCheck, "readiness">): S {
  const settled = new Set(
    live?.readiness.flatMap(({ rule, status }) =>
      status === "passed" ? (step.settledBy?.[rule] ?? []) : [],
    ),
  );
  const needed = (texts: string[]) => texts.filter((text) => !settled.has(text));
  return { ...step, notes: needed(step.notes), commands: needed(step.commands) };
}

/** Starts each note that quotes a warning. */
export const WARNING = "Warning: ";

/** Whether two titles name the same step. Stored steps can have older wording, such as `Control plane to 1.36`. */
export function isSameStep(title: string, other: string): boolean {
  const goalOf = (text: string) => {
    const version = /\b1\.\d[^\s:;]*/.exec(text)?.[0];
    return version ? `${/control plane/i.test(text) ? "control plane" : "nodes"} ${version}` : text;
  };
  return goalOf(title) === goalOf(other);
}

export function minutesText({ min, max }: Bounds<number>): string {
  const say = (minutes: number) => (minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`);
  return `about ${say(min) === say(max) ? say(max) : `${say(min)} to ${say(max)}`}`;
}

export const rollbackText = ({ possible, text }: StepFacts["undo"]) =>
  `This step ${possible ? "can" : "cannot"} be rolled back. ${text}`;
