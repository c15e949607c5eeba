import { CHANGES } from "@/lib/api/changes";
import { heavyRoute } from "@/lib/server/http/route";
import { getExports } from "@/lib/server/services/downloads";

export const GET = heavyRoute(CHANGES.exports, ({ id }) => getExports(id));
