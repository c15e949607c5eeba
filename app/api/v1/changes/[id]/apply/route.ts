import { CHANGES } from "@/lib/api/changes";
import { heavyRoute } from "@/lib/server/http/route";
import { applyChange } from "@/lib/server/services/applies";

export const POST = heavyRoute(CHANGES.apply, ({ caller, id, body }) => applyChange(caller, id, body));
