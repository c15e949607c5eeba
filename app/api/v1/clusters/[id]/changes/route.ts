import { CHANGES } from "@/lib/api/changes";
import { heavyRoute, route } from "@/lib/server/http/route";
import { listChanges } from "@/lib/server/services/changes";
import { createChange } from "@/lib/server/services/drafts";

export const GET = route(CHANGES.ofCluster, ({ caller, id, query }) => listChanges(caller, query, id));

export const POST = heavyRoute(CHANGES.create, ({ caller, id, body }) => createChange(caller, id, body));
