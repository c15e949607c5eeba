import { CircleAlert } from "lucide-react";
import { useId, type ComponentProps, type ReactNode } from "react";
import type { Field } from "@/lib/design/fields";
import { formatPath, parsePath } from "@/lib/design/path";
import type { Problem } from "@/lib/design/problems";
import { capitalize } from "@/lib/design/words";
import { FieldControl } from "./control";
import type { FormValue } from "./form-value";

function problemText(field: Field, { path, message }: Problem): string {
  const [entry, ...rest] = parsePath(path);
  if (field.kind === "map" && entry) return `${entry}: ${message}`;
  if (field.kind !== "rows" || typeof entry !== "number") return message;
  const column = field.columns.find((column) => column.path[0] === rest[0])?.label ?? formatPath(rest);
  return `${capitalize(field.noun)} ${entry + 1}${column && `, ${column.toLowerCase()}`}: ${message}`;
}

interface Props extends Omit<ComponentProps<typeof FieldControl>, "labelProps" | "value"> {
  form: FormValue | undefined;
  problems: Problem[];
  /** Shown beside the label. */
  warning?: ReactNode;
  /** Where the value comes from. It follows the warning. */
  mark?: ReactNode;
  children?: ReactNode;
}

/** A field with its label, its help text and its validation errors. */
export function FieldRow({ form, problems, warning, mark, children, ...props }: Props) {
  const { field, partial } = props;
  const id = useId();
  const grouped = ["choices", "map", "rows"].includes(field.kind);
  const Label = grouped ? "span" : "label";
  const errors = [...new Set(problems.map((problem) => problemText(field, problem)))];
  const labelProps = {
    id,
    "aria-describedby": `${id}-warning ${id}-notes`,
    "aria-invalid": errors.length > 0,
  };
  const control = <FieldControl {...props} labelProps={labelProps} value={form} />;
  const inline = field.kind === "toggle";
  return (
    <div {...(grouped && { role: "group", "aria-labelledby": `${id}-label` })}>
      <div className={inline ? "flex items-center gap-2" : "mb-1 flex items-center gap-2"}>
        <Label
          id={`${id}-label`}
          htmlFor={grouped ? undefined : id}
          className="mr-auto min-w-0 text-xs leading-5 font-medium wrap-anywhere"
        >
          {field.label}
        </Label>
        <span
          id={`${id}-warning`}
          className="flex max-w-2/3 shrink-0 flex-wrap items-center justify-end gap-x-1.5"
        >
          {warning}
          {mark}
        </span>
        {(inline || grouped || field.kind === "list") && Boolean(partial?.length) && (
          <span className="text-xs text-faint">Multiple values</span>
        )}
        {inline && control}
      </div>
      {!inline && control}
      <div id={`${id}-notes`} className="text-xs wrap-anywhere *:mt-1">
        {errors.map((error) => (
          <p key={error} role="alert" className="flex gap-1.5 text-bad">
            <CircleAlert className="mt-px" />
            {error}
          </p>
        ))}
        {field.help && <p className="text-faint">{field.help}</p>}
        {children}
      </div>
    </div>
  );
}
