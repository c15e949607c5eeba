import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  title: string;
  /** Uses the smaller style of a block inside "All arguments". */
  minor?: boolean;
  open: boolean;
  disabled?: boolean;
  badges?: ReactNode;
  onToggle(): void;
  children: ReactNode;
}

/** A section of the inspector. */
export function Disclosure({ title, minor, open, disabled, badges, onToggle, children }: Props) {
  const Heading = minor ? "h4" : "h3";
  return (
    <div className={clsx(!minor && "border-b", open && "pb-2")}>
      <Heading>
        <button
          type="button"
          aria-expanded={open}
          disabled={disabled}
          onClick={onToggle}
          className={clsx(
            "flex w-full items-center gap-1.5 px-4 -outline-offset-2 enabled:hover:bg-wash/60",
            minor ? "h-7 font-mono text-xs text-soft" : "h-10 font-semibold",
          )}
        >
          <span className="mr-auto truncate">{title}</span>
          {badges}
          <ChevronRight className={clsx("text-faint transition-transform", open && "rotate-90")} />
        </button>
      </Heading>
      {open && children}
    </div>
  );
}

const INITIALLY_OPEN = 2;

/** An inspector's search, and the props of each of its sections. A search opens them all. */
export function useSections() {
  const [query, setQuery] = useState("");
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const searching = terms.length > 0;
  const matches = (words: string) => terms.every((term) => words.toLowerCase().includes(term));
  const setOpen = (title: string, open: boolean) => setToggled({ ...toggled, [title]: open });
  function sectionOf(title: string, i: number) {
    const open = searching || (toggled[title] ?? i < INITIALLY_OPEN);
    return { title, open, disabled: searching, onToggle: () => setOpen(title, !open) };
  }
  return { query, setQuery, searching, matches, setOpen, sectionOf };
}
