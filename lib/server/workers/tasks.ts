import { handleForwardedRequest } from "../http/route";
import { previewEditOf } from "../services/edit-preview";
import { previewCluster } from "../services/new-rounds";
import { recheckCluster } from "../services/rechecks";
import { planRollout } from "../services/round-planning";
import { submitDrafts } from "../services/round-reviews";
import type { Tasks } from "./offload";

export const TASKS: Tasks = {
  async request(forwarded) {
    const folder = forwarded.route.replace(/^\w+ \//, "").replace("{id}", "[id]");
    // Loading a route's file registers its handlers.
    await import(`../../../app/api/v1/${folder}/route.ts`);
    return handleForwardedRequest(forwarded);
  },
  planRollout,
  submitDrafts,
  previewCluster,
  recheckCluster,
  previewEditOf,
};
