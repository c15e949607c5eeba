import { dollars } from "@/lib/engine/estimate/format";
import type { Accelerator, Machine } from "@/lib/engine/model";

export const acceleratorText = ({ count, model }: Accelerator) => `${count} × ${model}`;

export const priceText = (usd?: number) => (usd === undefined ? "Unknown" : dollars(usd));

/** What sets a machine type apart from an x86 one without accelerators. */
export const specialText = ({ accelerator, arch }: Machine) =>
  [accelerator && acceleratorText(accelerator), arch === "arm" && "Arm"].filter(Boolean).join(" ");

export function describeMachine({ vcpus, memoryGib, accelerator, arch }: Machine): string {
  return [
    `${vcpus} vCPU`,
    `${memoryGib} GiB`,
    accelerator && acceleratorText(accelerator),
    arch === "arm" && "Arm",
  ]
    .filter(Boolean)
    .join(" · ");
}

const TERM = /(?<=^|\s)(\d+(?:\.\d+)?)\s*(\+?)\s*(v?cpus?|cores?|gi?b|gpus?)(?=\s|$)|\S+/g;

function sizeOf(machine: Machine, unit: string): number {
  if (unit.startsWith("gpu")) return machine.accelerator?.count ?? 0;
  return unit.startsWith("g") ? machine.memoryGib : machine.vcpus;
}

function searchText({ name, family, arch, accelerator }: Machine): string {
  const kind = accelerator && !accelerator.model.includes("tpu") ? "gpu" : "";
  return [name, family, arch, accelerator?.model, kind].join(" ").toLowerCase();
}

export type PriceOf = (machine: Machine) => number | undefined;

/**
 * Every term must hold: part of a name, `gpu`, `arm`, a size such as `8 vcpu`, a least size such as `64+ gb`,
 * or a highest price such as `<$300`.
 */
export function searchMachines(machines: Machine[], query: string, priceOf: PriceOf): Machine[] {
  const tests = [...query.toLowerCase().matchAll(TERM)].map(
    ([term, amount, orMore, unit]) =>
      (machine: Machine) => {
        if (/^[<$]+\d+$/.test(term)) return (priceOf(machine) ?? Infinity) <= Number(term.replace(/\D/g, ""));
        if (!unit) return searchText(machine).includes(term);
        return orMore ? sizeOf(machine, unit) >= Number(amount) : sizeOf(machine, unit) === Number(amount);
      },
  );
  return machines.filter((machine) => tests.every((test) => test(machine)));
}
