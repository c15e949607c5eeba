/** `slipway collect` with real kubectl, and the simulation of every pool rolling, at 1,000 nodes and at 5,000. */
import { readFileSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { loadCloud } from "../../lib/clouds/registry";
import { baselineAfter } from "../../lib/engine/predict/predict";
import { review } from "../../lib/engine/review";
import { parseSnapshot } from "../../lib/kubernetes/snapshot/parse";
import { checkLive } from "../../lib/workflows/snapshot/check-live";
import { openSnapshot } from "../../lib/workflows/snapshot/open";
import { startCommand } from "./command";
import { checkAtMost, elapsed, percentile, printFigure } from "./measure";
import { largeCluster, largeDesign } from "./snapshot-cluster";
import { kubectlEnv, serveCluster } from "./snapshot-server";

/** The peak memory so far of a process's children, in MB, from Linux's `/proc`. */
function childrenMegabytes(pid: number): number {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return children
      .map((child) => readFileSync(`/proc/${child}/status`, "utf8"))
      .filter((status) => status.startsWith("Name:\tkubectl"))
      .reduce((sum, status) => sum + Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024, 0);
  } catch {
    // A process ended between two reads.
    return 0;
  }
}

async function collect(nodes: number) {
  const server = await serveCluster(largeCluster(nodes));
  const folder = await mkdtemp(path.join(tmpdir(), "slipway-bench-"));
  const out = path.join(folder, "snapshot.json");
  const env = { NODE_ENV: process.env.NODE_ENV, ...(await kubectlEnv(server.url, folder)) };
  const { pid, result } = startCommand(["collect", "--out", out], env);
  let kubectl = 0;
  const sampler = setInterval(() => (kubectl = Math.max(kubectl, childrenMegabytes(pid))), 10);
  try {
    const { seconds, megabytes } = await result;
    const file = await readFile(out, "utf8");
    const snapshot = parseSnapshot(JSON.parse(file));
    if (snapshot.nodes.length !== nodes || snapshot.pods.length !== nodes * 30)
      throw new Error(`The snapshot is incomplete: ${JSON.stringify(snapshot.notChecked)}`);
    if (kubectl === 0) throw new Error("kubectl's memory could not be read from /proc.");
    printFigure(`${nodes} nodes, ${nodes * 30} pods: JSON from the API server`, server.megabytesSent(), "MB");
    printFigure("The snapshot", file.length / 2 ** 20, "MB");
    printFigure("slipway collect, with the stand-in server's time", seconds, "s");
    return { snapshot, seconds, megabytes: megabytes + kubectl };
  } finally {
    clearInterval(sampler);
    server.close();
    await rm(folder, { recursive: true });
  }
}

async function measure(nodes: number) {
  const { snapshot, ...collected } = await collect(nodes);
  const cloud = await loadCloud("gke");
  const [before, design] = [largeDesign(cloud, nodes), largeDesign(cloud, nodes, "1.35")];
  const upgrade = review({ cloud, design, baseline: baselineAfter(cloud, before), today: "2026-12-31" });
  const samples: number[] = [];
  for (let run = 0; run < 5; run++) {
    // Each run has its own copy, so that nothing is remembered from the run before.
    const running = await openSnapshot(structuredClone(snapshot), { cloud, design, before });
    gc?.();
    samples.push(
      await elapsed(async () => {
        const { workloads = [], notSimulated } = await checkLive(upgrade, running);
        if (notSimulated || !workloads.some(({ outcome }) => outcome === "blocked"))
          throw new Error(`The upgrade was not simulated. ${notSimulated?.join(" ") ?? ""}`);
      }),
    );
  }
  return { ...collected, first: samples[0]!, typical: percentile(samples, 0.5) };
}

export async function benchSnapshot(): Promise<void> {
  const small = await measure(1000);
  checkAtMost("Its peak memory, with kubectl's", small.megabytes, "MB", 1024);
  checkAtMost("Simulating and checking a roll of every pool, the first time", small.first, "ms", 1000);
  printFigure("The same, median of five", small.typical, "ms");
  const large = await measure(5000);
  printFigure("Its peak memory, with kubectl's", large.megabytes, "MB");
  printFigure("Simulating and checking, median of five", large.typical, "ms");
  checkAtMost("Time to collect, compared with 1,000 nodes", large.seconds / small.seconds, "times", 6);
  checkAtMost("Peak memory, compared with 1,000 nodes", large.megabytes / small.megabytes, "times", 6);
  checkAtMost("Time to simulate, compared with 1,000 nodes", large.typical / small.typical, "times", 6);
}
