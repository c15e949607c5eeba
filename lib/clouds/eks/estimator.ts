import { isNotInPlan } from "../../design/assumed";
import { sumOf } from "../../design/collections";
import { monthly, type Charge, type Estimator } from "../../engine/estimate/estimator";
import { priceList } from "../../engine/estimate/prices";
import { isPastStandard } from "../../kubernetes/releases";
import { only, present } from "../../terraform/resources";
import { allocatableOf } from "./allocatable";
import { isCapacityBlock, isWindows, vpcZones } from "./effective-values";
import { unseenManagers } from "./karpenter/unseen-nodes";
import { machineNamed } from "./machines";
import table from "./prices.json";
import { RELEASES } from "./releases";
import type { EksDesign, EksPool } from "./schema";
import { hasKnownVolumes, volumePrice, volumesOf } from "./volumes";

const priceOf = priceList(table);

/** The only region with prices in the catalog. Other regions use these prices, with a caveat. */
export const REFERENCE = "us-east-1";
export const elsewhere = ({ cluster }: EksDesign) =>
  only(cluster.region !== REFERENCE, `${REFERENCE} prices (most regions cost more)`);

/** In US dollars per hour. Extended support is added to the cluster fee. */
const FEES = { cluster: 0.1, extended: 0.5, nat: 0.045, address: 0.005 };

/** EC2 has a vCPU quota for each group of instance families, and separate quotas for spot. */
export function quotaOf({ machineType, spot }: Pick<EksPool, "machineType" | "spot">): string {
  const group = /^(inf|trn|hpc|[gpxf])/.exec(machineType)?.[1]?.toUpperCase() ?? "Standard";
  return `${group}, ${spot ? "Spot" : "On-Demand"}`;
}

function charges(design: EksDesign, pool: EksPool): Charge[] {
  const { plan } = design.adopted ?? {};
  const usd = monthly(priceOf(pool.machineType, REFERENCE, pool.spot));
  return present<Charge>([
    {
      kind: "Machines",
      usd,
      from: ["machineType"],
      caveat:
        usd === undefined ? (pool.spot ? "Spot nodes" : `${pool.machineType} nodes`) : elsewhere(design),
    },
    !plan && !hasKnownVolumes(design, pool)
      ? { kind: "Disks", caveat: "disks defined in existing launch templates" }
      : {
          kind: "Disks",
          usd: sumOf(volumesOf(pool), volumePrice),
          caveat: elsewhere(design),
          from: ["diskSizeGb"],
        },
    only(pool.public && (plan || design.network.mode === "new"), {
      kind: "Machines",
      usd: monthly(FEES.address),
    }),
    // A plan does not give the capacity type of a new group that leaves it to EKS.
    only(isNotInPlan(design, ["spot"], pool), {
      kind: "Machines",
      usd: 0,
      caveat: "On-Demand prices for new node groups",
    }),
    only(isCapacityBlock(pool), { kind: "Machines", usd: 0, caveat: "On-Demand prices for Capacity Blocks" }),
    only(isWindows(pool), { kind: "Licences", caveat: "Windows licenses" }),
  ]);
}

export const estimator: Estimator<EksDesign> = {
  asOf: table.asOf,
  hourly: priceOf,
  node(design, pool) {
    const machine = machineNamed(pool.machineType);
    return {
      machine,
      quota: quotaOf(pool),
      allocatable: machine && allocatableOf(pool, machine),
      charges: charges(design, pool),
    };
  },
  charges(design, _nodes, today) {
    const { cluster, network } = design;
    const gateways =
      network.mode === "new"
        ? { none: 0, single: 1, perZone: vpcZones(design).length }[network.nat]
        : (design.adopted?.plan?.natGateways ?? 0);
    return present<Charge>([
      { kind: "Control plane", usd: monthly(FEES.cluster) },
      only(cluster.supportPolicy === "EXTENDED" && isPastStandard(RELEASES, cluster.version, today), {
        kind: "Extended support",
        from: ["cluster.version", "cluster.supportPolicy"],
        usd: monthly(FEES.extended),
      }),
      only((cluster.arguments["control_plane_scaling_config.tier"] ?? "standard") !== "standard", {
        kind: "Control plane",
        caveat: "the control plane's scaling tier",
      }),
      only(gateways > 0, {
        kind: "NAT",
        usd: monthly(gateways * (FEES.nat + FEES.address)),
        caveat: elsewhere(design),
      }),
      only(cluster.fargateProfiles.length > 0, { kind: "Machines", caveat: "Fargate pods" }),
      ...unseenManagers(design).map((manager): Charge => ({
        kind: "Machines",
        caveat: `${manager} nodes${design.karpenterPools ? " outside the design's pools" : ""}`,
      })),
    ]);
  },
};
