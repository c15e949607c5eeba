import { ArrowRight } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { fieldFor } from "@/lib/engine/field-for-argument";
import type { Review } from "@/lib/engine/review";
import { changeKey, type ResourceChange } from "@/lib/terraform/plan/plan";
import { argumentChanges, explain, type ArgumentChange } from "@/lib/terraform/render/details";
import type { BadgedChange } from "./badges";
import { DiffLine } from "./diff-line";
import { DiscussButton } from "./discuss";
import { FieldLink, type GoToField } from "./field-link";
import { PlanRow } from "./plan-row";

const SIGNS = { add: ["+", "text-good"], remove: ["−", "text-bad"], change: ["~", "text-accent"] } as const;

const LINE_SIGNS = { add: "+", remove: "-", same: undefined } as const;

export function BeforeAfter({ before, after }: { before?: string; after?: string }) {
  return (
    <>
      {before !== undefined && <span className="text-faint">{before}</span>}
      {before !== undefined && after !== undefined && (
        <ArrowRight role="img" aria-label="becomes" className="mx-1.5 inline size-3 text-faint" />
      )}
      {after}
    </>
  );
}

function Argument({ row, destroyed }: { row: ArgumentChange; destroyed: boolean }) {
  const [sign, color] = SIGNS[row.action];
  const unset = row.action === "remove" && row.before !== undefined && !destroyed;
  return (
    <>
      <span className="flex gap-2 text-soft">
        <span className={color}>{sign}</span>
        {row.label}
      </span>
      <span className="@max-xl:pl-4">
        <BeforeAfter before={row.before} after={unset ? "null" : row.after} />{" "}
        {row.forces && <Badge tone="bad" label="Forces replacement" className="font-sans" />}
        {row.mayForce && <Badge tone="warn" label="May force replacement" className="font-sans" />}
      </span>
      {row.lines && (
        <span className="col-span-full mt-1 ml-4 overflow-hidden rounded-md border bg-page py-1">
          {row.lines.map(({ text, changeKind, hidden }, i) => (
            <DiffLine key={i} text={text} sign={LINE_SIGNS[changeKind]} faint={hidden} />
          ))}
        </span>
      )}
    </>
  );
}

interface Props {
  review: Review;
  goToField?: GoToField;
}

function Arguments({ review: { cloud, design }, change, goToField }: Props & { change: ResourceChange }) {
  return (
    <ul className="pb-2 font-mono text-xs">
      {argumentChanges(cloud, change).map((row, i) => (
        <li key={i} className="group flex">
          <FieldLink
            goToField={goToField}
            to={goToField && fieldFor(cloud, design, change, row.path)}
            className="grid min-w-0 flex-1 gap-x-4 py-1 pr-4 pl-9.5 wrap-anywhere @xl:grid-cols-2"
          >
            <Argument row={row} destroyed={change.action === "delete"} />
          </FieldLink>
          <DiscussButton address={change.address} argument={row.label} />
        </li>
      ))}
    </ul>
  );
}

/** One resource of the plan. Changed arguments start expanded, and those of a create or destroy start collapsed. */
export function ResourceRow({ review, change, badge, goToField }: Props & BadgedChange) {
  const [toggled, setToggled] = useState<boolean>();
  const open =
    toggled ?? (change.action === "update" || change.causes.some(({ kind }) => kind === "argument"));
  const impact = review.impacts.find(({ address }) => address === change.address);
  // The review of Terraform's own plan always has the reason in its impact section, and it repeats the cause.
  const isNoticeable = open && impact?.level !== "none" && !change.fromTerraform;
  const reasons = explain(change, review.plan, isNoticeable ? impact?.reason : undefined);
  const nameStart = change.address.lastIndexOf(`${change.type}.`) + change.type.length + 1;
  return (
    <>
      <PlanRow
        {...{ reasons, impact, badge, open }}
        address={change.address}
        kind={change.address.slice(0, nameStart)}
        name={changeKey(change).slice(nameStart)}
        onToggle={() => setToggled(!open)}
      />
      {open && <Arguments review={review} change={change} goToField={goToField} />}
    </>
  );
}
