import { UPGRADES } from "@/lib/api/upgrades";
import { heavyRoute } from "@/lib/server/http/route";
import { createUpgrade } from "@/lib/server/services/upgrades";

export const POST = heavyRoute(UPGRADES.create, ({ caller, id, body }) => createUpgrade(caller, id, body));
