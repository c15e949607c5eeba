import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState, type MouseEvent } from "react";
import { describeError } from "@/components/data/api";
import { withoutPaths } from "@/components/data/without-paths";
import { BreadthNotice } from "@/components/rounds/breadth-notice";
import { EditSummary } from "@/components/rounds/edit-summary";
import { ResultGroups, ResultTotals } from "@/components/rounds/result-groups";
import { submitRound } from "@/components/rounds/submit-round";
import { createRound, type Previewed } from "@/components/rounds/use-new-round";
import { PageHeading } from "@/components/shell/page";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { toast } from "@/components/ui/toast";
import type { ClusterEditPreview } from "@/lib/api/bulk-edit";
import type { RoundBody } from "@/lib/api/rounds";
import { listOf } from "@/lib/design/words";
import { counted, countedOf } from "@/lib/workflows/bulk-edit/counts";
import { totalsOf } from "@/lib/workflows/bulk-edit/groups";

/** The round exists by now, so a failure must still lead to its page, and not to a second round. */
async function submitCreated(id: string, onProgress: (count: number) => void) {
  try {
    const names = (await submitRound(id, onProgress)).stopped.map(({ clusterName }) => clusterName);
    if (names.length > 0) toast.warning(`Not submitted: ${listOf(names)}. The round's page says why.`);
  } catch (error) {
    toast.error(`The round was created, but some changes are still drafts. ${describeError(error)}`);
  }
}

const wavesText = (waves: RoundBody["waves"]) =>
  waves
    .map(({ name, clusterIds, soakHours }, i) => {
      const wait =
        i < waves.length - 1 && soakHours > 0 ? `, then ${counted(soakHours, "hour")} of soak time` : "";
      return `${name} (${counted(clusterIds.length, "cluster")}${wait})`;
    })
    .join(" → ");

interface Props extends Previewed<ClusterEditPreview> {
  onBack(): void;
}

export function EditPreview({ body, clusters, onBack }: Props) {
  const router = useRouter();
  const [submitted, setSubmitted] = useState(0);
  const create = useMutation({
    async mutationFn(submits: boolean) {
      const id = await createRound(body);
      if (submits) await submitCreated(id, setSubmitted);
      return id;
    },
  });
  const { changed, blocked } = totalsOf(clusters);
  const isBusy = create.isPending || create.isSuccess;
  const creating = (submits: boolean) => ({
    busy: isBusy && create.variables === submits,
    disabled: isBusy || changed === 0,
    // These buttons replace "Preview the round", so a double click there must not reach them.
    onClick: ({ detail }: MouseEvent) =>
      detail < 2 && create.mutate(submits, { onSuccess: (id) => router.push(`/rounds/${id}`) }),
  });
  const actions = (
    <>
      <Button disabled={isBusy} onClick={onBack}>
        Back to editing
      </Button>
      <Button {...creating(false)}>Create as drafts</Button>
      <Button variant="primary" {...creating(true)}>
        Create and submit
      </Button>
    </>
  );
  return (
    <>
      <PageHeading title={`Preview: ${body.name}`} actions={actions}>
        <span role="status">
          {isBusy && create.variables
            ? `${countedOf(submitted, changed, "change")} submitted…`
            : changed === 0
              ? `This edit would not change any cluster${blocked > 0 ? ` now. It is blocked on ${counted(blocked, "cluster")}` : ""}.`
              : `This round would open ${counted(changed, "change")}. Nothing has been created yet.`}
        </span>
      </PageHeading>
      <ErrorNotice error={create.error && withoutPaths(create.error)} />
      {body.edit && <BreadthNotice edit={body.edit} items={clusters} />}
      {body.edit && <EditSummary edit={body.edit} />}
      <ResultTotals items={clusters} />
      {body.waves.length > 1 && (
        <p className="wrap-anywhere text-soft">
          Waves: {wavesText(body.waves)}.
          {blocked > 0 && " A blocked cluster holds up the later waves until you fix it or leave it out."}
        </p>
      )}
      <Section title="Clusters by result">
        <ResultGroups items={clusters} />
      </Section>
    </>
  );
}
