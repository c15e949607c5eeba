import type { KeyboardEvent, ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Select } from "@/components/ui/select";
import { Switch } from "@/components/ui/switch";
import { defaultOf, type Field, type Option, type Scope } from "@/lib/design/fields";
import type { Cloud } from "@/lib/engine/cloud";
import { monthly } from "@/lib/engine/estimate/estimator";
import { NO_AUTOCORRECT, type ControlProps } from "./control-props";
import { blankRow, rowInput, toForm, type CellValue, type FormValue } from "./form-value";
import { LinesInput } from "./lines-input";
import { ListInput } from "./list-input";
import { MachinePicker } from "./machine-picker";
import { ReferenceSwitch } from "./reference-switch";
import { RowsInput } from "./rows-input";
import { SettingsInput } from "./settings-input";
import { TextInput } from "./text-input";

function NumberInput({
  field,
  mixed,
  labelProps,
  value,
  placeholder,
  onChange,
}: ControlProps<string> & { field: Field & { kind: "number" }; mixed: boolean }) {
  function step(event: KeyboardEvent) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    // An empty input steps from the field's default, unless the selected pools have different values.
    const from = Number(value.trim() || (mixed ? NaN : (defaultOf(field) ?? 0)));
    if (!by || Number.isNaN(from)) return;
    event.preventDefault();
    onChange(String(Math.min(field.max, Math.max(field.min, from + by))));
  }
  return (
    <div className="relative">
      <input
        {...labelProps}
        {...NO_AUTOCORRECT}
        inputMode="numeric"
        value={value}
        placeholder={placeholder ?? String(defaultOf(field) ?? "")}
        onKeyDown={step}
        onChange={(event) => onChange(event.target.value)}
        className="control tabular-nums"
      />
      <span className="pointer-events-none absolute top-2 right-2.5 text-xs text-faint">{field.unit}</span>
    </div>
  );
}

function Checkboxes({
  options,
  partial,
  value,
  onChange,
}: ControlProps<string[]> & { options: Option[]; partial: unknown[] }) {
  return options.map((option) => (
    <Checkbox
      key={option.value}
      checked={value.includes(option.value)}
      mixed={partial.includes(option.value)}
      onChange={(on) =>
        onChange(on ? [...value, option.value] : value.filter((other) => other !== option.value))
      }
    >
      {option.label ?? option.value}
      {option.hint && <span className="block text-xs text-faint">{option.hint}</span>}
    </Checkbox>
  ));
}

interface Props extends Omit<ControlProps<FormValue>, "value"> {
  cloud: Cloud;
  field: Field;
  scope: Scope;
  /** For a cell of a table, its row. */
  row?: Record<string, unknown>;
  value: FormValue | undefined;
  /** The values, or a list's entries, that only some of the selected pools have. */
  partial?: unknown[];
  /** Shown beside one of a choice's values. */
  aside?(value: string): ReactNode;
}

/** The values that a control reads from the rest of the design. It need not re-render while they are equal. */
export const controlDependencies = (scope: Scope, field: Field): unknown =>
  field.kind === "rows"
    ? field.columns.map((column) => controlDependencies(scope, column))
    : field.kind === "machine"
      ? scope.design.cluster.region
      : field.suggest?.(scope);

export function FieldControl(props: Props) {
  const { field, value, labelProps, onChange } = props;
  if (!field.referable) return <ValueControl {...props} />;
  return (
    <ReferenceSwitch
      {...{ value, labelProps, onChange }}
      label={field.label}
      empty={toForm(field, undefined)}
    >
      {(plain) => <ValueControl {...props} {...plain} />}
    </ReferenceSwitch>
  );
}

const holdsList = ({ kind, referable }: Field) => !referable && (kind === "list" || kind === "choices");

/** The input for a field's kind. */
function ValueControl({
  cloud,
  field,
  scope,
  row,
  value,
  partial = [],
  aside,
  labelProps,
  onChange,
  ...rest
}: Props) {
  const mixed = partial.length > 0;
  const placeholder = mixed ? "Multiple values" : (field.placeholder ?? rest.placeholder);
  const common = { labelProps, placeholder, onChange };
  const text = { ...common, value: (value ?? "") as string };
  switch (field.kind) {
    case "text":
      if (!field.multiline) return <TextInput {...text} suggestions={field.suggest?.(scope, row) ?? []} />;
      if (field.multiline === "code") return <SettingsInput {...text} />;
      if (field.multiline !== "prose") return <LinesInput {...text} />;
      return (
        <textarea
          {...labelProps}
          value={text.value}
          placeholder={placeholder}
          onChange={(event) => onChange(event.target.value)}
          className="control block field-sizing-content h-auto max-h-48 min-h-14 py-1.5"
        />
      );
    case "machine":
      return (
        <MachinePicker
          {...text}
          machines={cloud.machines}
          priceOf={({ name }) => monthly(cloud.estimator.hourly(name, scope.design.cluster.region))}
        />
      );
    case "number":
      return <NumberInput {...text} field={field} mixed={mixed} />;
    case "toggle":
      return <Switch {...labelProps} checked={value === true} onCheckedChange={onChange} />;
    case "choice": {
      const options = field.options.map((option) => ({ ...option, aside: aside?.(option.value) }));
      return (
        <Select
          {...labelProps}
          value={text.value}
          placeholder={placeholder}
          options={options}
          onChange={onChange}
        />
      );
    }
    case "choices":
      return (
        <div
          {...(row && {
            role: "group",
            "aria-label": labelProps["aria-label"],
            className: "flex flex-wrap gap-x-3",
          })}
        >
          <Checkboxes {...common} value={value as string[]} options={field.options} partial={partial} />
        </div>
      );
    case "list": {
      const isInvalidItem = (item: string) => !field.item.safeParse(item).success;
      return (
        <ListInput
          {...common}
          value={(value ?? []) as string[]}
          suggestions={field.suggest?.(scope, row) ?? []}
          isInvalidItem={isInvalidItem}
        />
      );
    }
    case "map":
    case "rows": {
      const table = field.kind === "rows" ? field : undefined;
      return (
        <RowsInput
          {...common}
          value={value as CellValue[][]}
          noun={table?.noun ?? "entry"}
          columns={
            field.kind === "rows"
              ? field.columns.map((column, i, all) => ({
                  label: column.label,
                  wide:
                    column.referable ||
                    "multiline" in column ||
                    (i === 0 && all.filter((other) => !holdsList(other)).length % 2 === 1),
                  last: holdsList(column),
                  isHidden: (row) => column.whenRow?.(rowInput(all, row)) === false,
                }))
              : [{ label: field.keyLabel }, { label: field.valueLabel }]
          }
          blank={blankRow(field)}
          cell={(i, props, cells) => {
            const column = table?.columns[i];
            if (column)
              return (
                <FieldControl
                  {...props}
                  cloud={cloud}
                  field={column}
                  scope={scope}
                  row={rowInput(table.columns, cells)}
                />
              );
            const cell = { ...props, value: String(props.value) };
            return i === 0 ? <TextInput {...cell} suggestions={[]} /> : <LinesInput {...cell} />;
          }}
        />
      );
    }
  }
}
