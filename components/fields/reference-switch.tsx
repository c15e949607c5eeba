import { Link2, Link2Off } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { isRef } from "@/lib/design/ids";
import type { ControlProps } from "./control-props";
import { isSwitched, type Cell, type Form } from "./form";
import { TextInput } from "./text-input";

interface Props extends Omit<ControlProps<Form>, "value"> {
  label: string;
  value: Form | undefined;
  /** What the control holds when it has never had a plain value. */
  empty: Form;
  children(plain: { value: Form | undefined; onChange(value: Form, done?: boolean): void }): ReactNode;
}

/** Lets an id be typed, or be read from the user's own Terraform. Which one is a choice, never a guess. */
export function ReferenceSwitch({ label, value, empty, labelling, onChange, children }: Props) {
  const { shown, hidden } = isSwitched(value)
    ? value
    : { shown: value as Cell | undefined, hidden: isRef(value) ? (empty as Cell) : { ref: "" } };
  const type = (next: Form, done?: boolean) =>
    onChange(isSwitched(value) ? { shown: next as Cell, hidden } : next, done);
  const linked = isRef(shown);
  return (
    <div className="flex items-start gap-1">
      <div className="min-w-0 flex-1">
        {linked ? (
          <div className="font-mono text-xs text-accent">
            <TextInput
              labelling={labelling}
              value={shown.ref}
              placeholder="module.network.id"
              suggestions={[]}
              onChange={(ref) => type({ ref }, false)}
            />
          </div>
        ) : (
          children({ value: shown, onChange: type })
        )}
      </div>
      <IconButton
        icon={linked ? Link2Off : Link2}
        label={linked ? `Type a value for ${label}` : `Refer to your own Terraform for ${label}`}
        onClick={() => onChange({ shown: hidden, hidden: shown }, false)}
      />
    </div>
  );
}
