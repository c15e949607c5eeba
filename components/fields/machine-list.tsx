import clsx from "clsx";
import { Check, Search } from "lucide-react";
import { useEffect, useId, useState, type KeyboardEvent } from "react";
import type { Machine } from "@/lib/engine/model";
import { priceText, searchMachines, specialText, type PriceOf } from "./machines";

const MAX_RESULTS = 150;

export interface ListProps {
  machines: Machine[];
  /** On demand, in US dollars per month. */
  priceOf: PriceOf;
  value: string;
  onPick(name: string): void;
}

/** Not built on `cmdk`, which the designer would have to load at once, since users type as soon as the list opens. */
export function MachineList({ machines, priceOf, value, onPick }: ListProps) {
  const [query, setQuery] = useState("");
  const typed = query.trim();
  const family = machines.find(({ name }) => name === value)?.family;
  // An exact match comes first. Before anything is typed, the current machine's family comes first.
  const rank = (machine: Machine) => Number(typed ? machine.name !== typed : machine.family !== family);
  const found = searchMachines(machines, query, priceOf).sort((a, b) => rank(a) - rank(b));
  const unlisted = /^\S+$/.test(typed) && found[0]?.name !== typed;
  const listed = found.slice(0, MAX_RESULTS);
  const names = [...listed.map(({ name }) => name), ...(unlisted ? [typed] : [])];
  const id = useId();
  const [active, setActive] = useState(() => Math.max(names.indexOf(value), 0));
  const activeId = active < names.length ? `${id}-${active}` : undefined;
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId, query]);

  function press(event: KeyboardEvent) {
    const last = names.length - 1;
    const next = { ArrowDown: active + 1, ArrowUp: active - 1, Home: 0, End: last }[event.key];
    const name = names[active];
    if (event.nativeEvent.isComposing) return;
    if (next !== undefined) setActive(Math.max(Math.min(next, last), 0));
    else if (event.key === "Enter" && name !== undefined) onPick(name);
    else return;
    event.preventDefault();
  }

  const optionProps = (index: number, name: string) => ({
    id: `${id}-${index}`,
    role: "option",
    "aria-selected": index === active,
    "data-selected": index === active,
    onPointerMove: () => setActive(index),
    onClick: () => onPick(name),
  });
  return (
    <div onKeyDown={press}>
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="text-faint" />
        <input
          role="combobox"
          aria-label="Search machine types"
          aria-expanded
          aria-autocomplete="list"
          aria-controls={id}
          aria-activedescendant={activeId}
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setActive(0);
          }}
          placeholder="Search by name, or try 8 vcpu, 64+ gb, gpu, arm, <$300"
          className="h-10 w-full outline-none"
        />
      </div>
      <div aria-hidden className="machine-row border-b py-1 pr-3 pl-3 text-2xs text-faint">
        <span />
        <span>Machine type</span>
        <span className="text-right">vCPU</span>
        <span className="text-right">Memory</span>
        <span className="text-right">Per month</span>
      </div>
      <div
        id={id}
        role="listbox"
        tabIndex={-1}
        aria-label="Machine types"
        className="h-64 overflow-y-auto p-1"
      >
        {listed.map((machine, index) => (
          <div key={machine.name} {...optionProps(index, machine.name)} className="option machine-row">
            <Check className={clsx(machine.name !== value && "invisible")} />
            <span className="truncate">
              <span className="font-mono text-xs">{machine.name}</span>{" "}
              <span className="text-2xs text-faint">{specialText(machine)}</span>
            </span>
            <span className="text-right text-xs text-soft tabular-nums">
              {machine.vcpus}
              <span className="sr-only"> vCPU</span>
            </span>
            <span className="text-right text-xs text-soft tabular-nums">{machine.memoryGib} GiB</span>
            <span className="text-right text-xs text-soft tabular-nums">{priceText(priceOf(machine))}</span>
          </div>
        ))}
        {unlisted && (
          <div {...optionProps(listed.length, typed)} className="option pl-7.5 text-soft">
            <span className="truncate">Use “{typed}”, which is not in Slipway&apos;s catalog</span>
          </div>
        )}
      </div>
      <p role="status" className="border-t px-3 py-1.5 text-2xs text-faint">
        {found.length} of {machines.length} machine types, with on-demand prices.
        {found.length > MAX_RESULTS && ` Only the first ${MAX_RESULTS} are listed, so search to find others.`}
      </p>
    </div>
  );
}
