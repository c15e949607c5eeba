import { TEMPLATES } from "@/lib/api/templates";
import { heavyRoute, route } from "@/lib/server/http/route";
import { getTemplate, removeTemplate, updateTemplate } from "@/lib/server/services/templates";

export const GET = route(TEMPLATES.get, ({ id }) => getTemplate(id));

export const PATCH = heavyRoute(TEMPLATES.update, ({ caller, id, body }) => updateTemplate(caller, id, body));

export const DELETE = route(TEMPLATES.remove, ({ caller, id }) => removeTemplate(caller, id));
