import { UPGRADES } from "@/lib/api/upgrades";
import { heavyRoute } from "@/lib/server/http/route";
import { moveUpgrade } from "@/lib/server/services/upgrades";

export const POST = heavyRoute(UPGRADES.abandon, ({ caller, id }) => moveUpgrade(caller, id, "abandoned"));
