import { TEMPLATES } from "@/lib/api/templates";
import { heavyRoute, route } from "@/lib/server/http/route";
import { createTemplate, listTemplates } from "@/lib/server/services/templates";

export const GET = route(TEMPLATES.list, ({ caller, query }) => listTemplates(caller, query));

export const POST = heavyRoute(TEMPLATES.create, ({ caller, body }) => createTemplate(caller, body));
