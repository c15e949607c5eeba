/** Reads a budget's schedule as Karpenter's cron library does. */
import { secondsIn } from "../durations";

const SHORTHANDS = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);

type Range = [min: number, max: number, names?: string];

const RANGES: Range[] = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"],
  [0, 6, "sun mon tue wed thu fri sat"],
];

function valuesOf(part: string, [min, max, names = ""]: Range): number[] | undefined {
  const [, all, first = "", last, step] = /^(?:([*?])|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(part) ?? [];
  const read = (text: string) =>
    /^\d+$/.test(text) ? Number(text) : text ? names.split(" ").indexOf(text) + min : -1;
  const from = all ? min : read(first);
  const to = last ? read(last) : all || step ? max : from;
  const by = Number(step ?? 1);
  if (from < min || to > max || from > to || by === 0) return undefined;
  return Array.from({ length: Math.floor((to - from) / by) + 1 }, (_, i) => from + i * by);
}

/** The minutes, hours, days of the month, months and weekdays of a schedule, or undefined if it is not valid. */
export function parseCron(schedule: string): number[][] | undefined {
  const fields = (SHORTHANDS.get(schedule) ?? schedule).toLowerCase().split(/\s+/);
  if (fields.length !== RANGES.length) return undefined;
  const parts = RANGES.map((range, i) =>
    (fields[i] as string).split(",").map((part) => valuesOf(part, range)),
  );
  return parts.flat().includes(undefined)
    ? undefined
    : parts.map((own) => [...new Set(own.flat() as number[])]);
}

const DAY = 24 * 60;
const WEEK = 7 * DAY;

/** Whether some window is open at every minute. Windows that depend on the month or its day are taken to be closed. */
export function coversAllTime(
  windows: { schedule?: string | undefined; duration?: string | undefined }[],
): boolean {
  const lengths = new Array<number>(WEEK).fill(0);
  for (const { schedule, duration = "" } of windows) {
    if (!schedule) return true;
    const [minutes = [], hours = [], days = [], months = [], weekdays = []] = parseCron(schedule) ?? [];
    if (days.length < 31 || months.length < 12) continue;
    const length = (secondsIn(duration) ?? 0) / 60;
    for (const start of weekdays.flatMap((day) =>
      hours.flatMap((hour) => minutes.map((minute) => day * DAY + hour * 60 + minute)),
    ))
      lengths[start] = Math.max(lengths[start] as number, length);
  }
  // The first week finds the windows that reach into the second.
  for (let minute = 0, openUntil = 0; minute < 2 * WEEK; minute++) {
    openUntil = Math.max(openUntil, minute + (lengths[minute % WEEK] as number));
    if (minute >= WEEK && openUntil <= minute) return false;
  }
  return true;
}
