import { UPGRADES } from "@/lib/api/upgrades";
import { route } from "@/lib/server/http/route";
import { setRolloutStatus } from "@/lib/server/services/rollouts";

export const POST = route(UPGRADES.pause, ({ caller, id }) => setRolloutStatus(caller, id, "paused"));
