import { TEMPLATES } from "@/lib/api/templates";
import { route } from "@/lib/server/http/route";
import { listUsage } from "@/lib/server/services/template-usage";

export const GET = route(TEMPLATES.usage, ({ id, query }) => listUsage(id, query));
