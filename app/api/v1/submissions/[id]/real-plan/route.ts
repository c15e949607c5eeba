import { REVIEWS } from "@/lib/api/reviews";
import { heavyRoute } from "@/lib/server/http/route";
import { attachRealPlan } from "@/lib/server/services/submissions";

export const PUT = heavyRoute(REVIEWS.realPlan, ({ caller, id, body }) => attachRealPlan(caller, id, body));
