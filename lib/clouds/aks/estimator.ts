import { isNotInPlan } from "../../design/assumed";
import { EVICTION_GIB, monthly, type Charge, type Estimator } from "../../engine/estimate/estimator";
import { priceList } from "../../engine/estimate/prices";
import { only, present } from "../../terraform/resources";
import { isWindows, maxPodsOf } from "./effective-values";
import { unseenNodePools } from "./karpenter/unseen-nodes";
import { machineNamed } from "./machines";
import table from "./prices.json";
import type { AksDesign, AksPool } from "./schema";

const priceOf = priceList(table);

/** In US dollars an hour. Premium is Standard and long-term support. */
const FEES = { standard: 0.1, longTerm: 0.5, nat: 0.045, natAddress: 0.005 };

/** Premium SSD tiers, as the largest size in GiB and the monthly price in East US. */
const DISK_TIERS = [
  [32, 5.28],
  [64, 10.21],
  [128, 19.71],
  [256, 38.02],
  [512, 73.22],
  [1024, 135.17],
  [2048, 259.05],
] as const;
const IN_EAST_US = "East US prices for disks";

/** Each row is a number of cores, and the millicores that AKS reserves on a node with up to that many. */
const RESERVED_CPU = [
  [1, 60],
  [2, 100],
  [4, 140],
  [8, 180],
  [16, 260],
  [32, 420],
  [Infinity, 740],
] as const;

const within = (steps: readonly (readonly [number, number])[], amount: number) =>
  steps.find(([upTo]) => amount <= upTo)?.[1];

function charges({ cluster: { region } }: AksDesign, pool: AksPool): Charge[] {
  const usd = monthly(priceOf(pool.machineType, region, pool.spot));
  return present<Charge>([
    {
      kind: "Machines",
      usd,
      from: ["machineType", "spot"],
      caveat: only(usd === undefined, pool.spot ? "Spot nodes" : `${pool.machineType} VMs in ${region}`),
    },
    only(pool.diskType === "Managed", {
      kind: "Disks",
      from: ["diskType", "diskSizeGb"],
      usd: within(DISK_TIERS, pool.diskSizeGb),
      caveat: only(region !== "eastus", IN_EAST_US),
    }),
    only(isWindows(pool), { kind: "Licences", caveat: "Windows licenses" }),
  ]);
}

/** The bundle's own NAT gateway has one address. A managed gateway has the configured number. */
const natAddresses = ({ cluster, network }: Pick<AksDesign, "cluster" | "network">) =>
  (network.mode === "managed" &&
    Number(cluster.arguments["network_profile.nat_gateway_profile.managed_outbound_ip_count"])) ||
  1;

export const estimator: Estimator<AksDesign> = {
  asOf: table.asOf,
  hourly: priceOf,
  node(design, pool) {
    const machine = machineNamed(pool.machineType);
    const pods = isNotInPlan(design, ["maxPods"], pool) ? 0 : maxPodsOf(design, pool);
    return {
      machine,
      quota: pool.spot ? "Spot" : machine?.family,
      allocatable: machine && {
        cpus: machine.vcpus - (within(RESERVED_CPU, machine.vcpus) ?? 0) / 1000,
        memoryGib:
          machine.memoryGib - Math.min((20 * pods + 50) / 1024, machine.memoryGib / 4) - EVICTION_GIB,
        gpus: machine.accelerator?.count ?? 0,
        pods,
      },
      charges: charges(design, pool),
    };
  },
  charges(design) {
    const { cluster, network, adopted } = design;
    return present<Charge>([
      {
        kind: "Control plane",
        usd: monthly(cluster.tier === "Free" ? 0 : FEES.standard),
        from: ["cluster.tier"],
      },
      only(cluster.tier === "Premium", { kind: "Extended support", usd: monthly(FEES.longTerm) }),
      only(network.outbound === "natGateway" && (adopted?.plan?.natGateways ?? network.mode !== "existing"), {
        kind: "NAT",
        usd: monthly(FEES.nat + FEES.natAddress * natAddresses({ cluster, network })),
      }),
      only(unseenNodePools(design), {
        kind: "Machines",
        caveat: `auto-provisioned nodes${design.karpenterPools ? " outside the design's pools" : ""}`,
      }),
    ]);
  },
};
