import { REVIEWS } from "@/lib/api/reviews";
import { heavyRoute } from "@/lib/server/http/route";
import { getSubmission } from "@/lib/server/services/submissions";

export const GET = heavyRoute(REVIEWS.submission, ({ id }) => getSubmission(id));
