import { useState } from "react";
import type { BadgeSpec } from "@/components/ui/badge";
import { lazyView } from "@/components/ui/lazy-view";
import { worstFirst } from "@/lib/engine/impact/rule";
import type { Review } from "@/lib/engine/review";
import { kindOf, nameOf, type DocumentChange } from "@/lib/terraform/documents";
import type { GoToField } from "./field-link";
import { PlanRow } from "./plan-row";

const DocumentDiff = lazyView(async () => (await import("./document-diff")).DocumentDiff);

interface Props {
  review: Review;
  change: DocumentChange;
  badge: BadgeSpec;
  goToField?: GoToField;
}

/** One YAML document of the plan. An edited one starts expanded. */
export function DocumentRow({ review, change, badge, goToField }: Props) {
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? change.changedPaths.length > 0;
  const impacts = review.impacts.filter(({ address }) => address === change.address).sort(worstFirst);
  const reasons = new Set(impacts.flatMap(({ level, reason }) => (open && level !== "none" ? reason : [])));
  return (
    <>
      <PlanRow
        {...{ badge, open }}
        address={change.address}
        kind={`${kindOf(change)}/`}
        name={nameOf(change)}
        reasons={[...reasons]}
        impact={impacts[0]}
        onToggle={() => setToggled(!open)}
      />
      {open && <DocumentDiff review={review} change={change} goToField={goToField} />}
    </>
  );
}
