/** What the inspector shows about a linked pool's or cluster's fields. */
import { Link2, PencilLine } from "lucide-react";
import type { FieldTarget } from "@/components/fields/apply-input";
import { Badge } from "@/components/ui/badge";
import type { Field } from "@/lib/design/fields";
import { startsWith } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import { inheritanceAt } from "@/lib/workflows/templates/overrides";
import { overridesIn, reset, useSources } from "./use-sources";

/** Returns a function that gives a field's state in each selected pool or cluster that is linked. */
function useInheritance() {
  const { editor, design, sources } = useSources();
  const holders = sources.flatMap((source) => overridesIn(editor.cloud, design, source));
  const statesOf = (field: Field) =>
    holders.map((holder) => {
      const path = [...holder.at, ...field.path];
      return { ...holder, path, state: inheritanceAt(editor.cloud, holder.overrides, path) };
    });
  return { editor, statesOf };
}

const isOverridden = ({ state }: { state: string }) => state === "overridden";

export function InheritanceMark({ target }: { target: FieldTarget }) {
  const states = useInheritance().statesOf(target.field);
  const overridden = states.filter(isOverridden).length;
  const count = overridden || states.filter(({ state }) => state === "inherited").length;
  const share = count < target.pools.length ? ` in ${count} of ${target.pools.length}` : "";
  if (count === 0) return null;
  return overridden > 0 ? (
    <Badge tone="accent" icon={PencilLine} label={`Overridden${share}`} />
  ) : (
    <span className="flex items-center gap-1 text-2xs text-faint">
      <Link2 className="size-3" />
      Inherited{share}
    </span>
  );
}

export function OverrideNote({ target, onReset }: { target: FieldTarget; onReset(): void }) {
  const { editor, statesOf } = useInheritance();
  const places = statesOf(target.field).filter(isOverridden);
  if (places.length === 0) return null;
  const values = places.flatMap(({ path, overrides }) =>
    overrides
      .filter((override) => startsWith(override.path, path))
      // A map is overridden key by key.
      .map((override) => [...override.path.slice(path.length), override.templateValue].join(": ")),
  );
  return (
    <p className="flex gap-1.5 text-soft">
      <span className="line-clamp-2">In the template: {listOf([...new Set(values)], 3)}</span>
      <button
        type="button"
        aria-label={`Reset to template: ${target.field.label}`}
        className="link shrink-0 self-start font-medium"
        onClick={() => {
          editor.discard(target);
          reset(editor, places);
          onReset();
        }}
      >
        Reset to template
      </button>
    </p>
  );
}

export function OverrideCount({ fields }: { fields: Field[] }) {
  const { statesOf } = useInheritance();
  const count = fields.filter((field) => statesOf(field).some(isOverridden)).length;
  return count > 0 && <Badge icon={PencilLine} label={`${count} overridden`} />;
}
