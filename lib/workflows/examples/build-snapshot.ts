/** Makes the snapshot of an example cluster from its design and a short list of what runs on it. */
import { parseDesign, type LoadedDesign } from "../../clouds/load-design";
import { CLOUDS, type CloudId } from "../../clouds/registry";
import type { Design, Pool } from "../../design/design";
import { shortHash } from "../../design/hash";
import { TAINT_EFFECTS } from "../../design/taints";
import { HOSTNAME, INSTANCE_TYPE, REGION, ZONE } from "../../kubernetes/labels";
import type { CloudFacts } from "../../kubernetes/snapshot/cloud-facts";
import type { Budget, Node, PodSpec, Selector } from "../../kubernetes/snapshot/objects";
import { GIB } from "../../kubernetes/snapshot/quantity";
import type { Snapshot } from "../../kubernetes/snapshot/snapshot";

export interface ExampleWorkload extends Partial<Omit<PodSpec, "workload" | "requests" | "images">> {
  /** Such as `payments/ledger`. */
  id: string;
  kind?: "Deployment" | "StatefulSet" | "DaemonSet" | "Job" | "Pod";
  image: string;
  /** A DaemonSet runs in every pool, and has no replicas. */
  pool?: string;
  replicas?: number;
  cpus: number;
  gib: number;
  budget?: Pick<Budget, "minAvailable" | "maxUnavailable">;
  /** Each pod has a disk in its node's zone. */
  zonalDisk?: true;
  /** Its one pod selects its node by name. */
  pinned?: true;
}

export interface ExampleRunning {
  /** By pool name, its number of nodes. */
  nodes: Record<string, number>;
  kubeletVersion: string;
  serverVersion: string;
  osImage: string;
  /** The labels for one of the design's zones. */
  zoneLabels?(zone: string): Record<string, string>;
  workloads: ExampleWorkload[];
  cloud: CloudFacts;
}

export const matching = (key: string, value: string): Selector => [{ key, operator: "In", values: [value] }];

async function nodesOf(
  { cloud, design }: LoadedDesign,
  running: ExampleRunning,
): Promise<Map<string, Node[]>> {
  const { poolLabel } = (await CLOUDS[design.cloud as CloudId].live()).nodes;
  const { region, pools } = cloud.clusterModel(design);
  const { zoneLabels = (zone) => ({ [ZONE]: zone }), kubeletVersion, osImage } = running;
  const entries = pools.map(({ name: pool, machine, zones, labels, taints }, p) => {
    const {
      cpus = 0,
      memoryGib = 0,
      gpus = 0,
      pods = 110,
    } = cloud.estimator.node(design, design.pools[p] as Pool).allocatable ?? {};
    const nodes = Array.from({ length: running.nodes[pool] ?? 0 }, (_, i): Node => {
      const [name, zone] = [
        `${pool}-${shortHash(`${design.name} ${pool} ${i}`, 6)}`,
        zones[i % zones.length],
      ];
      return {
        name,
        labels: {
          [HOSTNAME]: name,
          "kubernetes.io/os": "linux",
          "kubernetes.io/arch": "amd64",
          [INSTANCE_TYPE]: machine,
          [REGION]: region,
          ...(zone && zoneLabels(zone)),
          [poolLabel]: pool,
          ...labels,
        },
        taints: taints.map(({ key, value, effect }) => ({ key, value, effect: TAINT_EFFECTS[effect] })),
        allocatable: {
          cpu: Math.round(cpus * 1000),
          memory: Math.round(memoryGib * GIB),
          pods,
          ...(gpus > 0 && { "nvidia.com/gpu": gpus }),
        },
        ...{ ready: true, cordoned: false, kubeletVersion, osImage },
      };
    });
    return [pool, nodes] as const;
  });
  return new Map(entries);
}

/** The pods of a pool go to its nodes in turn, and tolerate its taints. */
export async function buildSnapshot(
  given: Design,
  running: ExampleRunning,
  collectedAt: string,
): Promise<Snapshot> {
  const { cloud, design } = await parseDesign(given);
  const byPool = await nodesOf({ cloud, design }, running);
  const nodes = [...byPool.values()].flat();
  // A cloud lists every machine type that it offers, and trying another one is a new user's first edit.
  const { machines = {} } = running.cloud;
  const zones = Object.values(machines)[0]?.zones ?? [];
  const others = Object.fromEntries(cloud.machines.map(({ name }) => [name.toLowerCase(), { zones }]));
  const snapshot: Snapshot = {
    ...{ kind: "SlipwaySnapshot", formatVersion: 1, collectedAt, identity: cloud.identity(design) },
    ...{ serverVersion: running.serverVersion, notChecked: {}, nodes },
    ...{ workloads: [], specs: [], pods: [], budgets: [], volumes: [], deprecatedApis: [] },
    cloud: { description: { ...design }, ...running.cloud, machines: { ...others, ...machines } },
  };
  const turns = new Map<string | undefined, number>();
  for (const example of running.workloads) {
    const {
      id,
      kind = "Deployment",
      image,
      pool,
      replicas = 1,
      cpus,
      gib,
      budget,
      zonalDisk,
      pinned,
      ...spec
    } = example;
    const [namespace = "", name = ""] = id.split("/");
    const candidates = byPool.get(pool ?? "") ?? nodes;
    const first = kind === "DaemonSet" ? 0 : (turns.get(pool) ?? 0);
    turns.set(pool, first + replicas);
    const nodeOf = (i: number) => candidates[(first + i) % candidates.length] as Node;
    const hasReplicas = kind === "Deployment" || kind === "StatefulSet";
    const index =
      snapshot.workloads.push({
        namespace,
        name,
        kind,
        ...(hasReplicas && { replicas, minReadySeconds: 10 }),
      }) - 1;
    snapshot.specs.push({
      workload: index,
      labels: { app: name },
      requests: { cpu: Math.round(cpus * 1000), memory: Math.round(gib * GIB) },
      tolerations: kind === "DaemonSet" ? [{}] : (candidates[0]?.taints ?? []),
      images: [image],
      hasReadinessProbe: hasReplicas,
      ...(replicas > 1 && { prefersSpread: true }),
      ...(pinned && { nodeTerms: [matching(HOSTNAME, nodeOf(0).name)] }),
      ...spec,
    });
    if (budget) snapshot.budgets.push({ namespace, name, selector: matching("app", name), ...budget });
    for (let i = 0; i < (kind === "DaemonSet" ? nodes.length : replicas); i++) {
      const node = nodeOf(i);
      const nodeTerms = [matching(ZONE, node.labels[ZONE] ?? "")];
      const disk =
        zonalDisk && snapshot.volumes.push({ claim: `data-${name}-${i}`, state: "bound", nodeTerms }) - 1;
      snapshot.pods.push({
        name: kind === "Pod" ? name : `${name}-${kind === "StatefulSet" ? i : shortHash(`${id} ${i}`, 5)}`,
        ...{ spec: index, node: nodes.indexOf(node), state: "ready" },
        ...(disk !== undefined && { volumes: [disk] }),
      });
    }
  }
  return snapshot;
}
