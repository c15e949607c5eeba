import { UPGRADES } from "@/lib/api/upgrades";
import { heavyRoute } from "@/lib/server/http/route";
import { setRolloutStatus } from "@/lib/server/services/rollouts";

export const POST = heavyRoute(UPGRADES.abandon, ({ caller, id }) =>
  setRolloutStatus(caller, id, "abandoned"),
);
