"use client";

import { PageHeading, PageLayout } from "@/components/shell/page";
import { CardSection } from "@/components/ui/section";
import { TextField } from "@/components/ui/text-field";
import type { ClusterPreview } from "@/lib/api/rounds";
import { PreviewButton, PreviewError, WithCandidates, type Candidates } from "./new-round-parts";
import { RoundPreviewView } from "./round-preview";
import { useClusterIdsInUrl } from "./round-url";
import { asRoundName, useNewRound } from "./use-new-round";
import { useUnsent } from "./use-unsent";
import { WaveClusters, WaveFields } from "./wave-editor";

const TITLE = "New round";
const CRUMBS = [{ label: "Upgrades", href: "/upgrades" }, { label: TITLE }];

function UpgradeForm({ clusters, areSelected, leftOut }: Candidates) {
  const round = useNewRound<ClusterPreview>(clusters, areSelected);
  const [typed, setTyped] = useUnsent("target", () => "");
  const target = typed.trim();
  const defaultName = asRoundName(`Kubernetes ${target}`);
  if (round.preview.data) return <RoundPreviewView {...round.preview.data} onBack={round.preview.reset} />;
  const next = (
    <PreviewButton
      round={round}
      missing={!target && "Enter a target version"}
      onClick={() => round.startPreview(defaultName, { target })}
    />
  );
  return (
    <>
      <PageHeading title={TITLE} actions={next}>
        This round upgrades several clusters to one Kubernetes version, in groups called waves.
      </PageHeading>
      <PreviewError round={round} />
      {leftOut}
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[24rem_minmax(0,1fr)]">
        <CardSection title="Target and waves" className="divide-y">
          <TextField
            label="Target version"
            placeholder="For example, 1.36"
            help="Every node pool is upgraded, unless its version is pinned in the designer and the pin has a reason."
            className="p-4"
            error={round.errorAt("target")}
            value={typed}
            onChange={setTyped}
          />
          <WaveFields round={round} defaultName={defaultName} />
        </CardSection>
        <WaveClusters round={round} />
      </div>
    </>
  );
}

export function NewRoundScreen() {
  return (
    <PageLayout crumbs={CRUMBS}>
      <WithCandidates
        title={TITLE}
        ids={useClusterIdsInUrl()}
        obstacleOf={({ upgrade }) => (upgrade ? "Already has an unfinished upgrade" : undefined)}
      >
        {(candidates) => <UpgradeForm {...candidates} />}
      </WithCandidates>
    </PageLayout>
  );
}
