import { RotateCcw } from "lucide-react";
import { toastError, useChangeAction } from "@/components/data/mutations";
import { useCan } from "@/components/data/session";
import { Button, ButtonLink } from "@/components/ui/button";
import { DownloadButton } from "@/components/ui/download-button";
import { Time } from "@/components/ui/time";
import type { Change } from "@/lib/api/changes";
import { bundlePath } from "./next-steps";

/** The status and actions of a change that is applied or closed. */
export function ChangeOutcome({ change }: { change: Change }) {
  const reopen = useChangeAction(change, "reopen");
  const reopens = useCan(change.teamId)("editor") && !change.upgradeId && !change.ownTerraform;
  const { roundId, upgradeId, clusterId } = change;
  const parent = roundId ? "round" : upgradeId ? "upgrade" : "cluster";
  return (
    <div className="card grid gap-2 p-4">
      {change.appliedAt ? (
        <>
          <p role="status" className="mb-1 text-soft">
            Marked as {change.partial && "partly "}applied <Time at={change.appliedAt} />. This change is now
            part of the cluster&apos;s history.
          </p>
          <ButtonLink variant="primary" href={`/${parent}s/${roundId ?? upgradeId ?? clusterId}`}>
            Go to the {parent}
          </ButtonLink>
          {!change.ownTerraform && <DownloadButton path={bundlePath(change)} label="Download the bundle" />}
        </>
      ) : (
        <>
          <p role="status" className="text-soft">
            This change was closed without being applied.
          </p>
          {reopens && (
            <Button
              icon={RotateCcw}
              busy={reopen.isPending}
              onClick={() => reopen.mutate({}, { onError: toastError })}
            >
              Reopen
            </Button>
          )}
        </>
      )}
    </div>
  );
}
