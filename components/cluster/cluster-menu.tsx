import { useMutation, useQueryClient } from "@tanstack/react-query";
import {
  Archive,
  Copy,
  Download,
  Ellipsis,
  GitCompareArrows,
  LayoutTemplate,
  Radar,
  RefreshCw,
  ScrollText,
  Trash2,
} from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { apiPath, fetchApi } from "@/components/data/api";
import { downloadDesign } from "@/components/data/design-file";
import { useStartChange } from "@/components/data/mutations";
import { loadPage, useCan } from "@/components/data/session";
import { IconButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { lazyView } from "@/components/ui/lazy-view";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import { toast } from "@/components/ui/toast";
import { RunningVersionDialog } from "@/components/upgrades/running-version-dialog";
import type { Cluster } from "@/lib/api/clusters";
import { runningDesign } from "@/lib/terraform/state";

const SaveDialog = lazyView(async () => (await import("@/components/templates/save-dialog")).SaveDialog);

interface DialogProps {
  cluster: Cluster;
  onClose(): void;
}

function RetireDialog({ cluster, onClose }: DialogProps) {
  const start = useStartChange(cluster.id, "review");
  return (
    <Dialog
      title={`Retire ${cluster.name}?`}
      description="This opens a change that destroys the cluster and all other resources in its exported Terraform. Nothing is destroyed until you download that change and apply it."
      action={{
        label: "Plan the retirement",
        danger: true,
        busy: start.isPending || start.isSuccess,
        run: () => start.mutate({ retire: true }),
      }}
      onClose={onClose}
    >
      {runningDesign(cluster.baseline)?.cluster.deletionProtection && (
        <Notice tone="warn">
          Deletion protection is on. First turn it off in a separate change, and apply that change. Then
          retire the cluster.
        </Notice>
      )}
    </Dialog>
  );
}

function RemoveDialog({ cluster, onClose }: DialogProps) {
  const router = useRouter();
  const client = useQueryClient();
  const [name, setName] = useState("");
  const remove = useMutation({
    mutationFn: () => fetchApi("DELETE", apiPath`/clusters/${cluster.id}`),
    onSuccess() {
      client.removeQueries({ queryKey: ["pages"], type: "inactive" });
      toast.success(`${cluster.name} was removed from the fleet.`);
      router.replace("/");
    },
  });
  const hasHistory = cluster.baseline !== null;
  return (
    <Dialog
      title={`Remove ${cluster.name} from the fleet?`}
      description="This permanently deletes the cluster's changes and history from Slipway. Nothing in the cloud is changed."
      action={{
        label: "Remove",
        danger: true,
        disabled: hasHistory && name.trim() !== cluster.name,
        busy: remove.isPending || remove.isSuccess,
        run: () => remove.mutate(),
      }}
      onClose={onClose}
    >
      {hasHistory && (
        <TextField
          label="Type the cluster's name to confirm"
          placeholder={cluster.name}
          autoComplete="off"
          value={name}
          onChange={setName}
        />
      )}
      <ErrorNotice error={remove.error} />
    </Dialog>
  );
}

export function ClusterMenu({ cluster }: { cluster: Cluster }) {
  const router = useRouter();
  const [dialog, setDialog] = useState<"retire" | "remove" | "running" | "template">();
  const admin = useCan(cluster.teamId)("admin");
  const close = () => setDialog(undefined);
  const { baseline, ownTerraform } = cluster;
  return (
    <>
      <Menu trigger={<IconButton variant="plain" label="More" icon={Ellipsis} />}>
        {cluster.status === "live" && !ownTerraform && (
          <>
            <MenuItem icon={Radar} onSelect={() => router.push(`/clusters/${cluster.id}/drift`)}>
              Check for drift
            </MenuItem>
            <MenuItem icon={RefreshCw} onSelect={() => setDialog("running")}>
              Record the running version
            </MenuItem>
          </>
        )}
        <MenuItem icon={GitCompareArrows} onSelect={() => router.push(`/compare?left=${cluster.id}`)}>
          Compare with another cluster
        </MenuItem>
        <MenuItem
          icon={ScrollText}
          onSelect={() => loadPage(`/audit?clusterId=${cluster.id}`, cluster.teamId)}
        >
          Audit log
        </MenuItem>
        {baseline && !ownTerraform && (
          <>
            <MenuItem icon={Copy} onSelect={() => router.push(`/new?from=${baseline.id}`)}>
              Duplicate
            </MenuItem>
            <MenuItem icon={LayoutTemplate} onSelect={() => setDialog("template")}>
              Save as a template
            </MenuItem>
            <MenuItem icon={Download} onSelect={() => downloadDesign(baseline.design)}>
              Download the design
            </MenuItem>
            <MenuSeparator />
          </>
        )}
        {baseline && !ownTerraform && cluster.status !== "retired" && (
          <MenuItem icon={Archive} danger onSelect={() => setDialog("retire")}>
            Retire (destroy the cluster)
          </MenuItem>
        )}
        {(admin || !baseline) && (
          <MenuItem icon={Trash2} danger onSelect={() => setDialog("remove")}>
            Remove from the fleet
          </MenuItem>
        )}
      </Menu>
      {dialog === "retire" && <RetireDialog cluster={cluster} onClose={close} />}
      {dialog === "running" && <RunningVersionDialog cluster={cluster} onClose={close} />}
      {dialog === "template" && baseline && (
        <SaveDialog
          design={baseline.design}
          at={[]}
          teamId={cluster.teamId}
          onSaved={({ id }) => router.push(`/templates/${id}`)}
          onClose={close}
        />
      )}
      {dialog === "remove" && <RemoveDialog cluster={cluster} onClose={close} />}
    </>
  );
}
