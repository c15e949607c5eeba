/** What a pool's card and its row in the table both say. */
import { acceleratorText } from "@/components/fields/machines";
import { capitalize, plural } from "@/lib/design/words";
import type { KarpenterPoolModel } from "@/lib/engine/model";
import type { ScenePool } from "./scene";

/** A pool's capacity type unless it is only on-demand, and a managed pool's accelerator. */
export function traitsOf(pool: ScenePool): { capacity?: string; accelerator?: string } {
  if (pool.list === "pools")
    return {
      capacity: pool.spot ? "Spot" : undefined,
      accelerator: pool.accelerator && acceleratorText(pool.accelerator),
    };
  const { capacityTypes } = pool;
  const isOnDemand = capacityTypes.every((type) => type === "on-demand");
  return {
    capacity: isOnDemand ? undefined : capitalize(capacityTypes.join(" or ")),
  };
}

export function matchingText({ machines, uncheckedKeys }: KarpenterPoolModel): string {
  if (machines.length === 0) return "No matching types";
  return `${uncheckedKeys.length > 0 ? "Up to " : ""}${plural(machines.length, "matching type")}`;
}

const UNITS = { nodes: "nodes", cpus: "vCPU", memoryGib: "GiB", gpus: "GPU" } as const;

export function limitsText({ limits, replicas }: KarpenterPoolModel): string {
  if (replicas !== undefined) return plural(replicas, "node");
  const parts = Object.entries(UNITS).flatMap(([key, unit]) => {
    const limit = limits[key as keyof typeof UNITS];
    return limit === undefined ? [] : `${limit.toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`;
  });
  return parts.length > 0 ? `Limit ${parts.join(", ")}` : "No limit";
}
