import { CLUSTERS } from "@/lib/api/clusters";
import { heavyRoute, route } from "@/lib/server/http/route";
import { listClusters } from "@/lib/server/services/clusters";
import { createCluster } from "@/lib/server/services/drafts";

export const GET = route(CLUSTERS.list, ({ caller, query }) => listClusters(caller, query));

export const POST = heavyRoute(CLUSTERS.create, ({ caller, body }) => createCluster(caller, body.design));
