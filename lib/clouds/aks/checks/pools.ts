import { inCluster, inPool, NEW_POOL, poolNamed, type Path } from "../../../design/path";
import type { Taint } from "../../../design/taints";
import { plural } from "../../../design/words";
import { fixTo, removalHit } from "../../../engine/checks/hits";
import { only } from "../../../terraform/resources";
import {
  CRITICAL_ONLY,
  isCriticalOnly,
  isSystem,
  isWindows,
  maxPodsOf,
  nodeCounts,
  SPOT_KEY,
} from "../effective-values";
import { machineNamed } from "../machines";
import { POOLS } from "../presets";
import { POOL } from "../provider-model";
import { poolSchema } from "../schema";
import { SOURCES } from "../sources";
import { PROVISIONING } from "./cluster-arguments";
import type { AksRule } from "./types";

const defaultPool: AksRule = {
  id: "aks.default-pool",
  severity: "error",
  title: "The default node pool must exist, and must have no taint other than CriticalAddonsOnly",
  source: SOURCES.clusterDocs,
  designOnly: true,
  *check({ design, before }) {
    const { cluster, pools } = design;
    const path = inCluster("defaultPool");
    const pool = poolNamed(design, cluster.defaultPool);
    if (!pool) {
      const old = poolNamed(before, cluster.defaultPool);
      const other = pools.find(({ mode }) => mode === "System") ?? pools[0];
      yield {
        path,
        message: `AKS requires a default node pool, but no node pool is named ${cluster.defaultPool}.`,
        fix:
          other && !old
            ? fixTo(`Make ${other.name} the default node pool`, path, other.name)
            : fixTo(
                `Add node pool ${cluster.defaultPool}`,
                NEW_POOL,
                old ?? poolSchema.parse({ name: cluster.defaultPool, ...POOLS.general }),
              ),
      };
    } else if (!pool.taints.every(isCriticalOnly))
      yield {
        path: inPool(pool, "taints"),
        message:
          "The default node pool accepts only the taint CriticalAddonsOnly=true:NoSchedule. Use another node pool for other taints.",
        fix: fixTo("Remove the other taints", inPool(pool, "taints"), pool.taints.filter(isCriticalOnly)),
      };
  },
};

const userModeFix = (path: Path) => fixTo("Make this a user node pool", path, "User");

const systemPools: AksRule = {
  id: "aks.system-pool",
  severity: "error",
  title: "A system node pool must run Linux, must not use Spot, and must have at least one node",
  source: SOURCES.systemPools,
  *check({ design, plannedPools }) {
    for (const [pool, at, { change }] of plannedPools) {
      if (!isSystem(design, pool)) continue;
      const why = `${pool.name} is a system node pool, so it`;
      // The default pool is a block of the cluster, and has no mode.
      const otherFix = only(change?.type === POOL, userModeFix(at("mode")));
      const field = at("size", pool.size.mode === "fixed" ? "count" : "min");
      if (isWindows(pool))
        yield {
          path: at("os"),
          message: `${why} must run Linux.`,
          fix: fixTo("Use Ubuntu", at("os"), "Ubuntu"),
          otherFix,
        };
      if (pool.spot)
        yield {
          path: at("spot"),
          message: `${why} cannot use spot instances.`,
          fix: fixTo("Disable Spot instances", at("spot"), false),
          otherFix,
        };
      if (nodeCounts(pool).min === 0)
        yield {
          path: field,
          message: `${why} needs at least one node.`,
          fix: fixTo("Keep at least one node", field, 1),
          otherFix,
        };
    }
  },
};

const systemSize: AksRule = {
  id: "aks.system-pool-size",
  severity: "warning",
  title: "A system node pool should have at least two nodes with 4 vCPUs, and no B-series VMs",
  source: SOURCES.systemPools,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (!isSystem(design, pool)) continue;
      const { name, machineType, size } = pool;
      const vcpus = machineNamed(machineType)?.vcpus ?? 4;
      const field = at("size", size.mode === "fixed" ? "count" : "min");
      if (vcpus < 4 || machineType.startsWith("Standard_B"))
        yield {
          path: at("machineType"),
          message: `A system node pool should use a VM size with at least 4 vCPUs that is not B-series. Node pool ${name} uses ${machineType}, with ${plural(vcpus, "vCPU")}.`,
        };
      if (nodeCounts(pool).min === 1)
        yield {
          path: field,
          message: `A system node pool should have at least two nodes, but node pool ${name} can have only one at its smallest size.`,
        };
    }
  },
};

const isAllowedOnSystem = ({ key, effect }: Taint) =>
  key === CRITICAL_ONLY.key || effect === "PREFER_NO_SCHEDULE";

const systemTaints: AksRule = {
  id: "aks.system-taint",
  severity: "error",
  title: "A system node pool must have no taints other than CriticalAddonsOnly and PreferNoSchedule taints",
  source: SOURCES.systemTaints,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      // The default pool has a narrower rule of its own.
      if (pool.mode !== "System" || pool.name === design.cluster.defaultPool) continue;
      const taint = pool.taints.find((own) => !isAllowedOnSystem(own));
      if (taint)
        yield {
          path: at("taints"),
          message: `${pool.name} is a system node pool, so AKS rejects its taint ${taint.key}. Only CriticalAddonsOnly and PreferNoSchedule taints are allowed.`,
          fix: userModeFix(at("mode")),
          otherFix: fixTo("Remove the rejected taints", at("taints"), pool.taints.filter(isAllowedOnSystem)),
        };
    }
  },
};

const MIN_PODS = 30;

const podCapacity: AksRule = {
  id: "aks.pod-room",
  severity: "error",
  title: `A node pool must be able to run at least ${MIN_PODS} pods`,
  source: SOURCES.addresses,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      const system = isSystem(design, pool);
      // A user pool may scale to zero, so its maximum size counts.
      const nodes = nodeCounts(pool)[system ? "min" : "max"];
      const pods = nodes * maxPodsOf(design, pool);
      if (nodes > 0 && pods < MIN_PODS)
        yield {
          path: at("maxPods"),
          severity: system ? "error" : "warning",
          message: `Node pool ${pool.name} can run only ${pods} pods on ${plural(nodes, "node")}, but AKS requires capacity for at least ${MIN_PODS}.`,
          fix: fixTo(`Set max pods per node to ${MIN_PODS}`, at("maxPods"), MIN_PODS),
        };
    }
  },
};

const spotSize: AksRule = {
  id: "aks.spot-size",
  severity: "warning",
  title: "A Spot node pool should autoscale, so that evicted nodes are replaced",
  source: SOURCES.spot,
  *check({ plannedPools }) {
    for (const [{ name, spot, size }, at] of plannedPools)
      if (spot && size.mode === "fixed" && size.count > 0)
        yield {
          path: at("size", "mode"),
          message: `Spot node pool ${name} does not autoscale, so evicted nodes are not replaced and the pool can shrink to zero.`,
          fix: fixTo(`Autoscale up to ${plural(size.count, "node")}`, at("size"), {
            ...size,
            mode: "autoscale",
            min: 0,
            max: size.count,
          }),
        };
  },
};

const workloadPool: AksRule = {
  id: "aks.no-workload-pool",
  severity: "warning",
  title: "At least one node pool should accept application pods",
  source: SOURCES.systemPools,
  designOnly: true,
  *check({ design: { cluster, pools } }) {
    if (cluster.arguments[PROVISIONING] === "Auto") return;
    if (pools[0] && pools.every(({ taints }) => taints.some(isCriticalOnly)))
      yield {
        path: inPool(pools[0], "taints"),
        message:
          "Every node pool has the CriticalAddonsOnly taint, so application pods cannot be scheduled. Add a user node pool.",
      };
  },
};

const SET_BY_AKS = [
  "node.kubernetes.io/instance-type",
  "topology.kubernetes.io/region",
  "topology.kubernetes.io/zone",
];

const reservedLabels: AksRule = {
  id: "aks.reserved-label",
  severity: "error",
  title: "Node labels must not use names or prefixes that AKS reserves",
  source: SOURCES.labels,
  *check({ plannedPools }) {
    for (const [{ labels, spot }, at] of plannedPools)
      for (const key of Object.keys(labels))
        if (
          SET_BY_AKS.includes(key) ||
          (/^kubernetes\.(azure\.com|io)\//.test(key) && !(spot && key === SPOT_KEY))
        )
          yield removalHit(
            at("labels", key),
            `AKS reserves ${SET_BY_AKS.includes(key) ? "the label" : "the prefix of the label"} ${key}. Use a different key.`,
          );
  },
};

export const POOL_RULES = [
  defaultPool,
  systemPools,
  systemSize,
  systemTaints,
  podCapacity,
  spotSize,
  workloadPool,
  reservedLabels,
];
