import { TEMPLATES } from "@/lib/api/templates";
import { heavyRoute } from "@/lib/server/http/route";
import { listUsage } from "@/lib/server/services/template-usage";

export const GET = heavyRoute(TEMPLATES.usage, ({ id, query }) => listUsage(id, query));
