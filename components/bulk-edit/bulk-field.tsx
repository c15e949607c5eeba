import { dequal as equal } from "dequal";
import { TriangleAlert } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { MixedNote } from "@/components/designer/inspector/mixed-note";
import { FieldRow } from "@/components/fields/field-row";
import {
  canBeEmpty,
  sharedForm,
  toForm,
  variantsOf,
  visibleValue,
  type FormValue,
} from "@/components/fields/form-value";
import { Checkbox } from "@/components/ui/checkbox";
import { ShowMore } from "@/components/ui/show-more";
import { groupBy } from "@/lib/design/collections";
import { describeValue } from "@/lib/design/describe-value";
import type { Field } from "@/lib/design/fields";
import type { PoolList } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import type { Cloud } from "@/lib/engine/cloud";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import type { Input, Setting } from "./draft";
import { appliesTo, currentValues, namerOf, type Target } from "./targets";

const Warning = ({ children }: { children: ReactNode }) => (
  <p className="flex gap-1.5 text-warn">
    <TriangleAlert className="mt-px" />
    <span>{children}</span>
  </p>
);

interface EntriesProps {
  values: unknown[];
  noun: string;
  removed: string[];
  onChange(removed: string[]): void;
}

/** The keys that a map has today in any of the targets. */
function CurrentEntries({ values, noun, removed, onChange }: EntriesProps) {
  const entries = values.flatMap((value) => Object.entries(value ?? {}));
  return (
    <ShowMore items={[...groupBy(entries, ([key]) => key)]} step={8}>
      {(shown) =>
        shown.map(([key, own]) => (
          <Checkbox
            key={key}
            checked={removed.includes(key)}
            onChange={(on) => onChange(on ? [...removed, key] : removed.filter((other) => other !== key))}
          >
            Remove {key} from {counted(own.length, noun)}{" "}
            <span className="text-faint">
              ({listOf([...new Set(own.map(([, value]) => String(value)))], 3)})
            </span>
          </Checkbox>
        ))
      }
    </ShowMore>
  );
}

interface Props {
  field: Field;
  label: string;
  list: PoolList | undefined;
  clouds: Cloud[];
  /** As they are today, and with the entered values. */
  targets: Target[];
  edited: [Target, ...Target[]];
  setting?: Setting;
  /** Without input, every target keeps its own value. */
  onChange(input?: Omit<Input, "key">): void;
}

/** The designer's control for a field, over the pools or clusters of a whole fleet. */
export function BulkField({ field, label, list, clouds, targets, edited, setting, onChange }: Props) {
  const isMap = field.kind === "map";
  const inTotal = clouds.length > 1;
  const { values, shared, variants } = useMemo(() => {
    // A value that has no effect today would only add noise.
    const applying = targets.filter(appliesTo(field, list));
    const holders = applying.length > 0 ? applying : targets;
    const values = currentValues(field, list, holders, inTotal);
    const namesOf = namerOf(holders);
    const variants = variantsOf(field, values).map(({ value, holders: own }) => ({
      value,
      pools: namesOf(own.flatMap((i) => holders[i] ?? [])),
    }));
    return { values, shared: sharedForm(field, values), variants };
  }, [field, list, targets, inTotal]);
  const isMixed = !isMap && variants.length > 0;
  const applies = appliesTo(field, list);
  const hasValue = Object.values(setting?.set ?? {}).some((value) => value !== null);
  const idle = hasValue ? edited.filter((target) => !applies(target)) : [];
  const next = setting?.whole?.value;
  const lost = Array.isArray(next)
    ? variants.filter(({ value }) => !next.some((own) => equal(own, value)))
    : [];
  // The control is declared by one cloud, and its suggestions can read only that cloud's designs.
  const scope = edited.find(({ cloud }) => cloud === clouds[0]);

  function enter(form: FormValue, removed = setting?.removed) {
    // An empty control is how "Multiple values" looks, so erasing the input gives each target its own value back.
    const common = setting ? setting.common : isMixed && Array.isArray(shared) ? shared : undefined;
    const shown = visibleValue(form) ?? "";
    const isUndone = isMap ? equal(shown, []) && !removed?.length : isMixed && equal(shown, common ?? "");
    onChange(isUndone ? undefined : { form, removed, common });
  }

  return (
    <div className="relative px-4 py-2">
      {setting && <span className="absolute inset-y-2 left-0 w-0.5 rounded-r bg-accent" />}
      <FieldRow
        cloud={(scope ?? edited[0]).cloud}
        scope={scope ?? edited[0]}
        // Help and suggestions speak of one cloud.
        field={{ ...field, label, ...(inTotal && { help: undefined, suggest: undefined }) }}
        form={setting?.form ?? (isMap ? [] : shared)}
        problems={setting?.problems ?? []}
        partial={isMixed && (!setting || setting.common) ? variants.map(({ value }) => value) : []}
        onChange={(form) => enter(form)}
      >
        {isMap && (
          <CurrentEntries
            values={values}
            noun={list ? "pool" : "cluster"}
            removed={setting?.removed ?? []}
            onChange={(removed) => enter(setting?.form ?? [], removed)}
          />
        )}
        {isMixed && (
          <MixedNote
            field={field}
            variants={variants}
            onClear={
              list && canBeEmpty(field) ? () => onChange({ form: toForm(field, undefined) }) : undefined
            }
          />
        )}
        {lost.length > 0 && (
          <Warning>
            This replaces the whole list, so it removes{" "}
            {listOf(
              lost.map(({ value, pools }) => `“${describeValue(field, value)}” from ${listOf(pools, 2)}`),
              3,
            )}
            .
          </Warning>
        )}
        {idle.length > 0 && (
          <Warning>
            This setting has no effect on {listOf(namerOf(edited)(idle), 3)}, so the edit is blocked on{" "}
            {counted(new Set(idle.map(({ design }) => design)).size, "cluster")}.
          </Warning>
        )}
        {setting && (
          <p className="flex gap-1.5 text-soft">
            {!isMap && !isMixed && (
              <span className="line-clamp-2">Before this edit: {describeValue(field, values[0])}</span>
            )}
            <button
              type="button"
              aria-label={`Revert ${label}`}
              className="link shrink-0 font-medium"
              onClick={() => onChange()}
            >
              Revert
            </button>
          </p>
        )}
      </FieldRow>
    </div>
  );
}
