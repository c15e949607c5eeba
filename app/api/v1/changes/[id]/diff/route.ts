import { CHANGES } from "@/lib/api/changes";
import { route } from "@/lib/server/http/route";
import { getDiff } from "@/lib/server/services/diffs";

export const GET = route(CHANGES.diff, ({ id }) => getDiff(id));
