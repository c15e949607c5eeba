/** Preconditions for acting on a change. */
import { isOpen, type ChangeStatus } from "../../api/change-status";
import { inDesign } from "../../api/design";
import { ApiError } from "../../api/errors";
import { plural } from "../../design/words";
import { withPoolIndexes } from "../../engine/pool-paths";
import { blocking, type Review } from "../../engine/review";
import { routeOf } from "../../workflows/adoption/route";
import { sql, type Transaction } from "../db";
import { PLAN_OBSTACLES } from "./approvals";
import { isStale, loadChange, upgradeIdOf, type LoadedChange } from "./changes";
import { lockClusters } from "./locks";

const STATUS_REFUSALS: Record<ChangeStatus, string> = {
  draft: "This change is already open.",
  in_review: "This change is already in review.",
  approved: "This change has already been submitted, and needs no more approvals.",
  applied: "This change has already been applied. Start a new change.",
  closed: "This change is closed. Reopen it first.",
};

type AllowedStatus = ChangeStatus | "open";

export function requireStatus({ row }: LoadedChange, ...allowed: AllowedStatus[]): void {
  if (!allowed.includes(row.status) && !(allowed.includes("open") && isOpen(row)))
    throw new ApiError("conflict", STATUS_REFUSALS[row.status]);
}

export function requireNoStep({ row }: LoadedChange): void {
  if (upgradeIdOf(row))
    throw new ApiError(
      "conflict",
      "This change is a step of an upgrade, so it cannot be edited or closed by itself. Edit or abandon the upgrade instead.",
    );
}

export const ownTerraformText = (name: string, action: string) =>
  `${name} is managed in your own Terraform, so Slipway cannot ${action}. Make the change in Terraform, and send its plan with slipway review PLAN --submit.`;

/** `action` completes the words "Slipway cannot". */
export function requireDesigned(cluster: { name: string; ownTerraform: boolean }, action: string): void {
  if (cluster.ownTerraform) throw new ApiError("conflict", ownTerraformText(cluster.name, action));
}

/** A plan with errors is frozen like any other, so that the team can read it, but it is not in review. */
export function requireNoPlanErrors({ row }: LoadedChange): void {
  if (row.cluster.ownTerraform && row.status === "draft")
    throw new ApiError("has_errors", PLAN_OBSTACLES.draft);
}

export function requireVersion({ row }: LoadedChange, version: number): void {
  if (row.version !== version)
    throw new ApiError(
      "conflict",
      "This change was modified after you loaded it. Reload it, and try again.",
      {
        fields: [{ path: "version", message: `The change is at version ${row.version}, not ${version}.` }],
      },
    );
}

export function requireCurrent({ row }: LoadedChange): void {
  if (!isStale(row)) return;
  const message =
    "The cluster's baseline (its last recorded state) changed after this change was planned. Update the change to the new baseline first.";
  throw new ApiError("stale", row.cluster.ownTerraform ? PLAN_OBSTACLES.stale : message);
}

export function requireNoErrors(review: Review, verb: "exported" | "submitted"): void {
  const { findings, baseline } = withPoolIndexes(review);
  const obstacle = routeOf(baseline)?.obstacle;
  if (obstacle) throw new ApiError("conflict", `This change cannot be ${verb}. ${obstacle}`);
  const errors = blocking(findings);
  if (errors.length > 0)
    throw new ApiError(
      "has_errors",
      `This change has ${plural(errors.length, "error")}, so it cannot be ${verb}.`,
      {
        fields: errors.map(({ path, message }) => inDesign({ path, message })),
      },
    );
}

/** Locks the change's cluster and loads the change. It refuses another version or status than the caller expects. */
export async function lockChange(
  tx: Transaction,
  id: string,
  version: number | undefined,
  ...statuses: AllowedStatus[]
): Promise<LoadedChange> {
  await lockClusters(tx, sql`id = (SELECT "clusterId" FROM "Change" WHERE id = ${id})`);
  const change = await loadChange(tx, id);
  requireStatus(change, ...statuses);
  if (version !== undefined) requireVersion(change, version);
  return change;
}
