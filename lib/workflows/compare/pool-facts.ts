/** Compares two pools in the terms that all clouds share, where their fields cannot be compared. */
import type { Design, Pool } from "../../design/design";
import { fieldValue, type Field } from "../../design/fields";
import { memoize } from "../../design/memoize";
import { applyEdits, formatPath, poolNamed } from "../../design/path";
import type { PoolModel } from "../../engine/model";
import { UNKNOWN, type Difference } from "./difference";
import { applies, isUnknown, pathIn, scopeOf, type Holder, type Side } from "./holder";

export const modelOf = memoize(({ cloud, design }: Side) => cloud.clusterModel(design));

const poolModel = ({ side, pool }: Holder) => poolNamed(modelOf(side), pool?.name) as PoolModel;

/** `read` returns undefined for a value that is not known. */
function fact(
  left: Holder,
  right: Holder,
  label: string,
  read: (holder: Holder) => string | undefined,
  rest: Pick<Difference, "copy" | "obstacle">,
): Difference[] {
  const [own, other] = [read(left), read(right)];
  const show = (text?: string) => (text === undefined ? UNKNOWN : { text });
  const row = { id: label, label, left: show(own), right: show(other) };
  if (own === undefined || other === undefined) return [{ ...row, kind: "unknown" }];
  return own === other ? [] : [{ ...row, kind: "setting", ...rest }];
}

const zoneCount = (holder: Holder) =>
  (!isUnknown(holder, ["zones"]) && poolModel(holder).zones.length) || undefined;

/** The names of zones belong to a region, but their number decides what an outage does. */
export const zoneDifference = (left: Holder, right: Holder) =>
  fact(left, right, "Number of zones", (holder) => zoneCount(holder)?.toString(), {
    obstacle: "Choose the zones in the designer.",
  }).filter(({ kind }) => kind === "setting");

function machineText(holder: Holder): string | undefined {
  const { machine: name, accelerator } = poolModel(holder);
  const machine = holder.side.cloud.machines.find((listed) => listed.name === name);
  if (!machine || isUnknown(holder, ["machineType"])) return undefined;
  const { vcpus, memoryGib, arch } = machine;
  const gpus = accelerator && `${accelerator.count} × ${accelerator.model}`;
  return [`${vcpus} vCPU`, `${memoryGib} GiB`, gpus, arch === "arm" && "Arm"].filter(Boolean).join(" · ");
}

const SIZES = { count: "Node count", min: "Minimum nodes", max: "Maximum nodes" };

const sizeField = ({ side }: Holder, key: string) =>
  side.cloud.poolFields.find(({ path }) => formatPath(path) === `size.${key}`) as Field;

/** How many nodes each one of the field's value stands for. */
const multiplier = (holder: Holder, key: string) =>
  sizeField(holder, key).perZone?.(scopeOf(holder)) ? zoneCount(holder) : 1;

function total(holder: Holder, key: string): number | undefined {
  const [field, times] = [sizeField(holder, key), multiplier(holder, key)];
  return times && !isUnknown(holder, field.path) ? Number(fieldValue(field, holder.pool)) * times : undefined;
}

function sizeDifferences(left: Holder, right: Holder): Difference[] {
  const scaling = (holder: Holder) => {
    if (isUnknown(holder, ["size", "mode"])) return undefined;
    const { nodes, sizeUnknown } = poolModel(holder);
    const isFixed = (holder.pool as Pool).size.mode === "fixed";
    const size = isFixed ? `${nodes.max}` : `${nodes.min} to ${nodes.max}`;
    return { mode: isFixed ? "Fixed size" : "Autoscaled", size: sizeUnknown ? "" : `, ${size} in all zones` };
  };
  const mode = scaling(left)?.mode;
  if (!mode || mode !== scaling(right)?.mode) {
    const read = (holder: Holder) => scaling(holder) && `${scaling(holder)?.mode}${scaling(holder)?.size}`;
    return fact(left, right, "Scaling", read, { obstacle: "Choose the scaling mode in the designer." });
  }
  return Object.entries(SIZES).flatMap(([key, label]) => {
    const field = sizeField(right, key);
    if (!applies(field, scopeOf(right))) return [];
    const zones = multiplier(right, key) ?? 1;
    const value = (total(left, key) ?? 0) / zones;
    const copy = (design: Design) => applyEdits(design, [{ path: pathIn(right, field.path), value }]);
    const obstacle = `${right.pool?.name} counts its nodes per zone, and this total cannot be divided among its ${zones} zones.`;
    const read = (holder: Holder) => total(holder, key)?.toString();
    return fact(
      left,
      right,
      `${label} in all zones`,
      read,
      Number.isInteger(value) ? { copy } : { obstacle },
    );
  });
}

/** Machine types are compared by what they offer, and sizes as totals. */
export function acrossClouds(left: Holder, right: Holder): Difference[] {
  const named = (holder: Holder, shown: Difference["left"]) =>
    isUnknown(holder, ["machineType"]) ? shown : { ...shown, details: [poolModel(holder).machine] };
  const machines = fact(left, right, "Machine size", machineText, {
    obstacle: "Choose a machine type in the designer.",
  });
  return [
    ...machines.map((one) => ({ ...one, left: named(left, one.left), right: named(right, one.right) })),
    ...sizeDifferences(left, right),
  ];
}
