import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { describeBlock } from "@/lib/design/describe-value";
import { applyEdits } from "@/lib/design/path";
import { useDesigner } from "../context";
import { toastProblems } from "../toast-problems";
import { Disclosure } from "./disclosure";

/** Lists the imported values that the bundle keeps although the design's fields would produce other values. */
export function ImportedValues() {
  const { editor, design, review, selection } = useDesigner();
  const [open, setOpen] = useState(false);
  const isResource =
    selection.part === "cluster" || (selection.part === "pools" && selection.pools.length === 1);
  if (!design.kept || !isResource) return null;
  const pool = design.pools[selection.pools[0] ?? -1]?.name;
  const { kept } = design;
  // A pool's launch template has imported values of its own.
  const entries = review.module.resources
    .filter(({ source }) => source.pool === pool && (source.main || pool !== undefined))
    .flatMap(({ address, source }) =>
      Object.entries(kept[address] ?? {}).map(([key, { real }]) => ({
        path: ["kept", address, key],
        label: key,
        resource: source.main ? undefined : address,
        real,
      })),
    );
  if (entries.length === 0) return null;
  return (
    <Disclosure
      title="Imported values"
      open={open}
      onToggle={() => setOpen(!open)}
      badges={<Badge label={String(entries.length)} />}
    >
      <p className="px-4 pb-1 text-xs text-faint">
        These values come from the imported cluster, and override the design in the exported Terraform. To use
        the design&apos;s value instead, edit the related field or choose “Stop overriding”.
      </p>
      <ul className="text-xs wrap-anywhere">
        {entries.map(({ path, label, resource, real }) => (
          <li key={path.join()} className="grid grid-cols-[1fr_auto] items-start gap-x-2 px-4 py-1.5">
            <span className="col-span-2">
              <span className="font-mono">{label}</span>
              {resource && <span className="block text-faint">in {resource}</span>}
            </span>
            <span className="whitespace-pre-wrap text-soft">{describeBlock(real)}</span>
            <button
              type="button"
              aria-label={`Stop overriding ${label}${resource ? ` in ${resource}` : ""}`}
              className="link font-medium"
              onClick={() => toastProblems(editor, editor.edit(applyEdits(design, [{ path }])))}
            >
              Stop overriding
            </button>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
