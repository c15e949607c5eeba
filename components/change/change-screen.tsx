"use client";

import {
  ArrowUpRight,
  Download,
  Ellipsis,
  GitPullRequestClosed,
  PencilRuler,
  TextCursorInput,
} from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { OWN_TERRAFORM_BADGE } from "@/components/cluster/badges";
import { downloadDesign } from "@/components/data/design-file";
import { toastError, useChangeAction } from "@/components/data/mutations";
import { PendingPage } from "@/components/data/pending";
import { useCloud } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { useAuthorWarning } from "@/components/review/author-warning";
import { useWatchedChange, useWatchedSession } from "@/components/review/queries";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { ButtonLink, IconButton } from "@/components/ui/button";
import { useOpenDialog } from "@/components/ui/dialog-host";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { Time } from "@/components/ui/time";
import { isOpen } from "@/lib/api/change-status";
import type { Change } from "@/lib/api/changes";
import type { Cloud } from "@/lib/engine/cloud";
import { ChangeBody } from "./change-body";
import { CHANGE_BADGES, ChangeBadges } from "./change-list";
import { CloseDialog } from "./close-dialog";
import { DescribeDialog } from "./describe-dialog";
import { StaleNotice } from "./stale-notice";

function ChangeMenu({ change, editable }: { change: Change; editable: boolean }) {
  const close = useChangeAction(change, "close");
  const openDialog = useOpenDialog();
  const [describing, setDescribing] = useState(false);
  if (change.ownTerraform && !editable) return null;
  return (
    <>
      <Menu trigger={<IconButton variant="plain" label="More" icon={Ellipsis} />}>
        {!change.ownTerraform && (
          <MenuItem icon={Download} onSelect={() => downloadDesign(change.design)}>
            Download the design
          </MenuItem>
        )}
        {editable && (
          <>
            <MenuItem icon={TextCursorInput} onSelect={() => setDescribing(true)}>
              Edit title and description
            </MenuItem>
            <MenuSeparator />
            <MenuItem
              icon={GitPullRequestClosed}
              danger
              onSelect={() =>
                change.status === "draft"
                  ? close.mutate({}, { onError: toastError })
                  : openDialog((onClose) => <CloseDialog change={change} onClose={onClose} />)
              }
            >
              {change.roundId ? "Close and leave out of the round" : "Close without applying"}
            </MenuItem>
          </>
        )}
      </Menu>
      {describing && <DescribeDialog change={change} onClose={() => setDescribing(false)} />}
    </>
  );
}

function EditDesignLink({ change, href }: { change: Change; href: string }) {
  const router = useRouter();
  const { warning, confirm } = useAuthorWarning(change);
  return (
    <ButtonLink
      href={href}
      icon={PencilRuler}
      onNavigate={(event) => {
        if (!warning) return;
        event.preventDefault();
        confirm("Edit the design", () => router.push(href));
      }}
    >
      Edit the design
    </ButtonLink>
  );
}

function ChangePage({ cloud, change }: { cloud: Cloud; change: Change }) {
  const editable = useCan(change.teamId)("editor") && isOpen(change) && !change.upgradeId;
  const { ownTerraform, link, roundId } = change;
  const designer =
    editable && !ownTerraform && !change.design.retired ? `/changes/${change.id}/design` : undefined;
  return (
    <PageLayout
      crumbs={[
        { label: change.clusterName, href: `/clusters/${change.clusterId}` },
        ...(change.upgradeId ? [{ label: "Kubernetes upgrade", href: `/upgrades/${change.upgradeId}` }] : []),
        ...(roundId ? [{ label: "Bulk edit", href: `/rounds/${roundId}` }] : []),
        { label: `Change #${change.number}` },
      ]}
    >
      <PageHeading
        title={
          <>
            {change.title} <span className="font-normal whitespace-nowrap text-faint">#{change.number}</span>
          </>
        }
        actions={
          <>
            {designer && <EditDesignLink change={change} href={designer} />}
            <ChangeMenu change={change} editable={editable} />
          </>
        }
      >
        {change.status === "draft" && <Badge {...CHANGE_BADGES.draft} />}
        <ChangeBadges change={change} />
        {ownTerraform && <Badge {...OWN_TERRAFORM_BADGE} />}
        <span>
          {cloud.label} · Opened <Time at={change.createdAt} />
        </span>
        {roundId && (
          <Link href={`/rounds/${roundId}`} className="link">
            Part of a round
          </Link>
        )}
        {link && (
          <a
            href={link}
            target="_blank"
            rel="noreferrer"
            className="link flex max-w-full min-w-0 items-center gap-0.5"
          >
            <span className="truncate">{link.replace(/^https:\/\//, "")}</span>
            <ArrowUpRight />
          </a>
        )}
      </PageHeading>
      {change.description && (
        <p className="max-w-3xl wrap-anywhere whitespace-pre-wrap text-soft">{change.description}</p>
      )}
      {editable && !ownTerraform && change.stale && <StaleNotice cloud={cloud} change={change} />}
      <ChangeBody cloud={cloud} change={change} designer={designer} />
    </PageLayout>
  );
}

export function ChangeScreen({ id }: { id: string }) {
  const change = useWatchedChange(id);
  useWatchedSession();
  const cloud = useCloud(change.data?.cloud);
  if (!change.data || !cloud.data) return <PendingPage title="Change" queries={[change, cloud]} />;
  return <ChangePage cloud={cloud.data} change={change.data} />;
}
