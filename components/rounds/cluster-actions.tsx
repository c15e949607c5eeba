import { useMutation } from "@tanstack/react-query";
import { Ban, Ellipsis, Pause, Play } from "lucide-react";
import { api, apiPath } from "@/components/data/api";
import { toastError } from "@/components/data/mutations";
import { useCan } from "@/components/data/session";
import { IconButton } from "@/components/ui/button";
import { useOpenDialog } from "@/components/ui/dialog-host";
import { FormDialog } from "@/components/ui/form-dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { ReviewedCluster } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";

const LEAVING_OUT = {
  edit: "Slipway closes the cluster's change, and the round goes on without it. To bring the cluster back, reopen its change.",
  upgrade:
    "Slipway abandons the cluster's upgrade and closes its remaining steps. Applied steps are not rolled back. If the upgrade turned off an AKS auto-upgrade channel, Slipway opens a change to turn it on again.",
};

/** Pauses, resumes or leaves out one cluster of a round. */
export function ClusterActions({ round, cluster }: { round: Round; cluster: ReviewedCluster }) {
  const { id, status, clusterName } = cluster;
  const openDialog = useOpenDialog();
  const send = (action: string) => api("POST", apiPath`/upgrades/${id}/${action}`);
  const act = useMutation({ mutationFn: send, onError: toastError });
  const isPaused = status === "paused";
  if (!useCan(round.teamId)("editor") || (status !== "active" && !isPaused)) return null;
  const leaveOut = () =>
    openDialog((close) => (
      <FormDialog
        title={`Leave ${clusterName} out of this round?`}
        description={LEAVING_OUT[round.kind]}
        action={{ label: "Leave out", danger: true, run: () => send("abandon") }}
        onClose={close}
      />
    ));
  return (
    <Menu
      trigger={<IconButton small label={`Actions for ${clusterName}`} icon={Ellipsis} className="relative" />}
    >
      <MenuItem
        icon={isPaused ? Play : Pause}
        hint={isPaused ? undefined : "Nothing can be applied to this cluster in this round until you resume."}
        onSelect={() => act.mutate(isPaused ? "resume" : "pause")}
      >
        {isPaused ? "Resume" : "Pause"}
      </MenuItem>
      <MenuItem danger icon={Ban} onSelect={leaveOut}>
        Leave out
      </MenuItem>
    </Menu>
  );
}
