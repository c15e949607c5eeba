import { CHANGES } from "@/lib/api/changes";
import { heavyRoute } from "@/lib/server/http/route";
import { getChange } from "@/lib/server/services/changes";
import { updateChange } from "@/lib/server/services/drafts";

export const GET = heavyRoute(CHANGES.get, ({ id }) => getChange(id));

export const PATCH = heavyRoute(CHANGES.update, ({ caller, id, body }) => updateChange(caller, id, body));
