import { usePathname } from "next/navigation";
import { createContext, use, useState, type ReactNode } from "react";

type Render = (close: () => void) => ReactNode;

const DialogContext = createContext<(render: Render) => void>(() => {});

/**
 * Opens a dialog that outlives the button that opened it, for buttons that another person's edit can remove.
 * Its props stay as they were at the opening, so it acts only on what was on the screen then.
 */
export const useOpenDialog = () => use(DialogContext);

export function DialogHost({ children }: { children: ReactNode }) {
  const path = usePathname();
  const [render, setRender] = useState<Render>();
  const [open] = useState(() => (next: Render) => setRender(() => next));
  const [lastPath, setLastPath] = useState(path);
  if (path !== lastPath) {
    setLastPath(path);
    setRender(undefined);
  }
  return (
    <DialogContext value={open}>
      {children}
      {/* A dialog whose request ends late must not close the one that was opened after it. */}
      {render?.(() => setRender((current: Render | undefined) => (current === render ? undefined : current)))}
    </DialogContext>
  );
}
