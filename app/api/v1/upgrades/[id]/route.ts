import { UPGRADES } from "@/lib/api/upgrades";
import { heavyRoute, route } from "@/lib/server/http/route";
import { getRollout } from "@/lib/server/services/rollouts";
import { replanUpgrade } from "@/lib/server/services/upgrades";

export const GET = route(UPGRADES.get, ({ id }) => getRollout(id));

export const PUT = heavyRoute(UPGRADES.replan, ({ caller, id, body }) => replanUpgrade(caller, id, body));
