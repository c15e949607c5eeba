import { CHANGES } from "@/lib/api/changes";
import { route } from "@/lib/server/http/route";
import { getExports } from "@/lib/server/services/downloads";

export const GET = route(CHANGES.exports, ({ id }) => getExports(id));
