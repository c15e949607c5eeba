import { UPGRADES } from "@/lib/api/upgrades";
import { heavyRoute } from "@/lib/server/http/route";
import { reviewRollout } from "@/lib/server/services/step-reviews";

export const POST = heavyRoute(UPGRADES.verdict, ({ caller, id, body }) => reviewRollout(caller, id, body));
