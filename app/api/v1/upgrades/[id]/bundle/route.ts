import { UPGRADES } from "@/lib/api/upgrades";
import { download } from "@/lib/server/http/responses";
import { heavyRoute } from "@/lib/server/http/route";
import { getUpgradeBundle } from "@/lib/server/services/step-reviews";

export const GET = heavyRoute(UPGRADES.bundle, ({ caller, id }) =>
  getUpgradeBundle(caller, id).then(download),
);
