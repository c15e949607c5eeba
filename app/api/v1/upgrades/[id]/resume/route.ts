import { UPGRADES } from "@/lib/api/upgrades";
import { route } from "@/lib/server/http/route";
import { setRolloutStatus } from "@/lib/server/services/rollouts";

export const POST = route(UPGRADES.resume, ({ caller, id }) => setRolloutStatus(caller, id, "active"));
