/** A worker thread's entry point. */
import { getPriority, setPriority } from "node:os";
import { parentPort } from "node:worker_threads";
import { shared } from "../shared";
import { settle, unwrap, type FromWorker, type RawResult, type Settled, type ToWorker } from "./messages";
import { remoteDatabase } from "./remote-database";
import { TASKS } from "./tasks";

if (!parentPort) throw new Error("This file runs only as a worker thread.");
// Requests and the database take priority over planning. Only Linux gives each thread a priority of its own.
if (process.platform === "linux") setPriority(Math.min(getPriority() + 10, 19));

const port = parentPort;
const post = (message: FromWorker) => port.postMessage(message);

const pendingQueries = new Map<number, (outcome: Settled<RawResult>) => void>();
let lastId = 0;

Object.assign(
  shared,
  remoteDatabase((query) =>
    new Promise<Settled<RawResult>>((resolve) => {
      pendingQueries.set(++lastId, resolve);
      post({ id: lastId, ...query });
    }).then(unwrap),
  ),
);

port.on("message", async (message: ToWorker) => {
  if ("task" in message) {
    const load = TASKS[message.task as keyof typeof TASKS] as () => Promise<(...args: unknown[]) => unknown>;
    return post(await settle(load().then((task) => task(...message.args))));
  }
  pendingQueries.get(message.id)?.(message);
  pendingQueries.delete(message.id);
});
