"use client";

import { Layers } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { BULK_EDIT_BADGE } from "@/components/change/change-list";
import { PagedList } from "@/components/data/pending";
import { usePages, type PagedQuery } from "@/components/data/queries";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { roundBadge, roundProgress } from "@/components/upgrades/progress";
import type { RoundSummary } from "@/lib/api/rounds";

export const RoundList = ({ rounds, empty }: { rounds: PagedQuery<RoundSummary>; empty?: ReactNode }) => (
  <PagedList pages={rounds} empty={empty}>
    {(round) => (
      <li
        key={round.id}
        className="relative flex flex-wrap items-center gap-x-3 px-4 py-2.5 hover:bg-wash/60"
      >
        <Link prefetch={false} href={`/rounds/${round.id}`} className="stretched truncate font-medium">
          {round.name}
        </Link>
        <Badge {...roundBadge(round)} />
        {round.kind === "edit" && <Badge {...BULK_EDIT_BADGE} />}
        <span className="ml-auto text-faint">
          {roundProgress(round)} · <Time at={round.createdAt} />
        </span>
      </li>
    )}
  </PagedList>
);

export function RoundsScreen() {
  const rounds = usePages<RoundSummary>("/rounds");
  return (
    <PageLayout>
      <PageHeading title="Rounds">
        A round makes one edit or one Kubernetes upgrade to several clusters, with one review.
      </PageHeading>
      <RoundList
        rounds={rounds}
        empty={
          <Empty
            icon={Layers}
            title="No rounds yet"
            actions={<ButtonLink href="/">Go to the fleet</ButtonLink>}
          >
            To start a round, select clusters in the fleet, and then choose Bulk edit or Upgrade.
          </Empty>
        }
      />
    </PageLayout>
  );
}
