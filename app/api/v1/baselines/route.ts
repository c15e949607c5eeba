import { REVISIONS } from "@/lib/api/revisions";
import { heavyRoute } from "@/lib/server/http/route";
import { listBaselines } from "@/lib/server/services/revisions";

export const GET = heavyRoute(REVISIONS.baselines, ({ caller, query }) =>
  listBaselines(caller, query.clusters),
);
