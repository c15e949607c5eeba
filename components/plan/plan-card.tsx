import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { useUrlState } from "@/components/data/use-url-state";
import { EstimateView } from "@/components/estimate/estimate-view";
import { RangesView } from "@/components/estimate/ranges-view";
import { designDifferences } from "@/components/fields/differences";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/section";
import { Tab } from "@/components/ui/tabs";
import type { Review } from "@/lib/engine/review";
import { EditsView } from "./edits-view";
import type { GoToField } from "./field-link";
import { FilesView } from "./files-view";
import { PlanTools, PlanView } from "./plan-view";

/** A read-only review: its plan and cost, and a design's edits, ranges and files. The selected tab is kept in the URL. */
export function PlanCard({ review, goToField }: { review: Review; goToField?: GoToField }) {
  const { cloud, design, baseline } = review;
  const [param, setParams] = useUrlState();
  const isDesigned = review.plan.terraformVersion === undefined;
  const edits = isDesigned && baseline && designDifferences(cloud, baseline.design, design);
  const format = param("format") === "text" ? "text" : "resources";
  const panels: Record<string, ReactNode> = {
    plan: <PlanView review={review} format={format} goToField={goToField} />,
    edits: edits && <EditsView edits={edits} goToField={goToField} />,
    cost: <EstimateView review={review} goToField={goToField} />,
    ranges: isDesigned && <RangesView review={review} goToField={goToField} />,
    files: isDesigned && <FilesView review={review} goToField={goToField} />,
  };
  const tab = Object.keys(panels).find((name) => panels[name] && name === param("tab")) ?? "plan";
  return (
    <Section title="What changes">
      <Tabs.Root
        value={tab}
        onValueChange={(next) => setParams({ tab: next })}
        className="card overflow-hidden"
      >
        <div className="flex flex-wrap items-center justify-between gap-x-2 border-b px-2">
          <Tabs.List aria-label="Views of the change" className="flex overflow-x-auto pb-px">
            <Tab value="plan">Plan</Tab>
            {edits && (
              <Tab value="edits">
                Edits <Badge label={String(edits.length)} />
              </Tab>
            )}
            <Tab value="cost">Cost</Tab>
            {isDesigned && <Tab value="ranges">CIDR ranges</Tab>}
            {isDesigned && <Tab value="files">Files</Tab>}
          </Tabs.List>
          {tab === "plan" && (
            <PlanTools
              format={format}
              onFormat={(next) => setParams({ format: next })}
              review={() => review}
            />
          )}
        </div>
        {Object.entries(panels).map(([name, panel]) => (
          <Tabs.Content key={name} value={name} tabIndex={-1} className="outline-none">
            {panel}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Section>
  );
}
