/** What a round does to its clusters, for its preview and for its review. */
import { Equal, OctagonX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { IMPACT_BADGES, SEVERITY_BADGES, WAIVED_BADGE, withoutTick } from "@/components/plan/badges";
import { HeadlineLine } from "@/components/plan/summary";
import { Badge } from "@/components/ui/badge";
import { Figure } from "@/components/ui/figure";
import { ShowMoreList } from "@/components/ui/show-more";
import { groupBy, uniqueBy } from "@/lib/design/collections";
import { listOf } from "@/lib/design/words";
import { whole } from "@/lib/engine/estimate/format";
import type { Headline } from "@/lib/engine/headline";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import {
  costChangeText,
  groupResults,
  totalsOf,
  type ClusterResult,
  type ResultGroup,
} from "@/lib/workflows/bulk-edit/groups";
import type { StepFacts } from "@/lib/workflows/upgrade/step";

export interface NamedResult extends ClusterResult {
  clusterId: string;
  clusterName: string;
  /** For an upgrade. They are shown in place of the result's headline. */
  steps?: (Pick<StepFacts, "number" | "kind" | "title"> & { headline: Headline })[];
}

const Note = ({ children }: { children: ReactNode }) => (
  <span className="mt-0.5 block text-xs font-normal text-faint empty:hidden">{children}</span>
);

const joined = (...parts: (string | false)[]) => parts.filter(Boolean).join(", ");

export function ResultTotals({ items }: { items: ClusterResult[] }) {
  const totals = totalsOf(items);
  const { clusters, changed, unchanged, blocked, pools, poolCount, everyPool, errors, warnings } = totals;
  const figures: [label: string, value: ReactNode, note?: ReactNode][] = [
    [
      "Clusters changed",
      `${whole(changed)} of ${whole(clusters)}`,
      joined(blocked > 0 && `${whole(blocked)} blocked`, unchanged > 0 && `${whole(unchanged)} unchanged`),
    ],
    [
      "Pools changed",
      `${whole(pools)} of ${whole(poolCount)}`,
      everyPool > 0 && <span className="text-warn">Every pool of {counted(everyPool, "cluster")}</span>,
    ],
    [
      "Worst impact",
      changed > 0 ? <Badge key="impact" wraps {...IMPACT_BADGES[totals.level]} /> : "None",
      joined(
        totals.level !== "none" && `On ${counted(totals.atLevel, "cluster")}`,
        totals.destructive > 0 && counted(totals.destructive, "destructive action"),
      ),
    ],
    [
      "New findings",
      joined(errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")) ||
        "No errors or warnings",
    ],
    ["Change in monthly cost", costChangeText(totals.cost)],
  ];
  return (
    <section aria-label="Totals" className="card p-4">
      <dl className="grid grid-cols-2 gap-x-6 gap-y-4 max-md:*:last:col-span-2 md:grid-cols-5">
        {figures.map(([label, value, note]) => (
          <Figure
            key={label}
            label={label}
            value={
              <span className="mt-0.5 block text-[0.9375rem] leading-snug">
                {value}
                <Note>{note}</Note>
              </span>
            }
          />
        ))}
      </dl>
    </section>
  );
}

/** A cluster's name, its pools and its change in cost, on one line where they fit. */
export function ResultLine({ item: { clusterName, result, matched = [] } }: { item: NamedResult }) {
  const idle = result ? matched.length - result.pools.length : 0;
  const cost = result && costChangeText(result.cost);
  return (
    <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3 wrap-anywhere">
      <span className="font-medium text-ink sm:min-w-28">{clusterName}</span>
      <span className="min-w-0 flex-1 basis-40 text-xs text-faint">
        {listOf(result?.pools ?? matched, 8)}
        {idle > 0 && ` (no change to ${counted(idle, "matched pool")})`}
      </span>
      {cost !== "No change" && <span className="text-xs text-soft tabular-nums">{cost}</span>}
    </span>
  );
}

/** A message can name a pool or a cluster, so each rule gets one line, and its repeats cannot push another rule out of sight. */
function Findings({ items }: { items: NamedResult[] }) {
  const order = Object.keys(SEVERITY_BADGES);
  const all = uniqueBy(
    items.flatMap(({ result }) => result?.findings ?? []),
    ({ message }) => message,
  ).toSorted((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
  if (all.length === 0) return null;
  const byRule = groupBy(all, ({ rule, severity, waived }) => `${rule} ${severity} ${waived}`);
  return (
    <ul aria-label="New findings" className="space-y-1">
      {[...byRule].map(([key, [{ severity, waived, message }, ...others]]) => (
        <li key={key} className="flex items-start gap-2 text-soft">
          <Badge
            {...(waived ? { ...WAIVED_BADGE, label: `Waived ${severity}` } : SEVERITY_BADGES[severity])}
          />
          <div className="min-w-0">
            {message}
            {others.length > 0 && (
              <details>
                <summary className="link w-fit text-xs">{whole(others.length)} more of this kind</summary>
                <ShowMoreList items={others} step={10} className="space-y-1 pt-1">
                  {(other) => <li key={other.message}>{other.message}</li>}
                </ShowMoreList>
              </details>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

const descriptionOf = ({ result, steps = [] }: NamedResult) =>
  JSON.stringify([result?.headline.text, steps.map(({ title, headline }) => [title, headline])]);

/** What happens, in the words for the group's first cluster. */
function Description({ items }: Pick<ResultGroup<NamedResult>, "items">) {
  const [first] = items;
  const { clusterName, result, steps = [] } = first;
  if (!result) return null;
  return (
    <>
      {items.some((item) => descriptionOf(item) !== descriptionOf(first)) && (
        <p className="text-xs text-faint">For example, on {clusterName}:</p>
      )}
      {steps.length === 0 && <HeadlineLine wrap headline={withoutTick(result.headline)} />}
      {steps.map(({ number, title, headline }) => (
        <div key={number} className="space-y-0.5 pb-1">
          <p>
            Step {number}: {title}
          </p>
          <HeadlineLine wrap headline={withoutTick(headline)} />
        </div>
      ))}
    </>
  );
}

function GroupHeading({
  group: { items, totals },
  extra,
}: {
  group: ResultGroup<NamedResult>;
  extra: ReactNode;
}) {
  const [{ result, obstacle, matched }] = items;

  const each = items.length > 1 ? " each" : "";
  return (
    <div className="space-y-1.5 border-b bg-page px-4 py-3 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <h3 className="font-semibold">{counted(items.length, "cluster")}</h3>
        {result ? (
          <>
            <Badge {...IMPACT_BADGES[result.level]} />
            {result.destructive > 0 && (
              <Badge
                tone="bad"
                icon={OctagonX}
                label={counted(result.destructive, "destructive action") + each}
              />
            )}
            {result.pools.length > 0 && (
              <span className="text-soft">{counted(result.pools.length, "pool") + each}</span>
            )}
            <span className="text-soft tabular-nums max-sm:w-full sm:ml-auto">
              <span className="text-faint">Monthly cost:</span> {costChangeText(totals.cost)}
            </span>
          </>
        ) : obstacle ? (
          <Badge tone="warn" icon={TriangleAlert} label="Blocked" />
        ) : (
          <Badge icon={Equal} label={matched?.length ? "Already has this edit" : "Nothing to change"} />
        )}
      </div>
      {obstacle && <p className="text-soft">{obstacle}</p>}
      <Description items={items} />
      {extra}
      <Findings items={items} />
    </div>
  );
}

interface Props<T> {
  items: T[];
  /** Sentences about a cluster that its result lacks. Clusters share a group only if they have the same ones. */
  remarks?(item: T): string[];
  /** Replaces a cluster's line, which is a `ResultLine` by default. */
  row?(item: T): ReactNode;
}

/** Every group is drawn, however many there are, because an approval covers them all. */
export function ResultGroups<T extends NamedResult>({ items, remarks, row }: Props<T>) {
  const groups = groupResults(items, (item) =>
    JSON.stringify([remarks?.(item), item.steps?.map(({ kind }) => kind)]),
  );
  return (
    <ul aria-label="Results" className="space-y-3">
      {groups.map((group) => (
        <li key={group.key} className="card overflow-hidden">
          <GroupHeading
            group={group}
            extra={remarks?.(group.items[0]).map((text) => (
              <p key={text} className="flex gap-1.5 text-soft">
                <TriangleAlert className="mt-0.75 text-warn" />
                {text}
              </p>
            ))}
          />
          <ShowMoreList items={group.items} step={10}>
            {(item) => (
              <li key={item.clusterId} aria-label={item.clusterName}>
                {row?.(item) ?? (
                  <div className="flex px-4 py-2">
                    <ResultLine item={item} />
                  </div>
                )}
              </li>
            )}
          </ShowMoreList>
        </li>
      ))}
    </ul>
  );
}
