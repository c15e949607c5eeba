import { isNotInPlan } from "../../design/assumed";
import {
  EVICTION_GIB,
  monthly,
  reservedCpus,
  type Charge,
  type Estimator,
} from "../../engine/estimate/estimator";
import { priceList } from "../../engine/estimate/prices";
import { isPastStandard } from "../../kubernetes/releases";
import { only, present } from "../../terraform/resources";
import { isWindows, maxPodsOf, vpcZones } from "./effective-values";
import { undescribedManagers } from "./karpenter/undescribed";
import { machineNamed } from "./machines";
import table from "./prices.json";
import { RELEASES } from "./releases";
import type { EksDesign, EksPool } from "./schema";

const priceOf = priceList(table);

/** The only region with prices in the catalog. Other regions use these prices, with a caveat. */
export const REFERENCE = "us-east-1";
export const elsewhere = ({ cluster }: EksDesign) =>
  only(cluster.region !== REFERENCE, `${REFERENCE} prices (most regions cost more)`);

/** In US dollars per hour, except gp3, which is per GB-month. Extended support is added to the cluster fee. */
export const FEES = { cluster: 0.1, extended: 0.5, nat: 0.045, address: 0.005, gp3: 0.08 };

/** EC2 has a vCPU quota for each group of instance families, and separate quotas for spot. */
export function quotaOf({ machineType, spot }: Pick<EksPool, "machineType" | "spot">): string {
  const group = /^(inf|trn|hpc|[gpxf])/.exec(machineType)?.[1]?.toUpperCase() ?? "Standard";
  return `${group}, ${spot ? "Spot" : "On-Demand"}`;
}

/** Bottlerocket has a second disk, for its system. */
const diskGb = ({ amiType, diskSizeGb }: EksPool) =>
  diskSizeGb + (amiType.startsWith("BOTTLEROCKET") ? 4 : 0);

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
    pool.launchTemplate.mode === "existing" && !plan
      ? { kind: "Disks", caveat: "disks defined in existing launch templates" }
      : { kind: "Disks", usd: diskGb(pool) * FEES.gp3, caveat: elsewhere(design), from: ["diskSizeGb"] },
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
    only(isWindows(pool), { kind: "Licences", caveat: "Windows licenses" }),
  ]);
}

export const estimator: Estimator<EksDesign> = {
  asOf: table.asOf,
  hourly: priceOf,
  node(design, pool) {
    const machine = machineNamed(pool.machineType);
    const pods = maxPodsOf(pool) ?? 0;
    return {
      machine,
      quota: quotaOf(pool),
      allocatable: machine && {
        cpus: machine.vcpus - reservedCpus(machine.vcpus),
        memoryGib: machine.memoryGib - (11 * pods + 255) / 1024 - EVICTION_GIB,
        gpus: machine.accelerator?.count ?? 0,
        pods,
      },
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
      ...undescribedManagers(design).map((manager): Charge => ({
        kind: "Machines",
        caveat: `${manager} nodes${design.karpenterPools ? " outside the design's pools" : ""}`,
      })),
    ]);
  },
};
