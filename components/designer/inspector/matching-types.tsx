import clsx from "clsx";
import { ChevronRight, CircleAlert } from "lucide-react";
import { useState } from "react";
import { matchingText } from "@/components/canvas/pool-text";
import { priceText, specialText } from "@/components/fields/machines";
import { ShowMore } from "@/components/ui/show-more";
import { listOf } from "@/lib/design/words";
import { monthly } from "@/lib/engine/estimate/estimator";
import type { Machine } from "@/lib/engine/model";
import { useDesigner } from "../context";

function rangeOf(machines: Machine[], key: "vcpus" | "memoryGib"): string {
  const sizes = machines.map((machine) => machine[key]);
  return [...new Set([Math.min(...sizes), Math.max(...sizes)])]
    .map((size) => size.toLocaleString("en"))
    .join("–");
}

/** The machine types that the selected Karpenter pool can launch. It stays in view while the requirements are edited. */
export function MatchingTypes() {
  const { design, scene, selection } = useDesigner();
  const [open, setOpen] = useState(true);
  const [index = -1, ...others] = selection.pools;
  const pool = scene.clusterModel.karpenterPools?.[index];
  if (!pool || others.length > 0) return null;
  const { machines, uncheckedKeys } = pool;
  const hasTypes = machines.length > 0;
  const priceOf = ({ name }: Machine) => monthly(scene.cloud.estimator.hourly(name, design.cluster.region));
  return (
    <section
      aria-label="Matching types"
      className="sticky -bottom-12 z-10 mt-2 -mb-2 border-t border-edge bg-page text-xs"
    >
      <button
        type="button"
        aria-expanded={open && hasTypes}
        disabled={!hasTypes}
        onClick={() => setOpen(!open)}
        className="flex h-8 w-full items-center gap-1.5 px-4 -outline-offset-2 enabled:hover:bg-wash/60"
      >
        {!hasTypes && <CircleAlert className="text-bad" />}
        <span role="status" className={clsx("mr-auto shrink-0 font-semibold", !hasTypes && "text-bad")}>
          {matchingText(pool)}
        </span>
        {hasTypes && (
          <>
            <span className="truncate text-faint tabular-nums">
              {rangeOf(machines, "vcpus")} vCPU · {rangeOf(machines, "memoryGib")} GiB
            </span>
            <ChevronRight className={clsx("text-faint transition-transform", open && "rotate-90")} />
          </>
        )}
      </button>
      {hasTypes && uncheckedKeys.length > 0 && (
        <p className="px-4 pb-1.5 wrap-anywhere text-warn">
          Not checked: {listOf(uncheckedKeys, 3)}. Fewer types may match.
        </p>
      )}
      {hasTypes && open && (
        <div
          tabIndex={0}
          role="group"
          aria-label="Types, the cheapest first"
          className="max-h-32 overflow-y-auto px-4 pb-1.5 -outline-offset-2"
        >
          <ShowMore items={machines} step={30}>
            {(shown) => (
              <table className="w-full text-right leading-5 whitespace-nowrap text-soft tabular-nums">
                <thead className="sticky top-0 bg-page text-2xs text-faint">
                  <tr className="*:font-normal">
                    <th className="text-left">Type</th>
                    <th className="pl-2">vCPU</th>
                    <th className="pl-2">GiB</th>
                    <th className="pl-2">Per month</th>
                  </tr>
                </thead>
                <tbody>
                  {shown.map((machine) => (
                    <tr key={machine.name}>
                      <td
                        title={`${machine.name} ${specialText(machine)}`}
                        className="w-full max-w-0 truncate text-left"
                      >
                        <span className="font-mono text-ink">{machine.name}</span>{" "}
                        <span className="text-2xs text-faint">{specialText(machine)}</span>
                      </td>
                      <td className="pl-2">{machine.vcpus}</td>
                      <td className="pl-2">{machine.memoryGib}</td>
                      <td>{priceText(priceOf(machine))}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            )}
          </ShowMore>
        </div>
      )}
    </section>
  );
}
