import { ROUND_REVIEWS } from "@/lib/api/round-reviews";
import { route } from "@/lib/server/http/route";
import { submitRound } from "@/lib/server/services/round-reviews";

export const POST = route(ROUND_REVIEWS.submitRound, ({ caller, id, query }) =>
  submitRound(caller, id, query),
);
