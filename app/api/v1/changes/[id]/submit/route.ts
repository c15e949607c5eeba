import { CHANGES } from "@/lib/api/changes";
import { heavyRoute } from "@/lib/server/http/route";
import { submitChange } from "@/lib/server/services/submissions";

export const POST = heavyRoute(CHANGES.submit, ({ caller, id, body }) =>
  submitChange(caller, id, body.version),
);
