import { Plus, X } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "@/components/ui/button";
import type { ControlProps } from "./control-props";
import type { CellValue } from "./form-value";

interface Props extends ControlProps<CellValue[][]> {
  noun: string;
  /**
   * A wide column holds long values, such as ARNs, and gets a line to itself. One that is `last` does too, below the
   * others, since it grows with its items.
   */
  columns: { label: string; wide?: boolean; last?: boolean; isHidden?(row: CellValue[]): boolean }[];
  blank: CellValue[];
  cell(column: number, props: ControlProps<CellValue>, row: CellValue[]): ReactNode;
}

const hasLines = (cell: CellValue | undefined) => typeof cell === "string" && cell.includes("\n");

/** A map's entries or a table's rows. Two short columns sit on a line; others go in a small form of their own. */
export function RowsInput({ noun, columns, blank, cell, labelProps, value: rows, onChange }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const boxed = columns.length > 2 || (columns.length > 1 && columns.some(({ wide, last }) => wide || last));
  const ordered = [...columns.entries()].sort(([, a], [, b]) => Number(a.last ?? 0) - Number(b.last ?? 0));
  const focusLast = (selector: string) =>
    [...(box.current?.querySelectorAll<HTMLElement>(selector) ?? [])].at(-1)?.focus();

  function add() {
    flushSync(() => onChange([...rows, blank]));
    focusLast("[data-cell='0'] :is(input, textarea, button)");
  }
  function remove(index: number) {
    onChange(rows.toSpliced(index, 1), true);
    focusLast("button");
  }

  return (
    <div ref={box} className="space-y-1.5">
      {rows.map((row, i) => (
        <div
          key={i}
          className={boxed ? "flex gap-1 rounded-md border bg-page p-2 pr-1" : "flex items-start gap-1"}
        >
          <div className="flex min-w-0 flex-1 flex-wrap gap-1.5">
            {ordered.map(
              ([column, { label, wide, last, isHidden }]) =>
                !isHidden?.(row) && (
                  <div
                    key={label}
                    data-cell={column}
                    className={wide || last || hasLines(row[column]) ? "w-full" : "min-w-0 grow basis-2/5"}
                  >
                    {boxed && (
                      <p aria-hidden className="mb-0.5 text-2xs text-faint">
                        {label}
                      </p>
                    )}
                    {cell(
                      column,
                      {
                        labelProps: {
                          "aria-label": `${label} ${i + 1}`,
                          "aria-describedby": labelProps["aria-describedby"],
                        },
                        value: row[column] ?? "",
                        placeholder: boxed ? undefined : label,
                        onChange: (next, done) => onChange(rows.with(i, row.with(column, next)), done),
                      },
                      row,
                    )}
                  </div>
                ),
            )}
          </div>
          <IconButton
            small
            icon={X}
            label={`Remove ${noun} ${i + 1}`}
            className={boxed ? undefined : "mt-1"}
            onClick={() => remove(i)}
          />
        </div>
      ))}
      <Button small icon={Plus} onClick={add}>
        Add {noun}
      </Button>
    </div>
  );
}
