import { TEMPLATES } from "@/lib/api/templates";
import { route } from "@/lib/server/http/route";
import { listVersions } from "@/lib/server/services/template-versions";

export const GET = route(TEMPLATES.versions, ({ id, query }) => listVersions(id, query));
