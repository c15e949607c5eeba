import clsx from "clsx";
import { ChevronDown, ChevronUp, CircleHelp, LoaderCircle } from "lucide-react";
import { Tabs } from "radix-ui";
import { useState, type ReactNode } from "react";
import { CostFigure } from "@/components/estimate/cost-figure";
import type { GoToField } from "@/components/plan/field-link";
import { withoutTick } from "@/components/plan/badges";
import { FindingsView } from "@/components/plan/findings-view";
import { PlanTools, PlanView, type PlanFormat } from "@/components/plan/plan-view";
import { CountsTally, FindingCounts, HeadlineLine } from "@/components/plan/summary";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { lazyView } from "@/components/ui/lazy-view";
import { Tab } from "@/components/ui/tabs";
import { withPoolIndex, type Fix } from "@/lib/design/path";
import type { Finding } from "@/lib/engine/checks/rule";
import { headline } from "@/lib/engine/headline";
import type { Review } from "@/lib/engine/review";
import { changedDocuments } from "@/lib/terraform/documents";
import { useDesigner, useEditor, useLatestReview } from "./context";
import { FixButton } from "./fix-button";
import { CheckStatus } from "./live-checks";

const UnusedWaivers = lazyView(async () => (await import("./unused-waivers")).UnusedWaivers);
const WaiveButton = lazyView(async () => (await import("./waive-button")).WaiveButton);
const ImpactPanel = lazyView(async () => (await import("./impact-panel")).ImpactPanel);
const EstimateView = lazyView(async () => (await import("@/components/estimate/estimate-view")).EstimateView);
const RangesView = lazyView(async () => (await import("@/components/estimate/ranges-view")).RangesView);
const FilesView = lazyView(async () => (await import("@/components/plan/files-view")).FilesView);

const HEIGHTS = ["", "h-[34%]", "h-[72%]"];

type Panel = (review: Review, isUnchecked: boolean) => ReactNode;

/** Subscribes to the review, so that an edit re-renders these children and not the tabs around them. */
function WithReview({ children }: { children: Panel }) {
  const { review, unchecked } = useDesigner();
  return children(review, unchecked !== undefined);
}

function PlanTally({ plan }: Pick<Review, "plan">) {
  const yaml = changedDocuments(plan).length;
  return (
    <>
      <CountsTally counts={plan.counts} />
      {yaml > 0 && <Badge tone="accent" label={`${yaml} YAML`} />}
    </>
  );
}

function Headline() {
  const { review, unchecked } = useDesigner();
  return (
    <p role="status" aria-label="Headline" className="flex min-w-0 items-center gap-2 font-medium">
      <HeadlineLine wrap headline={unchecked ? withoutTick(headline(review)) : headline(review)} />
      {unchecked?.error ? (
        <Badge tone="warn" icon={CircleHelp} label="Workloads not checked" />
      ) : (
        unchecked && <Badge icon={LoaderCircle} label="Checking workloads…" />
      )}
    </p>
  );
}

export function BottomPanel({ clusterId, applied }: { clusterId: string; applied: boolean }) {
  const editor = useEditor();
  const latest = useLatestReview();
  const [tab, setTab] = useState("plan");
  const [size, setSize] = useState(1);
  const [format, setFormat] = useState<PlanFormat>("resources");
  const goToField: GoToField = (path) => editor.reveal(withPoolIndex(editor.state.design, path));
  const renderFix = (fix: Fix) => <FixButton fix={fix} />;
  const action = (finding: Finding) => (
    <>
      {finding.fix && renderFix(finding.fix)}
      {finding.otherFix && renderFix(finding.otherFix)}
      <WaiveButton finding={finding} />
    </>
  );
  const panels: Record<string, Panel> = {
    plan: (review) => <PlanView live review={review} format={format} goToField={goToField} />,
    impact: () => <ImpactPanel clusterId={clusterId} renderFix={renderFix} />,
    findings: (review, isUnchecked) => (
      <>
        {isUnchecked ? <CheckStatus /> : <UnusedWaivers />}
        {(!isUnchecked || review.findings.length > 0) && (
          <FindingsView review={review} goToField={goToField} action={action} />
        )}
      </>
    ),
    cost: (review) => <EstimateView review={review} goToField={goToField} />,
    ranges: (review) => <RangesView review={review} goToField={goToField} renderFix={renderFix} />,
    files: (review) => <FilesView review={review} goToField={goToField} />,
  };
  return (
    <Tabs.Root asChild value={tab} onValueChange={setTab}>
      <section
        aria-label="Plan, findings and files"
        className={clsx("flex shrink-0 flex-col border-t border-edge bg-surface", HEIGHTS[size])}
      >
        <div className="flex items-center gap-2 border-b px-2">
          <Tabs.List aria-label="Panel tabs" className="flex" onClick={() => setSize(size || 1)}>
            <Tab value="plan">
              Plan <WithReview>{({ plan }) => <PlanTally plan={plan} />}</WithReview>
            </Tab>
            {applied && <Tab value="impact">Impact</Tab>}
            <Tab value="findings">
              Findings <WithReview>{({ findings }) => <FindingCounts findings={findings} />}</WithReview>
            </Tab>
            <Tab value="cost">Cost</Tab>
            <Tab value="ranges">CIDR ranges</Tab>
            <Tab value="files">Files</Tab>
          </Tabs.List>
          <span className="flex-1" />
          {tab === "plan" && size > 0 && <PlanTools format={format} onFormat={setFormat} review={latest} />}
          <div className="flex border-l pl-2">
            <IconButton
              small
              icon={ChevronUp}
              label="Enlarge the panel"
              disabled={size === 2}
              onClick={() => setSize(size + 1)}
            />
            <IconButton
              small
              icon={ChevronDown}
              label="Shrink the panel"
              disabled={size === 0}
              onClick={() => setSize(size - 1)}
            />
          </div>
        </div>
        <div className="flex items-center justify-between gap-4 border-b bg-page px-4 py-1.5">
          <Headline />
          <button
            type="button"
            title="Show the cost estimate"
            className="shrink-0 text-right text-xs text-soft tabular-nums hover:text-accent"
            onClick={() => {
              setTab("cost");
              setSize(size || 1);
            }}
          >
            <WithReview>{({ estimate }) => <CostFigure cost={estimate.cost} unit=" per month" />}</WithReview>
          </button>
        </div>
        {Object.entries(panels).map(([name, panel]) => (
          <Tabs.Content
            key={name}
            value={name}
            {...(name === "files" && { tabIndex: -1 })}
            className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
          >
            {size > 0 && <WithReview>{panel}</WithReview>}
          </Tabs.Content>
        ))}
      </section>
    </Tabs.Root>
  );
}
