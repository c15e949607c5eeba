import type { Tasks } from "./offload";

/** Each task's code is loaded when it first runs, so that a new thread does not wait for the code of the others. */
export const TASKS: { [Name in keyof Tasks]: () => Promise<Tasks[Name]> } = {
  request: async () => async (forwarded) => {
    const folder = forwarded.route.replace(/^\w+ \//, "").replace("{id}", "[id]");
    // Loading a route's file registers its handlers.
    await import(`../../../app/api/v1/${folder}/route.ts`);
    return (await import("../http/route")).handleForwardedRequest(forwarded);
  },
  planRollout: async () => (await import("../services/round-planning")).planRollout,
  submitDrafts: async () => (await import("../services/round-reviews")).submitDrafts,
  previewCluster: async () => (await import("../services/new-rounds")).previewCluster,
  recheckCluster: async () => (await import("../services/rechecks")).recheckCluster,
  previewEditOf: async () => (await import("../services/edit-preview")).previewEditOf,
};
