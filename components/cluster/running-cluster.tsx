import { CircleHelp, Download, Ellipsis, Trash2 } from "lucide-react";
import { apiPath, fetchApi } from "@/components/data/api";
import { useDownload } from "@/components/data/mutations";
import { Pending } from "@/components/data/pending";
import { usePages } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { SnapshotAge } from "@/components/live/snapshot-age";
import { ButtonLink, IconButton } from "@/components/ui/button";
import { useOpenDialog } from "@/components/ui/dialog-host";
import { Figure } from "@/components/ui/figure";
import { Fold } from "@/components/ui/fold";
import { FormDialog } from "@/components/ui/form-dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Notice } from "@/components/ui/notice";
import { CardSection } from "@/components/ui/section";
import type { Cluster } from "@/lib/api/clusters";
import type { StoredSnapshot } from "@/lib/api/snapshots";
import { capitalize, plural } from "@/lib/design/words";
import { gapsIn } from "@/lib/workflows/snapshot/gaps";
import { CollectCommands, SnapshotDrop } from "./snapshot-source";

function SnapshotMenu({ snapshot: { id, frozen }, edits }: { snapshot: StoredSnapshot; edits: boolean }) {
  const download = useDownload();
  const openDialog = useOpenDialog();
  const path = apiPath`/snapshots/${id}`;
  const confirmRemoval = () =>
    openDialog((close) => (
      <FormDialog
        title="Remove this snapshot?"
        description={
          frozen
            ? "A change was submitted for review with this snapshot, so it is kept as a record. To replace it, add a newer snapshot."
            : "Changes are then checked against the previous snapshot. If there is none, their workloads and readiness are not checked."
        }
        action={{
          label: "Remove the snapshot",
          danger: true,
          disabled: frozen,
          run: () => fetchApi("DELETE", path),
        }}
        onClose={close}
      />
    ));
  return (
    <Menu trigger={<IconButton small label="Snapshot actions" icon={Ellipsis} />}>
      <MenuItem icon={Download} onSelect={() => download.mutate(path)}>
        Download the snapshot
      </MenuItem>
      {edits && (
        <MenuItem danger icon={Trash2} onSelect={confirmRemoval}>
          Remove the snapshot
        </MenuItem>
      )}
    </Menu>
  );
}

function NotChecked({ notChecked }: Pick<StoredSnapshot, "notChecked">) {
  return gapsIn(notChecked).map(({ parts, reason }) => (
    <p key={reason} className="flex gap-2.5 px-4 py-2.5 wrap-anywhere text-soft">
      <CircleHelp className="mt-0.75 text-faint" />
      <span>
        <span className="font-medium text-ink">Not checked: {parts}.</span> {reason}
      </span>
    </p>
  ));
}

function Totals({ cluster: { facts, drift }, snapshot }: { cluster: Cluster; snapshot: StoredSnapshot }) {
  const count = (part: "nodes" | "pods") =>
    snapshot.notChecked[part] ? "Not checked" : snapshot[part].toLocaleString("en");
  const outside = facts?.otherNodes
    .map(({ manager, nodes }) => `${capitalize(manager)}: ${nodes}`)
    .join(", ");
  return (
    <dl aria-label="Snapshot" className="flex flex-wrap gap-x-8 gap-y-2 px-4 py-3 wrap-anywhere">
      <Figure label="Nodes" value={count("nodes")} />
      <Figure label="Pods" value={count("pods")} />
      <Figure label="Nodes outside the pools" value={facts?.pools ? outside || "None" : "Not checked"} />
      <Figure
        label="Drift"
        value={!drift ? "Not checked" : drift.count > 0 ? plural(drift.count, "setting") : "None found"}
      />
      <Figure label="Added by" value={snapshot.pushedBy} />
    </dl>
  );
}

/** What the latest snapshot says about the cluster, and how to add a snapshot. */
export function RunningCluster({ cluster }: { cluster: Cluster }) {
  const { id, teamId, snapshot, drift, baseline } = cluster;
  const edits = useCan(teamId)("editor");
  const snapshots = usePages<StoredSnapshot>(apiPath`/clusters/${id}/snapshots`);
  const latest = snapshots.data?.find((own) => own.id === snapshot?.id);
  const aside = latest && (
    <span className="flex items-center gap-2">
      <SnapshotAge snapshot={latest} />
      <SnapshotMenu snapshot={latest} edits={edits} />
    </span>
  );
  return (
    <div id="running" className="scroll-mt-16">
      <CardSection title="Running cluster" aside={aside} className="divide-y overflow-hidden">
        {snapshot ? (
          <>
            {latest ? <Totals cluster={cluster} snapshot={latest} /> : <Pending queries={[snapshots]} />}
            {/* A plan that is submitted with a snapshot records the first revision just after it. */}
            {baseline && baseline.number > 1 && baseline.createdAt > snapshot.pushedAt && (
              <Notice flush tone="neutral">
                The baseline changed after this snapshot was added. Collect a new snapshot to check revision{" "}
                {baseline.number}.
              </Notice>
            )}
            {drift && drift.count > 0 && (
              <Notice
                flush
                tone="warn"
                actions={
                  <ButtonLink small href={`/clusters/${id}/drift?from=snapshot`}>
                    Review the drift
                  </ButtonLink>
                }
              >
                The cloud differs from the baseline in {plural(drift.count, "setting")}.
              </Notice>
            )}
            {latest && <NotChecked {...latest} />}
            <Fold title="How to collect a new snapshot">
              <CollectCommands cluster={cluster} />
            </Fold>
          </>
        ) : (
          <>
            <div className="px-4 py-3">
              <p className="font-medium">No snapshot yet</p>
              <p className="text-soft">
                With a snapshot of the running cluster, Slipway names the workloads that a change hurts, and
                checks whether an upgrade is ready.
                {!edits && " Adding a snapshot requires the editor role."}
              </p>
            </div>
            <CollectCommands cluster={cluster} />
          </>
        )}
        {edits && <SnapshotDrop clusterId={id} />}
      </CardSection>
    </div>
  );
}
