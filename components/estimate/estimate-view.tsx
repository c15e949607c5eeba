import type { ReactNode } from "react";
import type { GoToField } from "@/components/plan/field-link";
import { Figure } from "@/components/ui/figure";
import { ShowMore } from "@/components/ui/show-more";
import { isNodePoolAddress } from "@/lib/design/karpenter-pool";
import { capitalize } from "@/lib/design/words";
import type { Estimate } from "@/lib/engine/estimate/estimate";
import {
  boundsOf,
  CAPACITY_METRICS,
  capacityDifference,
  capacityText,
  costDifference,
  isCounted,
  leftOutSentence,
  spanText,
} from "@/lib/engine/estimate/format";
import {
  assumedSentences,
  atMinimumSentence,
  hasNothingToPrice,
  NOTHING_TO_PRICE,
  uncountedSentence,
} from "@/lib/engine/estimate/sentences";
import { runningPool } from "@/lib/engine/live/running-model";
import type { Review } from "@/lib/engine/review";
import { CostFigure } from "./cost-figure";

interface Props {
  review: Pick<Review, "cloud" | "estimate" | "estimateBefore" | "facts">;
  goToField?: GoToField;
}

const measuresOf = ({ capacity }: Estimate) =>
  CAPACITY_METRICS.filter(({ key }) => key !== "gpus" || capacity.max.gpus > 0);

const expectedNodesPath = (pool: string) => ["pools", pool, "size", "expected"];

const poolNounIn = ({ poolNoun }: Review["cloud"], { pools }: Estimate) =>
  pools.some(({ name }) => isNodePoolAddress(name)) ? "pool" : poolNoun;

function ExpectedNodesHint({ review: { cloud, estimate }, goToField }: Props) {
  const [pool] = estimate.poolsWithoutExpectedNodes ?? [];
  if (pool === undefined) return null;
  return (
    <p className="text-xs wrap-anywhere text-soft">
      {atMinimumSentence(estimate) ||
        `To see an expected cost, give each autoscaled ${cloud.poolNoun} an expected node count in the designer.`}{" "}
      {goToField && (
        <button type="button" className="link font-medium" onClick={() => goToField(expectedNodesPath(pool))}>
          Set the expected node count of {pool}
        </button>
      )}
    </p>
  );
}

/** Shows the total cost and capacity, and how much this change alters them. */
export function EstimateSummary(props: Props) {
  const { cloud, estimate, estimateBefore: before } = props.review;
  if (hasNothingToPrice(estimate, before)) return <p className="px-4 py-3 text-soft">{NOTHING_TO_PRICE}</p>;
  return (
    <div className="space-y-2 px-4 py-3">
      <dl aria-label="Totals" className="flex flex-wrap gap-x-8 gap-y-2">
        <Figure
          label="Monthly cost"
          value={<CostFigure cost={estimate.cost} />}
          difference={before && costDifference(before, estimate)}
        />
        {measuresOf(estimate).map(({ key, label }) => (
          <Figure
            key={key}
            label={label}
            value={capacityText(estimate, key)}
            difference={before && capacityDifference(before, estimate, key)}
          />
        ))}
      </dl>
      <ExpectedNodesHint {...props} />
      <p className="text-xs wrap-anywhere text-faint">
        <span className="text-warn">
          {leftOutSentence(estimate.cost)} {uncountedSentence(estimate)}
        </span>{" "}
        {assumedSentences(estimate)} In a range, the low figure is for all {poolNounIn(cloud, estimate)}s at
        minimum size, and the high figure is for maximum size. Prices are list prices in US dollars as of{" "}
        {cloud.estimator.asOf}, without network traffic or discounts.
      </p>
    </div>
  );
}

function Pools({ review: { cloud, estimate, facts }, goToField }: Props) {
  const measures = measuresOf(estimate);
  const unset = new Set(estimate.poolsWithoutExpectedNodes);
  const showsExpected = unset.size > 0 || estimate.cost.expected !== undefined;
  function expectedNodesCell({ name, expectedNodes, capacity }: Estimate["pools"][number]) {
    const running = runningPool(facts, name);
    if (running) return `${running.nodes} running`;
    if (isNodePoolAddress(name)) return capacity.min.nodes > 0 ? "Fixed size" : "Scales with pods";
    if (expectedNodes === undefined && !unset.has(name)) return "Fixed size";
    if (!goToField) return expectedNodes ?? "Not set";
    return (
      <button type="button" className="link" onClick={() => goToField(expectedNodesPath(name))}>
        {expectedNodes ?? "Set"}
        <span className="sr-only"> expected nodes in {name}</span>
      </button>
    );
  }
  return (
    <ShowMore items={estimate.pools} step={30}>
      {(pools) => (
        <div tabIndex={0} role="region" aria-label="Pools" className="relative overflow-x-auto border-t">
          <table aria-label="Capacity by pool" className="data-table tabular-nums">
            <thead>
              <tr>
                <th>{capitalize(poolNounIn(cloud, estimate))}</th>
                {measures.map(({ key, label }) => (
                  <th key={key} className="text-right">
                    {label}
                  </th>
                ))}
                {showsExpected && (
                  <th className="text-right">
                    {estimate.cost.running ? "Running or expected nodes" : "Expected nodes"}
                  </th>
                )}
                <th className="text-right">Monthly cost</th>
              </tr>
            </thead>
            <tbody>
              {pools.map((pool) => (
                <tr key={pool.name} className="h-8">
                  <th scope="row" className="max-w-48 truncate font-medium text-ink">
                    {pool.name}
                  </th>
                  {measures.map(({ key }) => (
                    <td key={key} className="text-right">
                      {isCounted(pool, key) ? spanText(boundsOf(pool.capacity, key)) : "Unknown"}
                    </td>
                  ))}
                  {showsExpected && <td className="text-right">{expectedNodesCell(pool)}</td>}
                  <td className="py-1 text-right">
                    <CostFigure
                      cost={
                        unset.has(pool.name) ||
                        (isNodePoolAddress(pool.name) && pool.expectedNodes === undefined)
                          ? { ...pool.cost, expected: undefined }
                          : { ...pool.cost, running: runningPool(facts, pool.name) ? true : undefined }
                      }
                    />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </ShowMore>
  );
}

function Breakdown({ title, rows }: { title: string; rows: [label: string, figure: ReactNode][] }) {
  if (rows.length === 0) return null;
  return (
    <div className="min-w-0 flex-1 basis-56">
      <h2 className="mb-1 text-xs font-medium text-faint">{title}</h2>
      <dl>
        {rows.map(([label, figure]) => (
          <div key={label} className="flex justify-between gap-4 py-0.5">
            <dt className="text-soft">{label}</dt>
            <dd className="text-right tabular-nums">{figure}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

const CHARGE_LABELS: Record<string, string> = { Licences: "Licenses", NAT: "NAT gateways" };

export function EstimateView(props: Props) {
  const { estimate } = props.review;
  return (
    <>
      <EstimateSummary {...props} />
      {estimate.pools.length > 0 && <Pools {...props} />}
      <div className="flex flex-wrap gap-x-12 gap-y-3 border-t px-4 py-3 empty:hidden">
        <Breakdown
          title="Monthly cost by item"
          rows={estimate.lines.map((line) => [
            CHARGE_LABELS[line.kind] ?? line.kind,
            <CostFigure key={line.kind} cost={line} />,
          ])}
        />
        <Breakdown
          title="vCPU quota needed at maximum size, including surge nodes"
          rows={estimate.quotas.map(({ quota, vcpus }) => [quota, vcpus.toLocaleString("en")])}
        />
      </div>
    </>
  );
}
