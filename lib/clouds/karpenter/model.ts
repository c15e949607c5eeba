import type { Design } from "../../design/design";
import { DEFAULT_BUDGET } from "../../design/disruption-budgets";
import { isObject } from "../../design/json-value";
import { nodePoolAddress, type Requirement } from "../../design/karpenter-pool";
import { memoize } from "../../design/memoize";
import { valueAt } from "../../design/path";
import type { KarpenterPoolModel, Machine } from "../../engine/model";
import { ARCH, CAPACITY_TYPE, NODE_POOL, OS, REGION } from "../../kubernetes/labels";
import { amountOf, GIB, NVIDIA_GPU } from "../../kubernetes/snapshot/quantity";
import { equalTo, type Labels } from "../../kubernetes/snapshot/selectors";
import { only, present } from "../../terraform/resources";
import { oneOfValues, poolSpec, requirementsOf } from "./documents";
import type { KarpenterCloud, PoolOf, Provider, Spec } from "./provider";
import { allowedValues, matchingMachines, requirementsOn } from "./requirements";

function limitsOf({ limits }: Spec): KarpenterPoolModel["limits"] {
  const [cpus, memory, gpus, nodes] = ["cpu", "memory", NVIDIA_GPU, "nodes"].map((key) =>
    amountOf(isObject(limits) ? limits[key] : undefined),
  );
  return { cpus, memoryGib: memory && memory / GIB, gpus, nodes };
}

/** All that restricts a pool's nodes: its requirements, its labels, and the architecture that Windows needs. */
export const constraintsOf = <D extends Design>(cloud: KarpenterCloud<D>, design: D, pool: PoolOf<D>) => [
  ...requirementsOf(cloud, design, pool),
  ...equalTo(pool.labels),
  ...(cloud.os(design, pool) === "windows" ? oneOfValues(ARCH, ["amd64"]) : []),
];

/** A zone's name means a different zone in each AWS account, so names and IDs cannot be compared. */
function zonesOf<D extends Design>(
  cloud: KarpenterCloud<D>,
  design: D,
  requirements: Requirement[],
): string[] {
  const zones = cloud.zones(design);
  const named = requirements.flatMap(({ key, operator, values }) =>
    operator === "In" ? values.filter((zone) => cloud.zoneKey(zone) === key) : [],
  );
  const isComparable = named.every((name) =>
    zones.some((zone) => cloud.zoneKey(zone) === cloud.zoneKey(name)),
  );
  return (isComparable ? zones : [...new Set(named)]).filter(
    (zone) => allowedValues(requirements, cloud.zoneKey(zone), [zone]).length > 0,
  );
}

const byPrice = memoize(({ machines }: Provider, hourly: KarpenterCloud<Design>["hourly"], region: string) =>
  machines
    .map((machine) => ({ machine, usd: hourly(machine.name, region) ?? Infinity }))
    .sort((a, b) => a.usd - b.usd || a.machine.vcpus - b.machine.vcpus)
    .map(({ machine }) => machine),
);

/** An edit or an upgrade makes many designs that have the same pool, and the catalog has hundreds of machine types. */
const matchOf = memoize((_pool: object, provider: Provider, candidates: Machine[], constraints: string) =>
  matchingMachines(provider, JSON.parse(constraints) as Requirement[], candidates),
);

export function poolModel<D extends Design>(
  cloud: KarpenterCloud<D>,
  design: D,
  pool: PoolOf<D>,
): KarpenterPoolModel {
  const provider = cloud.providerOf(pool);
  const constraints = constraintsOf(cloud, design, pool);
  const candidates = byPrice(provider, cloud.hourly, design.cluster.region);
  const { machines, uncheckedKeys } = matchOf(pool, provider, candidates, JSON.stringify(constraints));
  const spec = poolSpec(cloud, design, pool);
  const isAll = (test: (machine: Machine) => unknown) => machines.length > 0 && machines.every(test);
  // An existing node class may have no reservations, so they count only in a pool that names them.
  const mayReserve =
    cloud.mayReserve(design, pool) &&
    (!pool.nodeClass.existing ||
      requirementsOn(constraints, CAPACITY_TYPE).some(({ values }) => values.includes("reserved")));
  const { budgets } = pool.disruption;
  // An empty list in `configuration` turns the default budget off.
  const usual = Array.isArray(valueAt(spec, ["disruption", "budgets"])) ? "100%" : DEFAULT_BUDGET.nodes;
  return {
    name: pool.name,
    address: nodePoolAddress(pool),
    manager: provider.manager,
    machines,
    uncheckedKeys,
    capacityTypes: allowedValues(
      constraints,
      CAPACITY_TYPE,
      present(["on-demand", "spot", only(mayReserve, "reserved")]),
    ),
    zones: zonesOf(cloud, design, constraints),
    labels: pool.labels,
    taints: pool.taints,
    badges: present([
      only(
        isAll(({ arch }) => arch === "arm"),
        "Arm",
      ),
      only(
        isAll(({ accelerator }) => accelerator),
        "GPU",
      ),
      only(cloud.os(design, pool) === "windows", "Windows"),
      only(pool.replicas !== undefined, "Static"),
    ]),
    limits: limitsOf(spec),
    os: cloud.os(design, pool),
    replicas: pool.replicas,
    requirements: requirementsOf(cloud, design, pool),
    budgets: budgets.length > 0 ? budgets : [{ nodes: usual, reasons: [] }],
    expireAfter: pool.expireAfter ?? provider.defaults.expireAfter,
    terminationGracePeriod: pool.terminationGracePeriod ?? provider.defaults.terminationGracePeriod,
  };
}

export function nodeLabels<D extends Design>(
  cloud: KarpenterCloud<D>,
  design: D,
  pool: PoolOf<D>,
  machine: Machine,
): Labels {
  const [required] = allowedValues(constraintsOf(cloud, design, pool), OS, ["linux", "windows"]);
  return {
    ...cloud.providerOf(pool).labelsOf(machine),
    [OS]: cloud.os(design, pool) ?? required ?? "linux",
    [REGION]: design.cluster.region,
    [NODE_POOL]: pool.name,
  };
}
