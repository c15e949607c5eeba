import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { askWorker } from "@/components/data/ask-worker";
import { throwWithoutPaths } from "@/components/data/without-paths";
import { MessageNotice } from "@/components/import/source";
import { Commands } from "@/components/ui/commands";
import { DropZone } from "@/components/ui/file-drop";
import { toast } from "@/components/ui/toast";
import type { Cluster } from "@/lib/api/clusters";
import type { PushedSnapshot } from "@/lib/api/snapshots";
import { plural } from "@/lib/design/words";
import { collectCommand, KUBECTL_COMMAND } from "@/lib/workflows/snapshot/commands";
import type { SnapshotResult } from "./snapshot-worker";

export function CollectCommands({ cluster: { cloud, name, identity } }: { cluster: Cluster }) {
  // Without flags, the command takes the cluster of the current kubectl context.
  const collect = identity?.place ? collectCommand({ cloud, name, ...identity }) : "slipway collect";
  return (
    <div className="space-y-2 p-4 text-soft">
      <p>
        This command reads the cluster with your own kubectl and cloud sign-in, and writes snapshot.json. It
        changes nothing. Add <span className="font-mono text-xs whitespace-nowrap">--push</span> to send the
        snapshot straight to this server.
      </p>
      <Commands label="Command that collects a snapshot" lines={[collect]} />
      <p className="pt-1">
        kubectl&apos;s own output works too. It covers workloads, but not versions, quota, addresses or drift.
      </p>
      <Commands label="Command that lists the workloads" lines={[`${KUBECTL_COMMAND} > cluster.json`]} />
    </div>
  );
}

/** Reduces a file in the browser, and pushes the result as the cluster's latest snapshot. */
export function SnapshotDrop({ clusterId }: { clusterId: string }) {
  const [progress, setProgress] = useState("Starting");
  const push = useMutation({
    async mutationFn([file, ...others]: [File, ...File[]]) {
      if (others.length > 0)
        throw new Error(`You dropped ${others.length + 1} files. Drop one snapshot at a time.`);
      setProgress(`Reading ${file.name}`);
      const worker = new Worker(new URL("./snapshot-worker.ts", import.meta.url), { type: "module" });
      const result = await askWorker<SnapshotResult>(worker, file, setProgress);
      if ("errors" in result) throw new Error(result.errors.join("\n"));
      setProgress("Sending the snapshot");
      const path = apiPath`/clusters/${clusterId}/snapshots`;
      return api<PushedSnapshot>("POST", path, result.snapshot).catch(throwWithoutPaths);
    },
    onSuccess({ worsened }) {
      if (worsened.length === 0) toast.success("The snapshot was added.");
      else
        toast.warning(
          `The snapshot was added. It is worse for ${plural(worsened.length, "submitted change")}.`,
        );
    },
    gcTime: 0,
  });
  return (
    <div className="space-y-3 p-4">
      <MessageNotice lines={push.error?.message.split("\n") ?? []} />
      <DropZone
        compact
        label="Snapshot file"
        prompt="Drop a snapshot file, or kubectl's JSON output"
        hint="The file is read in your browser. Environment values and commands are never sent."
        progress={push.isPending ? progress : undefined}
        onFiles={push.mutate}
      />
    </div>
  );
}
