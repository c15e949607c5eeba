import { ROUND_REVIEWS } from "@/lib/api/round-reviews";
import { route } from "@/lib/server/http/route";
import { reviewRound } from "@/lib/server/services/round-reviews";

export const POST = route(ROUND_REVIEWS.roundVerdict, ({ caller, id, body }) =>
  reviewRound(caller, id, body),
);
