import { REVIEWS } from "@/lib/api/reviews";
import { heavyRoute } from "@/lib/server/http/route";
import { reviewChange } from "@/lib/server/services/verdicts";

export const POST = heavyRoute(REVIEWS.verdict, ({ caller, id, body }) => reviewChange(caller, id, body));
