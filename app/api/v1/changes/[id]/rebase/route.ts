import { CHANGES } from "@/lib/api/changes";
import { heavyRoute } from "@/lib/server/http/route";
import { rebaseChange } from "@/lib/server/services/drafts";

export const POST = heavyRoute(CHANGES.rebase, ({ caller, id, body }) => rebaseChange(caller, id, body));
