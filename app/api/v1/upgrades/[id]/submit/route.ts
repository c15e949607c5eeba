import { UPGRADES } from "@/lib/api/upgrades";
import { heavyRoute } from "@/lib/server/http/route";
import { submitRollout } from "@/lib/server/services/step-reviews";

export const POST = heavyRoute(UPGRADES.submit, ({ caller, id }) => submitRollout(caller, id));
