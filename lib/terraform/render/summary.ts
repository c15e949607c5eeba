/** A plan's counts and notices. They are apart from text.ts, so that the designer can show them without loading that. */
import { changedDocuments } from "../documents";
import { countChanges, type Counts, type Plan, type StateMove } from "../plan/plan";

export function countsText({ add, change, destroy }: Counts): string {
  return `${add} to add, ${change} to change, ${destroy} to destroy`;
}

const preventDestroyText = (isOn: boolean) =>
  `Deletion protection is turned ${isOn ? "on: prevent_destroy is added to" : "off: prevent_destroy is removed from"} the cluster's configuration. Terraform does not list this in its plan.`;

/** Such as `YAML: 1 to add, 0 to change, 0 to destroy.`, with a space before it. It is empty if no YAML changes. */
export function documentCountsText(plan: Pick<Plan, "documents">): string {
  const changes = changedDocuments(plan);
  return changes.length > 0
    ? ` YAML: ${countsText(countChanges(changes.filter(({ forgotten }) => !forgotten)))}.`
    : "";
}

/** What a bundle changes that is not an action in Terraform's plan. */
export const bundleNotices = ({ stateMove, preventDestroy }: Plan): string[] => [
  ...(stateMove ? [stateMoveText(stateMove)] : []),
  ...(preventDestroy === undefined ? [] : [preventDestroyText(preventDestroy)]),
];

export const stateMoveText = ({ from, to }: StateMove) =>
  `The Terraform state moves from ${from} to ${to}. Run terraform init -migrate-state before you plan, or Terraform will not find the cluster.`;
