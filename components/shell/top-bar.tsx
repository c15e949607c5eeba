import clsx from "clsx";
import { Search } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { lazy, Suspense, useEffect, useState, type ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { lazyView } from "@/components/ui/lazy-view";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { NAV_LINKS } from "./nav-links";

const ShortcutsDialog = lazyView(async () => (await import("./shortcuts-dialog")).ShortcutsDialog);
const CommandPalette = lazy(() => import("./command-palette"));

export interface Crumb {
  label: string;
  href?: string;
}

function SearchButton() {
  const [open, setOpen] = useState<"palette" | "shortcuts">();
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const target = event.target as HTMLElement;
      if (target.closest("[role=dialog], [role=menu], [role=listbox]")) return;
      if ((event.metaKey || event.ctrlKey) && event.key.toLowerCase() === "k") setOpen("palette");
      else if (event.key === "?" && !target.matches("textarea, input:not([type=checkbox])"))
        setOpen("shortcuts");
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  const close = () => setOpen(undefined);
  return (
    <>
      <IconButton
        label="Search and commands"
        keys="Ctrl K"
        icon={Search}
        onClick={() => setOpen("palette")}
      />
      <Suspense>
        {open === "palette" && <CommandPalette onClose={close} onShortcuts={() => setOpen("shortcuts")} />}
      </Suspense>
      {open === "shortcuts" && <ShortcutsDialog onClose={close} />}
    </>
  );
}

/** The top bar. `children` replace the main navigation links. */
export function TopBar({ crumbs, children }: { crumbs: Crumb[]; children?: ReactNode }) {
  const pathname = usePathname();
  return (
    <header className="sticky top-0 z-30 flex h-12 shrink-0 items-center gap-1.5 border-b bg-surface pr-3 pl-4">
      <a href="#main" className="popup fixed top-2 left-2 px-3 py-1.5 not-focus:sr-only">
        Skip to content
      </a>
      <nav aria-label="Breadcrumb" className="mr-auto flex min-w-0 items-center gap-2.5">
        <Link href="/" className="flex shrink-0 items-center gap-2 rounded-sm font-semibold tracking-tight">
          <Logo className="size-5.5" />
          <span className="max-sm:sr-only">Slipway</span>
        </Link>
        {crumbs.map(({ label, href }, i) => (
          <span key={i} className="flex min-w-0 items-center gap-2.5">
            <span aria-hidden className="h-4 rotate-15 border-l border-edge" />
            {href ? (
              <Link href={href} className="max-w-64 truncate rounded-sm text-soft hover:text-ink">
                {label}
              </Link>
            ) : (
              <span aria-current="page" className="truncate font-medium">
                {label}
              </span>
            )}
          </span>
        ))}
      </nav>
      {children ?? (
        <nav aria-label="Main" className="mr-1 flex shrink-0 gap-0.5 max-[52rem]:hidden">
          {NAV_LINKS.map(({ label, href }) => (
            <Link
              key={href}
              href={href}
              prefetch={false}
              aria-current={pathname === href ? "page" : undefined}
              className={clsx(
                "rounded-md px-2.5 py-1 font-medium hover:text-ink",
                pathname === href ? "bg-wash" : "text-faint",
              )}
            >
              {label}
            </Link>
          ))}
        </nav>
      )}
      <SearchButton />
      <AccountMenu />
    </header>
  );
}
