import { CHANGES } from "@/lib/api/changes";
import { download } from "@/lib/server/http/responses";
import { heavyRoute } from "@/lib/server/http/route";
import { getBundle } from "@/lib/server/services/exports";

export const GET = heavyRoute(CHANGES.bundle, ({ caller, id, query }) =>
  getBundle(caller, id, query).then(download),
);
