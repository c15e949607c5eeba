import { ROUND_REVIEWS } from "@/lib/api/round-reviews";
import { route } from "@/lib/server/http/route";
import { listReady } from "@/lib/server/services/ready-changes";

export const GET = route(ROUND_REVIEWS.readyChanges, ({ id }) => listReady(id));
