import { useQueries } from "@tanstack/react-query";
import Link from "next/link";
import { apiPath } from "@/components/data/api";
import { apiQuery } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { Markdown } from "@/components/review/markdown";
import { POLL_MS } from "@/components/review/queries";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import type { ListPage } from "@/lib/api/paging";
import type { Comment } from "@/lib/api/reviews";
import type { Upgrade } from "@/lib/api/upgrades";
import { groupBy } from "@/lib/design/collections";
import { listOf } from "@/lib/design/words";

type Steps = Upgrade["steps"];

/** Says who requested changes to which steps, and what unblocks them. */
export function RequestedChanges({
  upgrade: { teamId, clusterId },
  open,
}: {
  upgrade: Upgrade;
  open: Steps;
}) {
  const edits = useCan(teamId)("editor");
  const blocked = open.filter(({ objected, status }) => objected && status === "in_review");
  if (blocked.length === 0) return null;
  const verdicts = blocked.flatMap(({ approval }) => approval.verdicts);
  const names = [...new Set(verdicts.flatMap(({ approves, name }) => (approves ? [] : name)))];
  const numbers = blocked.map(({ step }) => String(step?.number));
  return (
    <Notice
      tone="bad"
      actions={
        edits && (
          <ButtonLink small href={`/clusters/${clusterId}/upgrade`}>
            Edit and resubmit
          </ButtonLink>
        )
      }
    >
      {listOf(names)} requested changes to {blocked.length > 1 ? "steps" : "step"} {listOf(numbers, 12)}. Edit
      the upgrade and resubmit it, or reply to the comment. If you do not change a step&apos;s Terraform
      files, that step stays blocked until {listOf(names)} {names.length > 1 ? "approve" : "approves"} it.
    </Notice>
  );
}

/** The unresolved comments on these steps. A comment on a review of the whole upgrade is stored on its first step. */
export function StepComments({ steps }: { steps: Steps }) {
  const pages = useQueries({
    queries: steps.map(({ id }) => ({
      ...apiQuery<ListPage<Comment>>(apiPath`/changes/${id}/comments?limit=200`),
      refetchInterval: POLL_MS,
    })),
  });
  const comments = steps.flatMap((change, i) => {
    const all = pages[i]?.data?.items ?? [];
    const resolved = new Set(all.flatMap(({ id, resolved }) => (resolved ? id : [])));
    return all.flatMap((comment) => (resolved.has(comment.threadId) ? [] : { ...comment, change }));
  });
  // A review of a whole round leaves the same comment on each cluster.
  const distinct = [...groupBy(comments, ({ author, body }) => `${author}\n${body}`).values()].map(
    ([first]) => first,
  );
  if (distinct.length === 0) return null;
  return (
    <Section title="Comments">
      <ul className="card divide-y">
        {distinct.map(({ id, author, body, createdAt, change }) => (
          <li key={id} className="px-4 py-3">
            <p className="flex flex-wrap items-baseline gap-x-2 wrap-anywhere">
              <span className="font-medium">{author}</span>
              <span className="text-xs text-faint">
                <Time at={createdAt} />
              </span>
              <Link href={`/changes/${change.id}`} className="link ml-auto text-xs">
                Reply on {change.step ? `step ${change.step.number}` : change.clusterName}
              </Link>
            </p>
            <Markdown>{body}</Markdown>
          </li>
        ))}
      </ul>
    </Section>
  );
}
