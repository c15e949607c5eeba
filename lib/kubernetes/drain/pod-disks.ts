import type { Catalog, Pod } from "./catalog";
import type { Group, World } from "./world";

export const isEphemeral = ({ template }: Pod) => template.spec.localData?.includes("ephemeral") ?? false;

/** A file share has no node affinity, and a local volume is not attached. */
export function disksOf({ snapshot: { volumes } }: Catalog, pod: Pod): number {
  let disks = Number(isEphemeral(pod));
  if (pod.volumes) for (const i of pod.volumes) if (volumes[i]!.nodeTerms && !volumes[i]!.local) disks++;
  return disks;
}

export const disksPerPod = ({ catalog }: World, { moves }: Group) =>
  moves.reduce((most, { pod }) => Math.max(most, disksOf(catalog, pod)), 0);
