/** What a node of a managed node group takes: vCPUs, storage and addresses. */
import { groupBy, sumOf } from "../../../design/collections";
import { literalId } from "../../../design/ids";
import { poolNamed } from "../../../design/path";
import { listOf } from "../../../design/words";
import type { ReadinessContext } from "../../../engine/live/live-cloud";
import { addressUse, quotaUse, unknownSize } from "../../../engine/live/readiness/cloud-capacity";
import { isNameOf, podsPerNode, type Use, type UsesOf } from "../../../engine/live/readiness/cloud-demand";
import { INSTANCE_TYPE } from "../../../kubernetes/labels";
import type { CloudFact } from "../../../kubernetes/snapshot/cloud-facts";
import { cniSettings } from "../cni-settings";
import { instanceTypes, isWindows, poolSubnetIds, poolZones } from "../effective-values";
import { machineNamed } from "../machines";
import { STORAGE_QUOTAS, vcpuQuota } from "../quotas";
import type { EksDesign, EksPool } from "../schema";
import { volumesOf } from "../volumes";
import { hasNewVpc } from "../schema/scope";

type Context = ReadinessContext<EksDesign>;
type Subnets = CloudFact<"subnets">;

/** A design has zone IDs, and the offers have this account's zone names. It is empty unless all are known. */
function zoneNames(zones: string[], { snapshot }: Context): string[] {
  const names = zones.map(
    (zone) => snapshot.cloud.subnets?.find(({ zoneId }) => zoneId === zone)?.zone ?? zone,
  );
  return names.some((name) => /-az\d+$/.test(name)) ? [] : names;
}

/** The subnets that a group has in a design. It is empty if the snapshot does not have them all. */
function subnetsOf(pool: EksPool, design: EksDesign, context: Context): Subnets {
  const { before, snapshot } = context;
  const all = snapshot.cloud.subnets ?? [];
  const ids = hasNewVpc({ design }) ? undefined : literalId(poolSubnetIds(design, pool));
  if (ids?.length) {
    const named = all.filter(({ name }) => ids.includes(name));
    return named.length === new Set(ids).size ? named : [];
  }
  // The design does not have the IDs, so they come from a running group that it puts in the same subnets.
  const placeOf = (own: EksPool, of: EksDesign) => JSON.stringify([poolSubnetIds(of, own), own.public]);
  const zones = poolZones(design, pool);
  const inZones = all.filter(
    ({ zone, zoneId }) => zones.length === 0 || zones.some((own) => own === zoneId || own === zone),
  );
  for (const old of [poolNamed(before, pool.name) ?? [], ...before.pools].flat()) {
    if (placeOf(old, before) !== placeOf(pool, design)) continue;
    const own = inZones.filter(({ pools }) => pools.some((name) => isNameOf(name, old, context)));
    if (own.length >= Math.max(zones.length, 1)) return own;
  }
  return [];
}

function disksOf(pool: EksPool, context: Context) {
  const { amiType, launchTemplate } = pool;
  const system = amiType.startsWith("BOTTLEROCKET") ? 4 : 0;
  const isGp2 = launchTemplate.mode === "none" && amiType.startsWith("AL2_");
  if (launchTemplate.mode !== "existing")
    return volumesOf(pool).map(({ type, sizeGb }) => ({ type: isGp2 ? "gp2" : type, gib: sizeGb }));
  const disks = context.snapshot.cloud.launchTemplates?.find(({ pool: name }) =>
    isNameOf(name, pool, context),
  )?.disks;
  // A template with no volumes leaves them to the AMI.
  return disks?.length === 0 ? [{ type: "gp3", gib: 20 + system }] : disks;
}

/** An On-Demand group starts its first instance type. A Spot group may start any, so the largest counts. */
export const quotaUses: UsesOf<EksDesign> = (pool, _design, context) => {
  const { snapshot } = context;
  const use = (code: string | undefined, what: string, each: number): Use => {
    const quota = snapshot.cloud.quotas?.find(({ id }) => id === code);
    return quota ? quotaUse(quota, each) : `The snapshot does not have the quota for ${what}.`;
  };
  const types = pool.spot ? instanceTypes(pool) : [pool.machineType];
  const vcpus = [...groupBy(types, (type) => vcpuQuota(type, pool.spot))].map(([code, own]) => {
    const sizes = own.map((type) => snapshot.cloud.machines?.[type]?.vcpus ?? machineNamed(type)?.vcpus ?? 0);
    const unknown = own[sizes.indexOf(0)];
    return unknown ? unknownSize(unknown, snapshot) : use(code, `${own[0]} instances`, Math.max(...sizes));
  });
  const disks = disksOf(pool, context);
  if (!disks)
    return [
      ...vcpus,
      snapshot.notChecked.launchTemplates ??
        `The snapshot does not have the launch template of ${pool.name}.`,
    ];
  const storage = [...groupBy(disks, ({ type }) => type)].map(([type, own]) =>
    use(
      STORAGE_QUOTAS.get(type),
      `${type} volumes`,
      sumOf(own, ({ gib }) => gib),
    ),
  );
  return [...vcpus, ...storage];
};

const PREFIX_SIZE = 16;

function cniOf(pool: EksPool, design: EksDesign, { snapshot, poolNodes }: Context) {
  const addon = snapshot.cloud.addons?.find(({ name }) => name === "vpc-cni");
  const designed = design.cluster.addons.find(({ name }) => name === "vpc-cni");
  const settings = designed?.configuration ? cniSettings(designed.configuration) : (addon?.settings ?? {});
  const [count = 0, each = 0] = snapshot.cloud.machines?.[pool.machineType]?.interfaces ?? [];
  // The setting may be on the DaemonSet, which a snapshot cannot read. A pod limit beyond the interfaces shows it.
  const exceedsInterfaces = (poolNodes.get(pool.name) ?? []).some((i) => {
    const { labels, allocatable } = snapshot.nodes[i] ?? {};
    const [own = 0, per = 0] = snapshot.cloud.machines?.[labels?.[INSTANCE_TYPE] ?? ""]?.interfaces ?? [];
    return own > 0 && (allocatable?.pods ?? 0) > own * (per - 1) + 2;
  });
  const target = (name: string) => (settings[name] === undefined ? undefined : Number(settings[name]));
  return {
    isInstalled:
      Boolean(addon ?? designed) ||
      snapshot.workloads.some(({ name, kind }) => name === "aws-node" && kind === "DaemonSet"),
    usesPrefixes:
      settings.ENABLE_PREFIX_DELEGATION === "true" ||
      (!settings.ENABLE_PREFIX_DELEGATION && exceedsInterfaces),
    isCustom: settings.AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG === "true",
    /** The addresses that a node with this many pods holds for them, if IP targets decide that. */
    targeted: (pods: number) =>
      target("WARM_IP_TARGET") || target("MINIMUM_IP_TARGET")
        ? Math.max(pods + (target("WARM_IP_TARGET") ?? 0), target("MINIMUM_IP_TARGET") ?? 0)
        : undefined,
    warmInterfaces: target("WARM_ENI_TARGET") ?? 1,
    warmPrefixes: target("WARM_PREFIX_TARGET") ?? 1,
    interfaces: count > 0 && each > 1 ? { count, each } : undefined,
  };
}

/** What a node takes for its pods, beyond its own address: single addresses, or /28 prefixes. */
function podDemand(pool: EksPool, cni: ReturnType<typeof cniOf>, context: Context) {
  const pods = podsPerNode(pool, context);
  const targeted = cni.targeted(pods);
  // Windows nodes get their addresses from the VPC resource controller, which keeps three spare.
  if (isWindows(pool)) return { addresses: pods + 3 };
  if (cni.usesPrefixes) {
    const prefixes = targeted
      ? Math.ceil(targeted / PREFIX_SIZE)
      : Math.ceil(pods / PREFIX_SIZE) + cni.warmPrefixes;
    return { addresses: prefixes * PREFIX_SIZE, prefixes };
  }
  if (!cni.interfaces) return unknownSize(pool.machineType, context.snapshot);
  const { count, each } = cni.interfaces;
  const attached = Math.min(
    Math.ceil((targeted ?? pods) / (each - 1)) + (targeted ? 0 : cni.warmInterfaces),
    count,
  );
  return { addresses: Math.min((targeted ?? Infinity) + attached, attached * each) - 1 };
}

const total = (subnets: Subnets, key: "freeAddresses" | "freePrefixes") =>
  subnets.every((own) => own[key] !== undefined) ? sumOf(subnets, (own) => own[key] ?? 0) : undefined;

const subnetsText = (subnets: Subnets) => `${listOf(subnets.map(({ name }) => name))} (${subnets[0]?.zone})`;

/** Auto Scaling spreads a group evenly over its zones, and in a zone uses whichever subnet has room. */
export const addressUses: UsesOf<EksDesign> = (pool, design, context) => {
  const { cloud, notChecked } = context.snapshot;
  const byZone = groupBy(subnetsOf(pool, design, context), ({ zone }) => zone);
  if (byZone.size === 0) return [`The snapshot does not have the subnets of ${pool.name}.`];
  const cni = cniOf(pool, design, context);
  const demand =
    design.cluster.arguments["kubernetes_network_config.ip_family"] === "ipv6"
      ? { addresses: 0 }
      : cni.isInstalled
        ? (notChecked.pods ?? podDemand(pool, cni, context))
        : "The snapshot does not show the VPC CNI, so Slipway cannot tell how many addresses the pods take.";
  return [...byZone].flatMap(([zone, own]): Use[] => {
    const take = (subnets: Subnets, each: number) =>
      addressUse(subnetsText(subnets), total(subnets, "freeAddresses"), each, byZone.size);
    if (typeof demand === "string") return [take(own, 1), demand];
    const forPods = (cloud.subnets ?? []).filter(
      (subnet) => subnet.zone === zone && subnet.uses.includes("pods") && !own.includes(subnet),
    );
    if (cni.isCustom && forPods.length === 0)
      return [
        take(own, 1),
        `The VPC CNI uses custom networking, and the snapshot does not show its pod subnet in ${zone}.`,
      ];
    const hasPodSubnet = forPods.length > 0 && demand.addresses > 0;
    const uses = hasPodSubnet
      ? [take(own, 1), take(forPods, demand.addresses + 1)]
      : [take(own, demand.addresses + 1)];
    if (!demand.prefixes) return uses;
    const podSubnets = hasPodSubnet ? forPods : own;
    const free = total(podSubnets, "freePrefixes");
    return [
      ...uses,
      free === undefined
        ? `Counting the free /28 prefixes in ${subnetsText(podSubnets)} needs the permission ec2:DescribeNetworkInterfaces.`
        : {
            name: `/28 prefixes in ${subnetsText(podSubnets)}`,
            free,
            each: demand.prefixes,
            spread: byZone.size,
          },
    ];
  });
};

/** Auto Scaling can start any of the group's instance types that a zone has. */
export function hardware(pool: EksPool, context: Context) {
  const { after, snapshot, newNodes } = context;
  const types = instanceTypes(pool);
  const found = types.flatMap((type) => snapshot.cloud.machines?.[type] ?? []);
  const offered = found.length > 0 ? [...new Set(found.flatMap(({ zones }) => zones))].sort() : undefined;
  const zones =
    [
      subnetsOf(pool, after, context).flatMap(({ zone }) => zone ?? []),
      zoneNames(poolZones(after, pool), context),
      zoneNames(newNodes.get(pool.name)?.zones ?? [], context),
    ].find((own) => own?.length) ?? [];
  if (offered && zones.length === 0) return [`Slipway does not know the zones of ${pool.name}.`];
  return [{ name: types.join(" or "), field: ["machineType"], offered, zones: [...new Set(zones)].sort() }];
}
