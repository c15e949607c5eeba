import { setTimeout as sleep } from "node:timers/promises";

export const percentile = (samples: number[], share: number) =>
  samples.toSorted((a, b) => a - b)[Math.min(Math.floor(samples.length * share), samples.length - 1)] ?? NaN;

export async function elapsed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const EVERY_MS = 50;

/**
 * Reads on a fixed schedule until the work is done, and times each read from when it was due. A client that waited for
 * each answer would send only one read into a stall, however long that was.
 */
export async function readsDuring(read: (i: number) => Promise<unknown>, work: () => Promise<unknown>) {
  const [reads, start]: [Promise<number>[], number] = [[], performance.now()];
  let done = false;
  const working = elapsed(work).finally(() => (done = true));
  working.catch(() => undefined);
  for (let i = 0; !done; i++) {
    const due = start + i * EVERY_MS;
    reads.push(read(i).then(() => performance.now() - due));
    await sleep(due + EVERY_MS - performance.now());
  }
  return { time: await working, samples: await Promise.all(reads) };
}

/** The median of a few runs, in milliseconds. */
export async function median(runs: number, work: () => unknown): Promise<number> {
  const samples = [];
  for (let run = 0; run < runs; run++) samples.push(await elapsed(work));
  return percentile(samples, 0.5);
}

/** The median time of warm work, in milliseconds. Each run gets an input of its own, made off the clock. */
export function warmMedian<T>(input: (run: number) => T, work: (input: T) => unknown, seconds = 1.5): number {
  const samples: number[] = [];
  const end = performance.now() + seconds * 1000;
  while (samples.length < 12 || performance.now() < end) {
    const own = input(samples.length);
    const start = performance.now();
    work(own);
    samples.push(performance.now() - start);
  }
  return percentile(samples.slice(samples.length / 2), 0.5);
}

/** The heap that a result holds on to, in MB, over enough results that the heap's own drift is small. Needs `--expose-gc`. */
export function retainedHeap<T>(input: (run: number) => T, work: (input: T) => unknown): number {
  const used = () => (gc?.(), process.memoryUsage().heapUsed);
  const inputs = Array.from({ length: 30 }, (_, run) => input(run));
  const before = used();
  const kept = inputs.map((own) => [own, work(own)]);
  return (used() - before) / kept.length / 2 ** 20;
}

const round = (figure: number) => Number(figure.toPrecision(3)).toLocaleString("en");

export function printFigure(what: string, figure: number, unit: string): void {
  console.log(`     ${what}: ${round(figure)} ${unit}`);
}

/** Prints a figure beside its target. A miss makes the run exit 1. */
function checkTarget(holds: boolean, result: string, target: string): void {
  console.log(`${holds ? "ok  " : "MISS"} ${result} (${target})`);
  if (!holds) process.exitCode = 1;
}

export const checkAtMost = (what: string, figure: number, unit: string, most: number) =>
  checkTarget(figure <= most, `${what}: ${round(figure)} ${unit}`, `at most ${round(most)}`);

export const checkAtLeast = (what: string, figure: number, unit: string, least: number) =>
  checkTarget(figure >= least, `${what}: ${round(figure)} ${unit}`, `at least ${round(least)}`);
