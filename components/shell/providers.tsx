"use client";

import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { Tooltip } from "radix-ui";
import { useMemo, useState, type ReactNode } from "react";
import { sessionQuery } from "@/components/data/queries";
import { createQueryClient } from "@/components/data/query-client";
import { ViewerContext, type Viewer } from "@/components/data/session";
import { DialogHost } from "@/components/ui/dialog-host";
import { Toaster } from "@/components/ui/toast";
import { TEAM_HEADER } from "@/lib/api/current-team";

// The root layout loads the clouds, so each cloud's script repeats every module that the layout lacks, even if the page
// has it. These exports put the code that pages and clouds share into the layout, so that it is downloaded only once.
export { fieldsOf } from "@/lib/design/fields";
export { nodeTaints } from "@/lib/design/pool-fields";
export { review } from "@/lib/engine/review";

/** Keeps the user's roles up to date. If the session ends or becomes another user's, the page stays as it is. */
function CurrentViewer({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  const { user } = viewer.session;
  const { data } = useQuery({ ...sessionQuery, initialData: viewer.session, enabled: user !== null });
  const session = data?.user?.id === user?.id ? data : undefined;
  const current = useMemo(() => (session ? { ...viewer, session } : viewer), [viewer, session]);
  return <ViewerContext value={current}>{children}</ViewerContext>;
}

export function Providers({
  viewer,
  nonce,
  children,
}: {
  viewer: Viewer;
  nonce?: string;
  children: ReactNode;
}) {
  const [client] = useState(createQueryClient);
  // Keep the team from when this tab opened, even if another tab switches teams later.
  const [own] = useState(viewer);
  return (
    <ThemeProvider attribute="class" nonce={nonce} disableTransitionOnChange>
      <QueryClientProvider client={client}>
        <meta name={TEAM_HEADER} content={own.teamId ?? ""} />
        <Tooltip.Provider delayDuration={400}>
          <CurrentViewer viewer={own}>
            <DialogHost>{children}</DialogHost>
          </CurrentViewer>
        </Tooltip.Provider>
        <Toaster />
      </QueryClientProvider>
    </ThemeProvider>
  );
}
