"use client";

import { CalendarClock, Layers } from "lucide-react";
import { Paged } from "@/components/data/pending";
import { useClusters, usePages } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { RoundList } from "@/components/rounds/rounds-screen";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import type { RoundSummary } from "@/lib/api/rounds";
import { RELEASES_AS_OF } from "@/lib/kubernetes/releases";
import { Timeline } from "./timeline";

export function UpgradesScreen() {
  const clusters = useClusters({ live: "true", sort: "support" });
  const rounds = usePages<RoundSummary>("/rounds", { kind: "upgrade", limit: "5" });
  const start = useCan()("editor") && clusters.data?.some(({ ownTerraform }) => !ownTerraform) && (
    <ButtonLink href="/rounds/new" variant="primary" icon={Layers}>
      New round
    </ButtonLink>
  );
  return (
    <PageLayout>
      <PageHeading title="Upgrades" actions={start}>
        Clusters whose support ends soonest are listed first. The dates are from each cloud&apos;s release
        calendar, as of {RELEASES_AS_OF}. A round upgrades several clusters to one version.
      </PageHeading>
      {Boolean(rounds.data?.length) && (
        <Section title="Rounds">
          <RoundList rounds={rounds} />
        </Section>
      )}
      <Paged
        pages={clusters}
        empty={
          <Empty icon={CalendarClock} title="No running clusters yet">
            After you apply or import a cluster, its Kubernetes support dates appear here.
          </Empty>
        }
      >
        {(items) => <Timeline clusters={items} />}
      </Paged>
    </PageLayout>
  );
}
