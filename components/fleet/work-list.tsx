import { CircleArrowUp, Layers } from "lucide-react";
import Link from "next/link";
import { BULK_EDIT_BADGE, ChangeRow, WORSENED_BADGE } from "@/components/change/change-list";
import { PagedList } from "@/components/data/pending";
import type { PagedQuery } from "@/components/data/queries";
import { Badge } from "@/components/ui/badge";
import { EmptyLine } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { ChangeGroup, WorkItem } from "@/lib/api/work";
import { plural } from "@/lib/design/words";

const STATES: [keyof ChangeGroup["steps"], string][] = [
  ["objected", "with changes requested"],
  ["inReview", "to review"],
  ["approved", "ready to apply"],
  ["draft", "not submitted"],
];

function GroupRow({
  group: { kind, roundKind, id, title, clusters, steps, worsened, updatedAt },
}: {
  group: ChangeGroup;
}) {
  const states = STATES.flatMap(([key, text]) =>
    steps[key] > 0 ? `${plural(steps[key], roundKind === "edit" ? "change" : "step")} ${text}` : [],
  );
  return (
    <li className="relative flex items-center gap-4 px-4 py-2.5 hover:bg-wash/60">
      <div className="min-w-0 flex-1 space-y-0.5">
        <div className="flex flex-wrap items-center gap-x-2">
          <Link
            prefetch={false}
            href={`/${kind}s/${id}`}
            className="stretched min-w-0 font-medium wrap-anywhere"
          >
            {title}
          </Link>
          {roundKind === "edit" ? (
            <Badge {...BULK_EDIT_BADGE} />
          ) : kind === "round" ? (
            <Badge icon={Layers} label="Multi-cluster upgrade" />
          ) : (
            <Badge icon={CircleArrowUp} label="Upgrade" />
          )}
          {worsened > 0 && <Badge {...WORSENED_BADGE} />}
        </div>
        <p className="text-xs text-soft">
          {kind === "round" && `${plural(clusters, "cluster")}: `}
          {states.join(", ")}
        </p>
      </div>
      <span className="w-26 text-right text-faint max-sm:hidden">
        <Time at={updatedAt} />
      </span>
    </li>
  );
}

export function WorkList({ work, empty }: { work: PagedQuery<WorkItem>; empty?: string }) {
  return (
    <PagedList pages={work} empty={<EmptyLine>{empty}</EmptyLine>}>
      {(item) =>
        item.kind === "change" ? (
          <ChangeRow key={item.id} change={item} withCluster />
        ) : (
          <GroupRow key={item.id} group={item} />
        )
      }
    </PagedList>
  );
}
