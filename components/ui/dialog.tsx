import clsx from "clsx";
import { Dialog as Primitive } from "radix-ui";
import { useState, type ReactNode } from "react";
import { Button } from "./button";

interface Props {
  title: string;
  description: ReactNode;
  wide?: boolean;
  /** For content that cannot be shown again. */
  ignoreOutsideClicks?: boolean;
  /** The submit button. Without one, the dialog only shows information. */
  action?: { label: string; run(): void; danger?: boolean; busy?: boolean; disabled?: boolean };
  /** Replaces "Cancel" where that word would be ambiguous. */
  dismissLabel?: string;
  onClose(): void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  wide,
  ignoreOutsideClicks,
  action,
  dismissLabel,
  onClose,
  children,
}: Props) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const [edited, setEdited] = useState(false);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          // A stray click must not throw away what was entered, and a click on a toast is meant for the toast.
          onInteractOutside={(event) =>
            (edited || ignoreOutsideClicks || (event.target as Element).closest("[data-toast]")) &&
            event.preventDefault()
          }
          onCloseAutoFocus={() => opener?.focus()}
          className={clsx("popup fixed inset-x-4 top-[12vh] mx-auto", wide ? "max-w-2xl" : "max-w-md")}
        >
          <form
            className="flex max-h-[80vh] flex-col"
            onChange={() => setEdited(true)}
            onSubmit={(event) => {
              event.preventDefault();
              action?.run();
            }}
          >
            <div className="space-y-4 overflow-y-auto p-5 wrap-anywhere">
              <div className="space-y-1.5">
                <Primitive.Title className="text-base font-semibold">{title}</Primitive.Title>
                <Primitive.Description className="text-soft">{description}</Primitive.Description>
              </div>
              {children}
            </div>
            <div className="flex justify-end gap-2 border-t px-5 py-3">
              <Button onClick={onClose}>{dismissLabel ?? (action ? "Cancel" : "Close")}</Button>
              {action && (
                <Button
                  type="submit"
                  variant={action.danger ? "danger" : "primary"}
                  busy={action.busy}
                  disabled={action.disabled}
                >
                  {action.label}
                </Button>
              )}
            </div>
          </form>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
