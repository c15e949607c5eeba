import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ShowMore } from "@/components/ui/show-more";
import type { Difference, Shown } from "@/lib/workflows/compare/difference";

export interface Selection {
  ids: ReadonlySet<string>;
  set(differences: Difference[], on: boolean): void;
}

interface Props {
  label: string;
  /** The headings of the three columns. */
  columns: [ReactNode, ReactNode, ReactNode];
  differences: Difference[];
  /** Left out if nothing can be copied. */
  selection?: Selection | undefined;
}

const CELL = "px-2 py-2 sm:px-4";

function Value({ shown: { text, details = [], isAbsent } }: { shown: Shown }) {
  return (
    <td className={CELL}>
      <div
        className={clsx(
          "whitespace-pre-wrap",
          isAbsent && "text-faint",
          text.includes("\n") && "font-mono text-xs",
        )}
      >
        {text}
      </div>
      {details.map((detail) => (
        <div key={detail} className="text-xs whitespace-pre-wrap text-soft">
          {detail}
        </div>
      ))}
    </td>
  );
}

function Row({ difference, selection }: { difference: Difference } & Pick<Props, "selection">) {
  const { id, label, left, right, copy, caution, obstacle } = difference;
  const isChosen = selection?.ids.has(id) ?? false;
  const note = selection && (obstacle ?? caution);
  return (
    <tr className={clsx("border-t align-top", isChosen && "bg-accent-tint")}>
      <th scope="row" className={clsx(CELL, "font-normal text-soft")}>
        <label className="flex gap-2.5">
          {selection && (
            <input
              type="checkbox"
              checked={isChosen}
              disabled={!copy}
              onChange={({ target }) => selection.set([difference], target.checked)}
              className="mt-0.75 size-3.5 shrink-0 accent-accent"
            />
          )}
          <span className="min-w-0">
            {label}
            {note && (
              <span className={clsx("flex gap-1 text-xs", obstacle ? "text-faint" : "text-warn")}>
                {!obstacle && <TriangleAlert className="mt-0.5 size-3" />}
                {note}
              </span>
            )}
          </span>
        </label>
      </th>
      <Value shown={left} />
      <Value shown={right} />
    </tr>
  );
}

export function DifferenceTable({ label, columns, differences, selection }: Props) {
  return (
    <ShowMore items={differences} step={60}>
      {(shown) => (
        <table aria-label={label} className="w-full table-fixed text-left wrap-anywhere">
          <thead className="bg-wash/60">
            <tr>
              {columns.map((heading, i) => (
                <th key={i} scope="col" className={clsx(CELL, "font-medium", i === 0 && "w-[36%]")}>
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((difference) => (
              <Row key={difference.id} difference={difference} selection={selection} />
            ))}
          </tbody>
        </table>
      )}
    </ShowMore>
  );
}
