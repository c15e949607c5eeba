import { REVIEWS } from "@/lib/api/reviews";
import { heavyRoute } from "@/lib/server/http/route";
import { releaseInEmergency } from "@/lib/server/services/verdicts";

export const POST = heavyRoute(REVIEWS.emergency, ({ caller, id, body }) =>
  releaseInEmergency(caller, id, body.version, body.reason),
);
