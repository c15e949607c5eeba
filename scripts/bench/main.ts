/**
 * `npm run bench`: measures each speed target, and exits 1 on a miss. See docs/performance.md.
 * It is bundled first, as what ships is, since tsx adds a call to every closure that is made.
 */
import { fork } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { Argument, Command } from "commander";
import { CLOUD_IDS, loadCloud } from "../../lib/clouds/registry";
import type { Cloud } from "../../lib/engine/cloud";
import { benchBrowser } from "./browser";
import { benchBusy } from "./busy";
import { benchEdit } from "./edit";
import { benchFleet } from "./fleet";
import { benchImport } from "./import";
import { benchPlan } from "./plan";
import { benchReview, benchRound } from "./review";
import { benchReviewPlan } from "./review-plan";
import { benchSnapshot } from "./snapshot";
import { benchStart } from "./start";

const onEachCloud = (bench: (cloud: Cloud) => unknown) => async () => {
  for (const id of CLOUD_IDS) await bench(await loadCloud(id));
};

const PARTS = {
  plan: onEachCloud(benchPlan),
  review: onEachCloud(benchReview),
  "review-plan": benchReviewPlan,
  round: benchRound,
  edit: benchEdit,
  import: benchImport,
  snapshot: benchSnapshot,
  browser: benchBrowser,
  start: benchStart,
  fleet: benchFleet,
  busy: benchBusy,
};
const names = Object.keys(PARTS);

const command = new Command("npm run bench --")
  .addArgument(new Argument("[parts...]").choices(names).default(names))
  .parse();

const parts = command.processedArgs[0] as (keyof typeof PARTS)[];
if (!process.send) console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}`);
for (const name of parts) {
  // Each has a process to itself, so that none is timed on the heap that another left.
  if (parts.length === 1) await PARTS[name]();
  else if ((await once(fork(fileURLToPath(import.meta.url), [name]), "exit"))[0] !== 0) process.exitCode = 1;
}
