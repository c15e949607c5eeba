import { useState } from "react";
import { useUnsentText } from "@/components/data/use-unsent-text";
import { FormDialog } from "./form-dialog";
import { TextField } from "./text-field";

interface Props {
  title: string;
  description: string;
  label: string;
  run(reason: string): Promise<unknown>;
  onClose(): void;
}

/** For an admin's way around a rule. */
export function ReasonDialog({ label, run, ...dialog }: Props) {
  const { text: reason, setText: setReason, send } = useUnsentText(label);
  // Held from the opening, so that an edit which arrives meanwhile is refused rather than let through unseen.
  const [runAsShown] = useState(() => run);
  return (
    <FormDialog
      {...dialog}
      action={{ label, danger: true, disabled: !reason.trim(), run: () => send(runAsShown) }}
    >
      <TextField
        label="Reason"
        help="The whole team sees it, and it stays in the audit log."
        rows={3}
        maxLength={2000}
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}
