import { CHANGES } from "@/lib/api/changes";
import { heavyRoute } from "@/lib/server/http/route";
import { moveChange } from "@/lib/server/services/drafts";

export const POST = heavyRoute(CHANGES.close, ({ caller, id, body }) =>
  moveChange(caller, id, body.version, "closed"),
);
