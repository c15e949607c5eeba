import type { ClusterSummary } from "@/lib/api/clusters";

type Named = Pick<ClusterSummary, "name" | "region" | "identity">;

const detailsOf = ({ identity, region }: Named) => [identity?.account, region, identity?.place];

/** A cluster's name. If the other cluster has the same name, it is followed by what tells them apart. */
export function labelBeside(own: Named, other: Named | undefined, position: "first" | "second"): string {
  if (own.name !== other?.name) return own.name;
  const theirs = detailsOf(other);
  return `${own.name} (${detailsOf(own).find((text, i) => text && text !== theirs[i]) ?? position})`;
}
