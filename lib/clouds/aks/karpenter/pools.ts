import { ZONE } from "../../../kubernetes/labels";
import { only } from "../../../terraform/resources";
import { compact, documentsOf, oneOfValues, poolsOf } from "../../karpenter/documents";
import { poolModel } from "../../karpenter/model";
import type { KarpenterCloud } from "../../karpenter/provider";
import { estimator } from "../estimator";
import { zonesIn } from "../regions";
import type { AksDesign } from "../schema";
import { AUTO_PROVISIONING } from "./provider";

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
  mayReach: (design, _, zone) => zone === "0" || aksKarpenter.zones(design).includes(zone),
  mayReserve: () => false,
  zoneKey: () => ZONE,
  os: () => "linux",
  hourly: estimator.hourly,
};

export const poolDocuments = (design: AksDesign) => documentsOf(aksKarpenter, design);

export const karpenterPoolModels = (design: AksDesign) =>
  poolsOf(design).map((pool) => poolModel(aksKarpenter, design, pool));
