/** Finds the pools that a selector matches. */
import { ownValue } from "../../design/collections";
import type { Design } from "../../design/design";
import type { PoolList } from "../../design/path";
import type { Modeler } from "../../engine/cloud-parts";
import type { ClusterModel, Machine } from "../../engine/model";
import type { PoolSelector, Trait } from "./edit";

/** What a selector reads of a pool of either list. It is plain JSON. */
export interface SelectablePool {
  name: string;
  labels: Record<string, string>;
  machineTypes: string[];
  traits: Trait[];
}

/** Not a regular expression, which a pattern with many stars would keep busy for minutes. */
function matchesGlob(glob: string, text: string): boolean {
  const [first = "", ...parts] = glob.split("*");
  const last = parts.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

const matchesPattern = (pattern: string, text: string) =>
  pattern.split(",").some((glob) => matchesGlob(glob.trim().toLowerCase(), text.toLowerCase()));

/** As in kubectl, `team=data,tier!=web` is two conditions. A comma before a plain value separates alternatives. */
const hasLabels = ({ labels }: SelectablePool, wanted: string) =>
  wanted.split(/,(?=[^,]*=)/).every((condition) => {
    const [key = "", operator, ...pattern] = condition.split(/(!=|==?)/);
    if (!operator) return key.split(",").every((own) => ownValue(labels, own.trim()) !== undefined);
    const value = ownValue(labels, key.trim());
    return (value !== undefined && matchesPattern(pattern.join(""), value)) !== (operator === "!=");
  });

/** A Karpenter pool that may launch anything is not a GPU pool or an m5 pool, so all of its types must agree. */
const areAll = <T>(items: T[], test: (item: T) => boolean) => items.length > 0 && items.every(test);

export const matchesSelector = (pool: SelectablePool, { name, label, machineType, trait }: PoolSelector) =>
  (!name || matchesPattern(name, pool.name)) &&
  (!label || hasLabels(pool, label)) &&
  (!machineType || areAll(pool.machineTypes, (type) => matchesPattern(machineType, type))) &&
  (!trait || pool.traits.includes(trait));

type AnyPoolModel = NonNullable<ClusterModel[PoolList]>[number];

function selectable(pool: AnyPoolModel, isFixed: boolean): SelectablePool {
  const isManaged = "machine" in pool;
  const hardware: Pick<Machine, "accelerator">[] = isManaged ? [pool] : pool.machines;
  const isTpu = ({ accelerator }: (typeof hardware)[number]) => accelerator?.model.includes("tpu") ?? false;
  const has: Record<Trait, boolean> = {
    spot: isManaged ? pool.spot : pool.capacityTypes.includes("spot"),
    "on-demand": isManaged ? !pool.spot : pool.capacityTypes.includes("on-demand"),
    gpu: areAll(hardware, (own) => own.accelerator !== undefined && !isTpu(own)),
    tpu: areAll(hardware, isTpu),
    arm: pool.badges.includes("Arm"),
    windows: isManaged ? pool.badges.includes("Windows") : pool.os === "windows",
    autoscaled: !isFixed,
    fixed: isFixed,
    tainted: pool.taints.length > 0,
  };
  return {
    name: pool.name,
    labels: pool.labels,
    machineTypes: isManaged ? [pool.machine] : pool.machines.map(({ name }) => name),
    traits: (Object.keys(has) as Trait[]).filter((trait) => has[trait]),
  };
}

/** A cluster whose cloud runs all the nodes has none, whatever its design lists. */
export function selectablePools(cloud: Modeler, design: Design, list: PoolList): SelectablePool[] {
  const { pools, karpenterPools = [], takesPools } = cloud.clusterModel(design);
  if (list === "karpenterPools")
    return karpenterPools.map((pool) => selectable(pool, pool.replicas !== undefined));
  return takesPools ? pools.map((pool, i) => selectable(pool, design.pools[i]?.size.mode === "fixed")) : [];
}

/** The names of the pools that match, in the design's order. */
export const selectPools = (cloud: Modeler, design: Design, list: PoolList, selector: PoolSelector) =>
  selectablePools(cloud, design, list).flatMap((pool) => (matchesSelector(pool, selector) ? pool.name : []));
