/** What a worker thread can be asked to do. Arguments and results are copied between the threads. */
import { answerHere, type Forwarded } from "../http/route";
import { planUpgradeOf } from "../services/rounds";

export const TASKS = {
  async request(forwarded: Forwarded) {
    const folder = forwarded.route.replace(/^\w+ \//, "").replace("{id}", "[id]");
    // Loading a route's file registers its handlers.
    await import(`../../../app/api/v1/${folder}/route.ts`);
    return answerHere(forwarded);
  },
  planUpgradeOf,
};
export type Tasks = typeof TASKS;
