import { CHANGES } from "@/lib/api/changes";
import { heavyRoute } from "@/lib/server/http/route";
import { getDiff } from "@/lib/server/services/diffs";

export const GET = heavyRoute(CHANGES.diff, ({ id }) => getDiff(id));
