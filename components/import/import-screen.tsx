"use client";

import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, hasCode } from "@/components/data/api";
import { Pending } from "@/components/data/pending";
import { useCloud } from "@/components/data/queries";
import { withoutPaths } from "@/components/data/without-paths";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Button, ButtonLink } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import type { CreatedCluster } from "@/lib/api/clusters";
import { loadCloud, type CloudId } from "@/lib/clouds/registry";
import { forImport } from "@/lib/workflows/adoption/baseline";
import { Preview } from "./preview";
import { readInWorker } from "./read-files";
import { RouteChoice } from "./route-choice";
import { ImportSource, MessageNotice } from "./source";
import { WithheldValues } from "./withheld";
import type { ImportResult } from "./worker";

const CRUMBS = [{ label: "Import" }];

type Imported = ImportResult["found"][number];

const lacksConsent = ({ withheld }: Imported) => withheld.some(({ required, kept }) => required && !kept);

function FoundClusters({ result, files, onBack }: { result: ImportResult; files: File[]; onBack(): void }) {
  const router = useRouter();
  const [found, setFound] = useState(result.found);
  const [index, setIndex] = useState(0);
  const [adopt, setAdopt] = useState(true);
  // Remembers the imported clusters, so that a retry after a failure does not import one twice.
  const [done, setDone] = useState<number[]>([]);
  const [ticked, setTicked] = useState<Record<number, string[]>>({});
  const imported = found[index] as Imported;
  const { name, adopted, cloud: cloudId } = imported.design;
  const cloud = useCloud(cloudId);
  const create = useMutation({
    async mutationFn(chosen: Imported[]) {
      const refusals: string[] = [];
      let path = "/";
      for (const one of chosen.filter((own) => !done.includes(own.place))) {
        const design =
          one.design.adopted && adopt
            ? forImport(await loadCloud(one.design.cloud as CloudId), one.design)
            : one.design;
        try {
          const { change } = await api<CreatedCluster>("POST", "/clusters", { design });
          setDone((earlier) => [...earlier, one.place]);
          if (chosen.length === 1) path = `/changes/${change.id}${design.adopted ? "" : "/design"}`;
        } catch (error) {
          // Any other error would also stop the remaining clusters.
          if (!hasCode(error, "conflict", "invalid", "too_large")) throw error;
          refusals.push(`${design.name} was not imported. ${withoutPaths(error).message}`);
        }
      }
      return { path, refusals };
    },
    onSuccess: ({ path, refusals }) => refusals.length === 0 && router.push(path),
  });
  const refusals = create.data?.refusals ?? [];
  // The design never holds a withheld value, so keeping one reads the files again.
  const reread = useMutation({
    scope: { id: "import" },
    async mutationFn({ place, keep }: { place: number; keep: string[] }) {
      const again = await readInWorker({ files, place, keep });
      const [read] = again.found;
      if (!read) throw new Error(again.errors.join(" "));
      setFound((all) => all.map((own) => (own.place === place ? read : own)));
    },
  });
  const keep = ticked[imported.place] ?? [];
  // Until the files have been read again, the design may hold a value that is no longer ticked.
  const isBehind = reread.isPending || reread.isError;
  const busy = create.isPending || (create.isSuccess && refusals.length === 0);
  const actions = (
    <>
      <Button onClick={onBack}>Choose other files</Button>
      {found.length > 1 && (
        <Button disabled={busy || isBehind || found.some(lacksConsent)} onClick={() => create.mutate(found)}>
          {busy ? `${done.length} imported` : `Import all ${found.length}`}
        </Button>
      )}
      <Button
        variant="primary"
        disabled={isBehind || lacksConsent(imported) || done.includes(imported.place)}
        busy={busy}
        onClick={() => create.mutate([imported])}
      >
        Import {name}
      </Button>
    </>
  );
  return (
    <PageLayout crumbs={CRUMBS}>
      <PageHeading title={name} actions={actions}>
        {adopted
          ? "These settings become the cluster's baseline (Slipway's record of what is running), so its first Terraform plan changes nothing."
          : "This file describes a desired configuration rather than a running cluster, so it is imported as a draft of a new cluster."}
      </PageHeading>
      <MessageNotice lines={reread.error ? [reread.error.message] : result.errors} />
      <MessageNotice tone="warn" lines={result.ignored} />
      <ErrorNotice error={create.error} />
      {done.length > 0 && !busy && (
        <Notice
          tone="good"
          actions={
            <ButtonLink small href="/">
              Go to the fleet
            </ButtonLink>
          }
        >
          Imported {done.length} of {found.length} clusters.
        </Notice>
      )}
      <MessageNotice lines={refusals} />
      {found.length > 1 && (
        <Select
          aria-label="Cluster"
          className="max-w-sm"
          value={String(index)}
          options={found.map(({ design }, i) => ({
            value: String(i),
            label: `${design.name} · ${design.cluster.region}`,
          }))}
          onChange={(next) => setIndex(Number(next))}
        />
      )}
      {adopted?.by === "state" && <RouteChoice adopted={adopted} newRoot={adopt} onChange={setAdopt} />}
      <WithheldValues
        values={imported.withheld}
        keep={keep}
        onChange={(next) => {
          setTicked({ ...ticked, [imported.place]: next });
          reread.mutate({ place: imported.place, keep: next });
        }}
      />
      {cloud.data ? (
        <Preview key={index} cloud={cloud.data} imported={imported} />
      ) : (
        <Pending queries={[cloud]} />
      )}
    </PageLayout>
  );
}

export function ImportScreen() {
  const [read, setRead] = useState<{ result: ImportResult; files: File[] }>();
  if (read) return <FoundClusters {...read} onBack={() => setRead(undefined)} />;
  return (
    <PageLayout crumbs={CRUMBS}>
      <PageHeading title="Import a cluster">
        Add an existing cluster to Slipway. Importing changes nothing in the cloud.
      </PageHeading>
      <ImportSource onFound={(result, files) => setRead({ result, files })} />
    </PageLayout>
  );
}
