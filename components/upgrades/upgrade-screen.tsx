"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Ban, Ellipsis, Pause, Play, Send, SlidersHorizontal } from "lucide-react";
import Link from "next/link";
import { redirect, useRouter } from "next/navigation";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { toastError } from "@/components/data/mutations";
import { PendingPage } from "@/components/data/pending";
import { apiQuery } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { POLL_MS } from "@/components/review/queries";
import { confirmEach, VerdictButtons, VerdictList } from "@/components/review/verdict";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink, IconButton } from "@/components/ui/button";
import { DownloadButton } from "@/components/ui/download-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { Notice } from "@/components/ui/notice";
import { CardSection, Section } from "@/components/ui/section";
import { isOpen } from "@/lib/api/change-status";
import type { Rollout, Upgrade } from "@/lib/api/upgrades";
import { plural } from "@/lib/design/words";
import { upgradeBadge } from "./progress";
import { RemovedApis } from "./removed-apis";
import { RequestedChanges, StepComments } from "./review-feedback";
import { StepReview } from "./step-review";
import { StoredStep } from "./stored-step";

const useUpgradeAction = ({ id }: Upgrade) =>
  useMutation({
    mutationFn: (name: string) => api("POST", apiPath`/upgrades/${id}/${name}`),
    onError: toastError,
  });

function Actions({ upgrade }: { upgrade: Upgrade }) {
  const { id, status, teamId, clusterId, request } = upgrade;
  const router = useRouter();
  const act = useUpgradeAction(upgrade);
  const [abandoning, setAbandoning] = useState(false);
  return (
    <>
      <DownloadButton path={apiPath`/upgrades/${id}/bundle`} label="Download all steps" />
      {useCan(teamId)("editor") && (
        <Menu trigger={<IconButton variant="plain" label="More" icon={Ellipsis} />}>
          <MenuItem icon={SlidersHorizontal} onSelect={() => router.push(`/clusters/${clusterId}/upgrade`)}>
            Edit the upgrade
          </MenuItem>
          <MenuItem
            icon={status === "paused" ? Play : Pause}
            onSelect={() => act.mutate(status === "paused" ? "resume" : "pause")}
          >
            {status === "paused" ? "Resume" : "Pause"}
          </MenuItem>
          <MenuSeparator />
          <MenuItem danger icon={Ban} onSelect={() => setAbandoning(true)}>
            Abandon
          </MenuItem>
        </Menu>
      )}
      {abandoning && (
        <FormDialog
          title="Abandon this upgrade?"
          description={`The remaining steps will be closed. Applied steps are not rolled back: pools that they added remain, and versions that they pinned stay pinned.${request.channel ? ` Slipway will open a change that turns the ${request.channel} auto-upgrade channel on again.` : ""}`}
          action={{
            label: "Abandon the upgrade",
            danger: true,
            run: () => api("POST", apiPath`/upgrades/${id}/abandon`),
          }}
          onClose={() => setAbandoning(false)}
        />
      )}
    </>
  );
}

type Steps = Upgrade["steps"];

const isBlocked = ({ status, errorCount }: Steps[number]) => status === "draft" && errorCount > 0;

/** Earlier steps can go ahead, and some cannot be rolled back, so a blocked step is announced before them. */
function blockedText(open: Steps): string | undefined {
  const blocked = open.find(isBlocked);
  return (
    blocked &&
    `Step ${blocked.step?.number} has ${plural(blocked.errorCount, "error")}, so the upgrade cannot finish until each error is fixed or waived.`
  );
}

function Review({ upgrade, open }: { upgrade: Upgrade; open: Steps }) {
  const { id, teamId, request } = upgrade;
  const act = useUpgradeAction(upgrade);
  const edits = useCan(teamId)("editor");
  const approvals = open.map(({ approval }) => approval).filter(({ submissionId }) => submissionId);
  const drafts = open.filter(({ approval }) => !approval.submissionId);
  const submittable = drafts.some(isBlocked) ? drafts.findIndex(isBlocked) : drafts.length;
  const hardest = open
    .map(({ approval }) => approval)
    .reduce((most, next) => (next.required > most.required ? next : most));
  const submissionIds = approvals.map(({ submissionId }) => submissionId);
  if (hardest.required === 0) return null;
  return (
    <CardSection title="Review" className="space-y-3 p-4">
      {submittable > 0 && edits && (
        <Button
          variant="primary"
          icon={Send}
          className="w-full"
          busy={act.isPending}
          onClick={() => act.mutate("submit")}
        >
          Submit {plural(submittable, "step")} for review
        </Button>
      )}
      <VerdictList approval={hardest} />
      {approvals.length > 0 && (
        <VerdictButtons
          teamId={teamId}
          approvals={approvals}
          subject={{
            summary: `This review covers the Terraform files of ${plural(approvals.length, "step")} of the upgrade to ${request.target}.`,
            warning: blockedText(open),
            confirmations: confirmEach(approvals.flatMap(({ losses }) => losses)),
            run: (verdict) => api("POST", apiPath`/upgrades/${id}/verdict`, { ...verdict, submissionIds }),
          }}
        />
      )}
    </CardSection>
  );
}

export function UpgradeScreen({ id }: { id: string }) {
  const query = useQuery({ ...apiQuery<Rollout>(apiPath`/upgrades/${id}`), refetchInterval: POLL_MS });
  const upgrade = query.data;
  if (!upgrade) return <PendingPage title="Upgrade" queries={[query]} />;
  if (upgrade.kind === "edit") redirect(`/rounds/${upgrade.round?.id}`);
  const { clusterId, clusterName, status, from, request, obstacle, round, steps, followUpId } = upgrade;
  const applied = steps.filter((step) => step.status === "applied" && !step.partial).length;
  const open = steps.filter(isOpen);
  const blocked = blockedText(open);
  const held = Object.entries(request.pools).flatMap(([name, choice]) =>
    choice.mode === "hold" ? { name, ...choice } : [],
  );
  return (
    <PageLayout crumbs={[{ label: clusterName, href: `/clusters/${clusterId}` }, { label: "Upgrade" }]}>
      <PageHeading
        title={`Upgrade ${clusterName} to ${request.target}`}
        actions={["active", "paused"].includes(status) && <Actions upgrade={upgrade} />}
      >
        <Badge {...upgradeBadge(upgrade)} />
        <span>
          From version {from}
          {steps.length > 0 && ` · ${applied} of ${plural(steps.length, "step")} applied`}
        </span>
        {round && (
          <Link href={`/rounds/${round.id}`} className="link">
            Part of the round “{round.name}”, in the wave “{round.wave}”
          </Link>
        )}
      </PageHeading>
      {obstacle && <Notice tone="warn">{obstacle}</Notice>}
      {blocked && (
        <Notice
          tone="warn"
          actions={
            <ButtonLink small href={`/changes/${open.find(isBlocked)?.id}`}>
              Open the blocked step
            </ButtonLink>
          }
        >
          {blocked}
        </Notice>
      )}
      <RequestedChanges upgrade={upgrade} open={open} />
      {followUpId && (
        <Notice
          tone="warn"
          actions={
            <ButtonLink small href={`/changes/${followUpId}`}>
              Open the change
            </ButtonLink>
          }
        >
          This upgrade turned the {request.channel} auto-upgrade channel off. The channel stays off until you
          apply the change that turns it on again.
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="space-y-6">
          <StepComments steps={open} />
          <Section title="Steps">
            <ol className="card divide-y">
              {steps.length === 0 && <li className="px-4 py-3 text-faint">This upgrade has no steps.</li>}
              {steps.map((change) => (
                <StoredStep key={change.id} upgradeId={id} change={change} isNext={change === open[0]} />
              ))}
            </ol>
          </Section>
          {open[0] && <StepReview next={open[0]} later={open.slice(1)} />}
        </div>
        <div className="space-y-6">
          {open.length > 0 && <Review upgrade={upgrade} open={open} />}
          {held.length > 0 && (
            <Section title="Pools kept on their current version">
              <ul className="card space-y-1.5 px-4 py-3 wrap-anywhere">
                {held.map(({ name, reason }) => (
                  <li key={name}>
                    <span className="font-medium">{name}</span> <span className="text-soft">{reason}</span>
                  </li>
                ))}
              </ul>
            </Section>
          )}
          <RemovedApis from={from} to={request.target} />
        </div>
      </div>
    </PageLayout>
  );
}
