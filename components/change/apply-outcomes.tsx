import clsx from "clsx";
import { useRef } from "react";
import { documentsWithBadges, withBadges } from "@/components/plan/badges";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { ShowMoreList } from "@/components/ui/show-more";
import { groupBy } from "@/lib/design/collections";
import { listOf } from "@/lib/design/words";
import type { Plan } from "@/lib/terraform/plan/plan";
import {
  destroysFirst,
  pendingActions,
  type ApplyOutcomes,
  type OrderViolation,
} from "@/lib/workflows/approval/partial-apply";

const OPTIONS = [
  { value: "untouched", label: "Not done", meaning: "The resource was not changed." },
  {
    value: "destroyed",
    label: "Destroyed",
    meaning: "The old resource was destroyed, but its replacement was not created.",
  },
  { value: "done", label: "Done", meaning: "The planned action was completed." },
] as const;

interface Props {
  plan: Plan;
  outcomes: ApplyOutcomes;
  violations: OrderViolation[];
  onChange(outcomes: ApplyOutcomes): void;
}

/** Asks how far a failed apply got with each resource. */
export function OutcomeChoices({ plan, outcomes, violations, onChange }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const changes = pendingActions(plan);
  const marked = [...withBadges(plan.changes), ...documentsWithBadges(plan.documents)];
  const badges = new Map(marked.map(({ change, badge }) => [change, badge]));
  const refused = groupBy(violations, ({ address }) => address);
  const optionsFor = (canBeDestroyed: boolean) =>
    OPTIONS.filter(({ value }) => value !== "destroyed" || canBeDestroyed);
  const showFirstRefused = () =>
    list.current?.querySelector("[data-refused]")?.scrollIntoView({ block: "center" });
  return (
    <>
      <dl
        aria-label="Legend"
        className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-0.5 rounded-lg bg-wash px-3 py-2 text-xs wrap-normal"
      >
        {optionsFor(changes.some(destroysFirst)).map(({ label, meaning }) => (
          <div key={label} className="contents">
            <dt className="font-medium">{label}</dt>
            <dd className="text-soft">{meaning}</dd>
          </div>
        ))}
      </dl>
      <div className="flex flex-wrap justify-end gap-1.5">
        <Button small onClick={() => onChange({})}>
          Set all to Not done
        </Button>
        <Button
          small
          onClick={() => onChange(Object.fromEntries(changes.map(({ address }) => [address, "done"])))}
        >
          Set all to Done
        </Button>
      </div>
      <div ref={list}>
        <ShowMoreList items={changes} step={100} label="Resources" className="-mx-2 space-y-0.5">
          {(change) => {
            const { address } = change;
            const [violation] = refused.get(address) ?? [];
            return (
              <li
                key={address}
                aria-label={address}
                data-refused={violation && true}
                className={clsx(
                  "flex flex-wrap items-center gap-x-2 gap-y-1 rounded-md px-2 py-1",
                  violation && "bg-bad-tint",
                )}
              >
                <span className="min-w-0 grow basis-56 font-mono text-xs">{address}</span>
                <Badge {...badges.get(change)} />
                <Segmented
                  label={address}
                  value={outcomes[address] ?? "untouched"}
                  options={optionsFor(destroysFirst(change))}
                  onChange={(outcome) => {
                    const { [address]: _, ...others } = outcomes;
                    onChange(outcome === "untouched" ? others : { ...others, [address]: outcome });
                  }}
                />
                {violation && <p className="w-full text-xs text-bad">{violation.message}</p>}
              </li>
            );
          }}
        </ShowMoreList>
      </div>
      {refused.size > 0 && (
        <div className="sticky bottom-0">
          <Notice
            tone="bad"
            actions={
              <Button small onClick={showFirstRefused}>
                Go to the first conflict
              </Button>
            }
          >
            These outcomes contradict Terraform&apos;s dependency order. Check{" "}
            {listOf([...refused.keys()], 2)}.
          </Notice>
        </div>
      )}
    </>
  );
}
