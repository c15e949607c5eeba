import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, type ComponentProps } from "react";
import { describeError } from "@/components/data/api";
import { Dialog } from "./dialog";
import { ErrorNotice } from "./notice";
import { toast } from "./toast";

interface Props<T> extends Omit<ComponentProps<typeof Dialog>, "action"> {
  action: { label: string; run(): Promise<T>; danger?: boolean; disabled?: boolean };
  /** Shown while the request is under way, for one that can take long. */
  progress?: string;
  /** Called on success. By default, the dialog closes. */
  onDone?(result: T): void;
}

/** A dialog that sends a request, and stays open with the error if the request fails. */
export function FormDialog<T>({ action, progress, onDone, children, ...dialog }: Props<T>) {
  const shown = useRef(false);
  useEffect(() => {
    shown.current = true;
    return () => void (shown.current = false);
  }, []);
  const send = useMutation({
    mutationFn: action.run,
    onSuccess: (result) => (onDone ? onDone(result) : dialog.onClose()),
    // A dialog that closed before the answer came would otherwise look as if it had worked.
    onError: (error) =>
      void (shown.current || toast.error(`"${action.label}" failed. ${describeError(error)}`)),
  });
  return (
    <Dialog {...dialog} action={{ ...action, busy: send.isPending, run: () => send.mutate() }}>
      {children}
      {send.isPending && progress && (
        <p role="status" className="text-soft">
          {progress}
        </p>
      )}
      {/* It stays in view at the bottom of a dialog that scrolls. */}
      <div className="sticky bottom-0 empty:hidden">
        <ErrorNotice error={send.error} />
      </div>
    </Dialog>
  );
}
