import { useState, type ReactNode } from "react";
import { FormDialog } from "@/components/ui/form-dialog";
import { TextField } from "@/components/ui/text-field";
import type { Template } from "@/lib/api/templates";

export type Details = Pick<Template, "name" | "description">;

interface Props {
  title: string;
  description: ReactNode;
  label: string;
  initial: Details;
  run(details: Details): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

/** Asks for a template's name and description. */
export function DetailsDialog({ label, initial, run, children, ...dialog }: Props) {
  const [name, setName] = useState(initial.name);
  const [description, setDescription] = useState(initial.description);
  return (
    <FormDialog {...dialog} action={{ label, disabled: !name.trim(), run: () => run({ name, description }) }}>
      <TextField label="Name" autoComplete="off" value={name} onChange={setName} />
      <TextField
        label="Description"
        help="Say when to use this template. Your team sees this when choosing one."
        rows={3}
        value={description}
        onChange={setDescription}
      />
      {children}
    </FormDialog>
  );
}
