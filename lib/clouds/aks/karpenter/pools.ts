import { ZONE } from "../../../kubernetes/labels";
import { only } from "../../../terraform/resources";
import { compact, documentsOf, oneOfValues, poolsOf } from "../../karpenter/documents";
import { poolModel } from "../../karpenter/model";
import type { KarpenterCloud } from "../../karpenter/provider";
import { estimator } from "../estimator";
import { zonesIn } from "../regions";
import type { AksDesign } from "../schema";
import { AUTO_PROVISIONING } from "./provider";

export const hasAutoProvisioning = ({ cluster }: AksDesign) =>
  cluster.arguments["node_provisioning_profile.mode"] === "Auto";

/** Whether AKS creates the NodePools `default` and `system-surge`. */
export const hasDefaultPools = ({ cluster }: AksDesign) =>
  cluster.arguments["node_provisioning_profile.default_node_pools"] !== "None";

/** A design gives a zone's number, and the label has the region too. A VM that is in no zone has the label `0`. */
const zoneNames = ({ cluster }: AksDesign, zones: string[]) =>
  zones.map((zone) => (/^[1-9]$/.test(zone) ? `${cluster.region}-${zone}` : zone));

export const aksKarpenter: KarpenterCloud<AksDesign> = {
  providerOf: () => AUTO_PROVISIONING,
  classSpec: (_, { nodeClass: { imageFamily, diskSizeGb, maxPods, subnetId, tags } }) =>
    compact({
      imageFamily: only(imageFamily !== "unset", imageFamily),
      osDiskSizeGB: diskSizeGb,
      maxPods,
      vnetSubnetID: subnetId,
      tags,
    }),
  zoneRequirements: (design, { zones }) => oneOfValues(ZONE, zoneNames(design, zones)),
  zones: (design) => zoneNames(design, zonesIn(design.cluster.region)),
  zoneKey: () => ZONE,
  os: () => "linux",
  hourly: ({ cluster }, machine) => estimator.hourly(machine, cluster.region),
};

export const poolDocuments = (design: AksDesign) => documentsOf(aksKarpenter, design);

export const karpenterPoolModels = (design: AksDesign) =>
  poolsOf(design).map((pool) => poolModel(aksKarpenter, design, pool));

/** A sentence about the nodes that node auto-provisioning creates outside the design's pools. */
export const undescribedNodes = (design: AksDesign) =>
  only(
    hasAutoProvisioning(design) && (hasDefaultPools(design) || !design.karpenterPools),
    "Node auto-provisioning creates nodes that the design does not describe.",
  );
