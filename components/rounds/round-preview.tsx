import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { withoutPaths } from "@/components/data/without-paths";
import { ReadinessStatus, worstText } from "@/components/live/readiness-status";
import { withoutTick } from "@/components/plan/badges";
import { HeadlineLine, ListedCounts } from "@/components/plan/summary";
import { PageHeading } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { CardSection } from "@/components/ui/section";
import { ShowMoreList } from "@/components/ui/show-more";
import { UPGRADE_BADGES } from "@/components/upgrades/progress";
import type { ClusterPreview } from "@/lib/api/rounds";
import { listOf } from "@/lib/design/words";
import { counted, countedOf } from "@/lib/workflows/bulk-edit/counts";
import { createRound, type Previewed } from "./use-new-round";

function ClusterRow({
  cluster: { clusterName, version, steps, obstacle, readiness },
}: {
  cluster: ClusterPreview;
}) {
  return (
    <li
      aria-label={clusterName}
      className="grid gap-x-4 gap-y-1.5 px-4 py-3 wrap-anywhere sm:grid-cols-[13rem_minmax(0,1fr)]"
    >
      <div>
        <p className="font-medium">{clusterName}</p>
        <p className="text-xs text-faint">Current version: {version}</p>
        {steps.length > 0 && (
          <div className="mt-1.5 space-y-0.5">
            <ReadinessStatus readiness={readiness} />
            <p className="text-xs text-soft">{worstText(readiness)}</p>
          </div>
        )}
      </div>
      {obstacle ? (
        <p className="text-soft">
          <Badge {...UPGRADE_BADGES.blocked} /> {obstacle}
        </p>
      ) : steps.length === 0 ? (
        <p className="text-soft">
          Nothing to do. This cluster is already on the target version or a newer one.
        </p>
      ) : (
        <ol className="space-y-2">
          {steps.map(({ title, headline, counts, warnings }, i) => (
            <li key={i}>
              <p className="flex items-center justify-between gap-4">
                <span>
                  {i + 1}. {title}
                </span>
                <ListedCounts counts={counts} />
              </p>
              <div className="space-y-0.5 text-xs">
                <HeadlineLine wrap headline={withoutTick(headline)} />
                {warnings.map((text, k) => (
                  <p key={k} className="text-warn">
                    Warning: {text}
                  </p>
                ))}
              </div>
            </li>
          ))}
        </ol>
      )}
    </li>
  );
}

export function RoundPreviewView({ body, clusters, onBack }: Previewed<ClusterPreview> & { onBack(): void }) {
  const router = useRouter();
  const create = useMutation({
    mutationFn: () => createRound(body),
    onSuccess: (id) => router.push(`/rounds/${id}`),
  });
  const { name, target, waves } = body;
  const blocked = clusters.flatMap(({ clusterName, obstacle }) => (obstacle ? clusterName : []));
  const changed = clusters.filter(({ steps }) => steps.length > 0);
  const stepCount = changed.reduce((sum, { steps }) => sum + steps.length, 0);
  const actions = (
    <>
      <Button onClick={onBack}>Back to editing</Button>
      <Button
        variant="primary"
        busy={create.isPending || create.isSuccess}
        // This button replaces "Preview the round", so a double click there must not reach it.
        onClick={({ detail }) => detail < 2 && create.mutate()}
      >
        Create the round
      </Button>
    </>
  );
  return (
    <>
      <PageHeading title={`Preview: ${name}`} actions={actions}>
        This round would upgrade {countedOf(changed.length, clusters.length, "cluster")} to {target} in{" "}
        {counted(stepCount, "step")}. Each step becomes a draft change, which you review and apply yourself.
        Nothing has been created yet.
      </PageHeading>
      <ErrorNotice error={create.error && withoutPaths(create.error)} />
      {blocked.length > 0 && (
        <Notice tone="warn">
          {listOf(blocked)} cannot be upgraded to {target} now, for the{" "}
          {blocked.length > 1 ? "reasons" : "reason"} below. Later waves cannot be applied until you fix or
          abandon each blocked upgrade.
        </Notice>
      )}
      {waves.map(({ name, soakHours, clusterIds }, i) => {
        const members = new Set(clusterIds);
        const soak = i < waves.length - 1 && `Soak time before the next wave: ${counted(soakHours, "hour")}`;
        return (
          <CardSection
            key={i}
            title={`Wave ${i + 1}: ${name}`}
            aside={<span className="text-xs text-faint">{soak}</span>}
          >
            <ShowMoreList items={clusters.filter(({ clusterId }) => members.has(clusterId))} step={50}>
              {(cluster) => <ClusterRow key={cluster.clusterId} cluster={cluster} />}
            </ShowMoreList>
          </CardSection>
        );
      })}
    </>
  );
}
