import { ROUND_REVIEWS } from "@/lib/api/round-reviews";
import { route } from "@/lib/server/http/route";
import { getRoundReview } from "@/lib/server/services/round-reviews";

export const GET = route(ROUND_REVIEWS.roundReview, ({ id }) => getRoundReview(id));
