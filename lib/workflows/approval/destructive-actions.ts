import type { Review } from "../../engine/review";
import { changedDocuments, kindOf, type DocumentChange } from "../../terraform/documents";
import { changeKey, type ResourceChange } from "../../terraform/plan/plan";

export interface DestructiveAction {
  /** The resource's address, and the key of a deposed object. */
  name: string;
  text: string;
}

const DESTROYED = { delete: "is destroyed", replace: "is replaced (destroyed and created again)" };

function whatHappens(change: ResourceChange, undrained: boolean): string | undefined {
  const { action, doubts, unrecognizedActions } = change;
  if (action === "delete" || action === "replace") return DESTROYED[action];
  if (undrained) return "has its nodes deleted without being fully drained";
  if (unrecognizedActions) return "may be destroyed by a Terraform action that Slipway does not recognize";
  return action === "update" && doubts.length > 0
    ? "may be replaced (destroyed and created again)"
    : undefined;
}

function documentAction(change: DocumentChange): DestructiveAction[] {
  const { address: name, action } = change;
  if (change.forgotten || (action !== "delete" && action !== "replace")) return [];
  const verb = kindOf(change) === "HelmRelease" ? "is uninstalled" : "is deleted";
  const nodes = kindOf(change) === "NodePool" ? " with all of its nodes" : "";
  return [{ name, text: `${verb}${nodes}${action === "replace" ? ", and is created again" : ""}` }];
}

function destructiveActionsIn({ plan, impacts }: Pick<Review, "plan" | "impacts">): DestructiveAction[] {
  const undrained = new Set(
    impacts.filter(({ level }) => level === "undrained").map(({ address }) => address),
  );
  // A deposed object has the address of the live one, which its impact does not concern.
  const shared = new Set(plan.changes.flatMap(({ deposed, address }) => (deposed ? address : [])));
  const ofResources = plan.changes.flatMap((change) => {
    const { address, action } = change;
    const text = whatHappens(change, undrained.has(address) && !(shared.has(address) && action === "no-op"));
    return text ? { name: changeKey(change), text: change.deferred ? `${text} by a later plan` : text } : [];
  });
  return [...ofResources, ...changedDocuments(plan).flatMap(documentAction)];
}

export const otherDestructiveActions = ({ otherDestroyed = [] }: Pick<Review, "otherDestroyed">) =>
  otherDestroyed.map((one): DestructiveAction => ({ name: changeKey(one), text: DESTROYED[one.action] }));

/** Everything that a change destroys, including in-place updates that delete nodes, and if the baseline is wrong. */
export function destructiveActions(
  review: Pick<Review, "plan" | "impacts" | "unreviewed" | "otherDestroyed">,
): DestructiveAction[] {
  const planned = destructiveActionsIn(review);
  const named = new Set(planned.map(({ name }) => name));
  const possible = (review.unreviewed ? destructiveActionsIn(review.unreviewed.ifWrong) : [])
    .filter(({ name }) => !named.has(name))
    .map(({ name, text }) => ({ name, text: `${text} if Slipway's record of the cluster is wrong` }));
  return [...planned, ...possible, ...otherDestructiveActions(review)];
}
