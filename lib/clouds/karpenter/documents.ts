/** Writes Karpenter pools as NodePools and node classes. Nothing is added that would make a running node drift. */
import { groupBy, pickBy } from "../../design/collections";
import type { Design } from "../../design/design";
import {
  nodeClassName,
  nodePoolAddress,
  type ObjectMetadata,
  type Requirement,
} from "../../design/karpenter-pool";
import { memoize } from "../../design/memoize";
import { mergePatch } from "../../design/merge-settings";
import { TAINT_EFFECTS, type Taint } from "../../design/taints";
import { settingsOf } from "../../design/settings-text";
import { CAPACITY_TYPE } from "../../kubernetes/labels";
import type { YamlDocument } from "../../terraform/documents";
import type { KarpenterCloud, PoolOf, Spec } from "./provider";
import { hasValues } from "./requirements";

const isEmpty = (value: unknown) =>
  value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);

/** An object without the keys that hold nothing. */
export const compact = (object: Record<string, unknown>) =>
  pickBy(object, (value) => !isEmpty(value)) as Spec;

/** A pool's or a node class's `configuration`. Text with an error counts as empty, and a check reports it. */
export const patchOf = memoize(({ configuration }: { configuration?: string | undefined }) =>
  settingsOf(configuration),
);

export const oneOfValues = (key: string, values: string[]): Requirement[] =>
  values.length > 0 ? [{ key, operator: "In", values }] : [];

export const requirementsOf = <D extends Design>(cloud: KarpenterCloud<D>, design: D, pool: PoolOf<D>) => [
  ...pool.requirements.map((row) => (hasValues(row.operator) ? row : { ...row, values: [] })),
  ...oneOfValues(CAPACITY_TYPE, pool.capacityTypes),
  ...cloud.zoneRequirements(design, pool),
];

/** The CRD refuses an empty value. */
const taintsOf = (taints: Taint[]) =>
  taints.map(({ key, value, effect }) =>
    compact({ key, value: value || undefined, effect: TAINT_EFFECTS[effect] }),
  );

/** The NodePool's `spec` from its fields, before `configuration` is merged in. */
export function poolFieldsSpec<D extends Design>(cloud: KarpenterCloud<D>, design: D, pool: PoolOf<D>): Spec {
  const { group, kind } = cloud.providerOf(pool).nodeClass;
  const { labels, annotations, limits, disruption, expireAfter, terminationGracePeriod } = pool;
  return compact({
    replicas: pool.replicas,
    weight: pool.weight,
    template: compact({
      metadata: compact({ labels, annotations }),
      spec: {
        nodeClassRef: { group, kind, name: nodeClassName(pool) },
        requirements: requirementsOf(cloud, design, pool).map((requirement) => compact({ ...requirement })),
        ...compact({
          taints: taintsOf(pool.taints),
          startupTaints: taintsOf(pool.startupTaints),
          expireAfter,
          terminationGracePeriod,
        }),
      },
    }),
    limits: { ...limits.other, ...compact({ cpu: limits.cpu, memory: limits.memory }) },
    disruption: compact({
      ...disruption,
      budgets: disruption.budgets.map((budget) => compact({ ...budget })),
    }),
  });
}

export const poolSpec = <D extends Design>(cloud: KarpenterCloud<D>, design: D, pool: PoolOf<D>) =>
  mergePatch(poolFieldsSpec(cloud, design, pool), patchOf(pool)) as Spec;

/** It is undefined for an existing class, whose settings the design does not have. */
export const classSpec = <D extends Design>(cloud: KarpenterCloud<D>, design: D, pool: PoolOf<D>) =>
  pool.nodeClass.existing
    ? undefined
    : (mergePatch(cloud.classSpec(design, pool), patchOf(pool.nodeClass)) as Spec);

export const nodeClassAddress = <D extends Design>(cloud: KarpenterCloud<D>, pool: PoolOf<D>) =>
  `${cloud.providerOf(pool).nodeClass.kind}/${nodeClassName(pool)}`;

export const poolsOf = <D extends Design>(design: D) => (design.karpenterPools ?? []) as PoolOf<D>[];

/** The pools of each node class, by the class's address. */
export const poolsByClass = <D extends Design>(cloud: KarpenterCloud<D>, design: D) =>
  groupBy(poolsOf(design), (pool) => nodeClassAddress(cloud, pool));

const object = (
  apiVersion: string,
  kind: string,
  name: string,
  metadata: ObjectMetadata | undefined,
  spec: Spec,
) => ({
  apiVersion,
  kind,
  metadata: compact({ name, ...metadata }),
  spec,
});

/** The node classes come first, so that a NodePool is ready as soon as it is applied. */
export function documentsOf<D extends Design>(cloud: KarpenterCloud<D>, design: D): YamlDocument[] {
  const file = "node_pools.yaml";
  const classes = [...poolsByClass(cloud, design)].flatMap(([address, pools]): YamlDocument[] => {
    const pool = pools.find(({ nodeClass }) => !nodeClass.existing);
    const spec = pool && classSpec(cloud, design, pool);
    if (!spec) return [];
    const { group, version, kind } = cloud.providerOf(pool).nodeClass;
    const value = object(`${group}/${version}`, kind, nodeClassName(pool), pool.nodeClass.metadata, spec);
    return [{ address, file, pools: pools.map(nodePoolAddress), value }];
  });
  const pools = poolsOf(design).map((pool): YamlDocument => {
    const address = nodePoolAddress(pool);
    const value = object(
      "karpenter.sh/v1",
      "NodePool",
      pool.name,
      pool.metadata,
      poolSpec(cloud, design, pool),
    );
    return { address, file, pools: [address], value };
  });
  return [...classes, ...pools];
}
