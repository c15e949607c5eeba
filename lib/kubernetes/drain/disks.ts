/**
 * The limits on disks that a snapshot does not show: how many a node can attach, where a StorageClass creates them, and
 * how large a new node's own is. They matter only if the pod's place depends on them, and the workload is then not checked.
 */
import { sumOf } from "../../design/collections";
import { memoize } from "../../design/memoize";
import { INSTANCE_TYPE, ZONE } from "../labels";
import { STORAGE } from "../snapshot/quantity";
import type { Fit } from "./fit";
import { flowsOf } from "./flows";
import type { Host, Site } from "./layout";
import { disksOf, disksPerPod, isEphemeral } from "./pod-disks";
import { hasTwins } from "./rolls";
import { UNKNOWN_STORAGE } from "./scenario";
import type { Words } from "./unknowns";
import { CPU } from "./vector";
import type { Group, Reach, World } from "./world";

const machineOf = ({ labels, size }: Site) => `${labels[INSTANCE_TYPE]} ${size[CPU]}`;

const attachmentsOf = memoize(({ world, moves }: Fit) => {
  const { catalog, scenario, hosts, successors } = world;
  const staying = new Map<Host, number>();
  /** What one node has attached, another of its machine type can. */
  const seen = new Map<string, number>();
  const before = hosts.map((host, node) => {
    let [all, ready, kept] = [0, 0, 0];
    for (const pod of catalog.podsOn[node]!) {
      const disks = disksOf(catalog, pod);
      all += disks;
      if (pod.state === "ready") ready += disks;
      if (moves[pod.id]?.stuck ?? true) kept += disks;
    }
    seen.set(machineOf(host.site), Math.max(seen.get(machineOf(host.site)) ?? 0, ready));
    staying.set(host, kept);
    return all;
  });
  const limitOf = memoize((site: Site) =>
    Math.max(
      scenario.diskLimit?.(site.labels, Math.ceil(site.size[CPU]! / 1000)) ?? Infinity,
      seen.get(machineOf(site)) ?? 0,
    ),
  );
  const outgrown = new Set(
    successors.flatMap((next, node) => (next && before[node]! > limitOf(next.site) ? next.site : [])),
  );
  const flows = flowsOf(world).map(({ reach, groups }) => ({
    reach,
    disks: sumOf(groups, (group) => sumOf(group.moves, ({ pod }) => disksOf(catalog, pod))),
  }));
  /** The disks that may arrive on these nodes, and how many more each node takes, the fewest first. */
  const loadOn = memoize(({ sites, has }: Reach) => ({
    arriving: sumOf(flows, ({ reach, disks }) =>
      disks && reach.sites.some((site) => has.has(site)) ? disks : 0,
    ),
    free: sites
      .flatMap((site) =>
        site.spare
          ? Array<number>(site.spare.count).fill(limitOf(site))
          : site.hosts.map((host) => limitOf(site) - (staying.get(host) ?? 0)),
      )
      .sort((a, b) => a - b),
  }));
  return { limitOf, outgrown, loadOn };
});

/** How many of the group's nodes the other disks can fill too far for one of its pods. */
function fillable(fit: Fit, group: Group, disks: number): number {
  const { outgrown, loadOn } = attachmentsOf(fit);
  if (hasTwins(fit.world, group) && !group.homes.some((site) => outgrown.has(site!))) return 0;
  const { arriving, free } = loadOn(group.reach);
  let others = arriving - disks;
  const open = free.findIndex((slots) => (others -= Math.max(0, slots - disks + 1)) < 0);
  return open < 0 ? free.length : open;
}

function zoneDoubt({ hosts }: World, { moves }: Group, targets: Pick<Site, "labels">[]): Words | undefined {
  if (!isEphemeral(moves[0]!.pod)) return undefined;
  const zones = moves.map(({ pod }) => hosts[pod.node!]!.site.labels[ZONE]);
  const remaining = new Set(targets.map(({ labels }) => labels[ZONE]));
  if (zones.some((zone) => zone === undefined || remaining.has(zone))) return undefined;
  return {
    reason: `Its pods must leave ${zones[0]}, and the snapshot does not show whether the StorageClass of their ephemeral volumes allows another zone.`,
    remedy: "Check that the StorageClass's allowedTopologies include a zone that still has nodes.",
  };
}

function storageDoubt({ catalog }: World, { template, reach }: Group): Words | undefined {
  if (!template.spec.requests[STORAGE]) return undefined;
  const resource = catalog.resources.indexOf(STORAGE);
  if (!reach.sites.some(({ size }) => size[resource] === UNKNOWN_STORAGE)) return undefined;
  return {
    reason: "Its pods request ephemeral storage, and Slipway does not know how much the new nodes have.",
    remedy:
      "Check that the disk that stores the kubelet's data on the new nodes is large enough for the requests.",
  };
}

/** Why disks may keep the pods of a group that otherwise fits off the nodes. */
export function diskDoubt(fit: Fit, group: Group): Words | undefined {
  const { world } = fit;
  // `provisionsOf` has checked these nodes' storage, and the disks that they can attach.
  const offers = fit.provisions.get(group)?.offers;
  if (offers) return zoneDoubt(world, group, offers);
  const [storage, disks] = [storageDoubt(world, group), disksPerPod(world, group)];
  if (storage || disks === 0) return storage;
  const closed = fillable(fit, group, disks);
  if (closed === 0 || fit.fitsWithout(group, closed)) return zoneDoubt(world, group, group.reach.sites);
  const { limitOf, loadOn } = attachmentsOf(fit);
  return {
    reason: `The nodes that it can use may be able to attach only ${Math.min(...group.reach.sites.map(limitOf))} disks each, and up to ${loadOn(group.reach).arriving} move to them. The snapshot does not have their actual limits.`,
    remedy:
      "Check the limit of the machine type, which `kubectl describe csinode` shows for a running node. If it is too low, add nodes or use a larger machine type.",
  };
}
