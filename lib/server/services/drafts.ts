import type { Change, CreateChangeBody, RebaseChangeBody, UpdateChangeBody } from "../../api/changes";
import type { CreatedCluster } from "../../api/clusters";
import { ApiError } from "../../api/errors";
import { parseDesign, type LoadedDesign } from "../../clouds/load-design";
import type { Design } from "../../design/design";
import { valueAt } from "../../design/path";
import { rejectInput } from "../../design/problems";
import { adoptedBaseline, onSafeRoute } from "../../workflows/adoption/baseline";
import type { Caller } from "../access/caller";
import { db, type Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { notFound } from "../ids";
import { readStoredDesign, storeDesign } from "../stored";
import { updateApprovalStatus } from "./approvals";
import { aboutChange, audit } from "./audit";
import { moveBaseline } from "./baselines";
import {
  CLOSED_PLAN,
  insertChange,
  OUT_OF_REVIEW,
  planColumns,
  runReview,
  updateRow,
  voidReview,
  withAuthor,
  writeChange,
} from "./change-writes";
import {
  isStale,
  changeLabel,
  loadBaseline,
  loadChange,
  reloadChange,
  titleOf,
  toChange,
  type LoadedChange,
} from "./changes";
import { getClusterSummary, insertCluster } from "./clusters";
import { editedDesigns, leaveRound, planEdit, rejoinRound, replanEdits } from "./edit-steps";
import { fleetColumns } from "./fleet";
import { lockChange, requireDesigned, requireNoStep } from "./guards";
import { lockCluster, lockTeam } from "./locks";
import { mergeOrThrow } from "./merge-change";
import { requestRecheck } from "./snapshot-columns";

const NOTHING_TO_RETIRE =
  "This cluster has no resources in the cloud, so there is nothing to retire. Remove it from the fleet instead.";

function refuseRetired({ retired }: Design): void {
  if (retired) rejectInput(NOTHING_TO_RETIRE, "design.retired");
}

/** Updates the cluster's `updatedAt`. Until it has a baseline, its fleet columns follow the last saved draft. */
async function touchCluster(tx: Transaction, cluster: ClusterRow, saved?: LoadedDesign): Promise<void> {
  const facts = saved && cluster.baselineRevisionId === null ? fleetColumns(saved) : {};
  await tx.cluster.update({ where: { id: cluster.id }, data: { ...facts, updatedAt: new Date() } });
}

/**
 * Turns on the scoped default state key, such as `gke/PROJECT/LOCATION/NAME`, unless an `earlier` design already uses
 * the unscoped one, such as `gke/NAME`.
 */
function withScopedState({ cloud, design }: LoadedDesign, earlier: (Design | undefined)[]): LoadedDesign {
  const state = cloud.stateLocation(design);
  const isUnscoped = (own?: Design) => own && own.backend.type !== "none" && !own.backend.scoped;
  if (!state || valueAt(design, state.path) !== undefined || earlier.some(isUnscoped))
    return { cloud, design };
  return { cloud, design: { ...design, backend: { ...design.backend, scoped: true } } };
}

async function parseForCluster(
  cluster: ClusterRow,
  design: Design,
  ...earlier: (Design | undefined)[]
): Promise<LoadedDesign> {
  if (design.cloud !== cluster.cloud)
    rejectInput(`Must be ${cluster.cloud}. A cluster cannot move to another cloud.`, "design.cloud");
  if (design.adopted?.plan)
    rejectInput(
      "This design was read from a Terraform plan, so some of its values are placeholders. To manage the cluster with Slipway, import its state.",
      "design.adopted.plan",
    );
  if (cluster.baselineRevisionId === null) refuseRetired(design);
  return withScopedState(await parseDesign(design), earlier);
}

async function startingPoint(
  tx: Transaction,
  cluster: ClusterRow,
  latest: Design | undefined,
  { design, revisionId, retire }: CreateChangeBody,
): Promise<{ design: Design; title?: string }> {
  const clusterId = cluster.id;
  if (design) return { design };
  if (revisionId) {
    const revision = await tx.revision.findFirst({ where: { id: revisionId, clusterId } });
    if (!revision) rejectInput("This cluster has no revision (recorded version) with this ID.", "revisionId");
    return { ...(await readStoredDesign(revision.design)), title: `Restore revision ${revision.number}` };
  }
  if (retire && (cluster.baselineRevisionId === null || latest?.retired))
    throw new ApiError("conflict", NOTHING_TO_RETIRE);
  // A new change for a retired cluster can only create it again.
  return { design: { ...(latest ?? notFound("change")), retired: retire ?? false } };
}

async function latestDraft(tx: Transaction, clusterId: string): Promise<Design | undefined> {
  const row = await tx.change.findFirst({ where: { clusterId }, orderBy: { updatedAt: "desc" } });
  return row ? (await readStoredDesign(row.design)).design : undefined;
}

export async function openChange(
  tx: Transaction,
  caller: Caller,
  clusterId: string,
  body: CreateChangeBody,
): Promise<Change> {
  const cluster = await lockCluster(tx, clusterId);
  requireDesigned(cluster, body.retire ? "retire it" : "edit its design");
  const baseline = await loadBaseline(tx, cluster.baselineRevisionId);
  const latest = baseline?.design ?? (await latestDraft(tx, clusterId));
  const start = await startingPoint(tx, cluster, latest, body);
  const loaded = await parseForCluster(cluster, start.design, latest);
  await touchCluster(tx, cluster, loaded);
  const planned = await runReview(tx, cluster, loaded, baseline);
  const change = await loadChange(
    tx,
    await insertChange(tx, cluster, planColumns(planned), {
      title: body.title ?? start.title,
      authorIds: [caller.userId],
    }),
  );
  // Until its first edit, a change is titled "No changes to …", which would stay in the log.
  const isEmpty = !body.design && !body.retire && change.row.title === null;
  const label = isEmpty ? `change #${change.row.number}` : changeLabel(change.row);
  await audit(tx, caller, "change.opened", `Opened ${label}.`, aboutChange(change.row));
  return toChange(change);
}

export function createChange(caller: Caller, clusterId: string, body: CreateChangeBody): Promise<Change> {
  return db().$transaction((tx) => openChange(tx, caller, clusterId, body));
}

/** Creates a cluster with its first draft. An imported cluster also gets a baseline, and the draft adopts it. */
export function createCluster(caller: Caller, given: Design): Promise<CreatedCluster> {
  return db().$transaction(async (tx) => {
    const { cloud, design: parsed } = await parseDesign(given);
    const design = onSafeRoute(cloud, parsed);
    refuseRetired(design);
    await lockTeam(tx, caller.teamId);
    const cluster = await insertCluster(tx, caller, { cloud, design });
    if (design.adopted)
      await moveBaseline(tx, caller, cluster, {
        cloud,
        title: `Import ${design.name}`,
        baseline: adoptedBaseline(cloud, design, design.adopted.by === "import"),
      });
    const change = await openChange(tx, caller, cluster.id, { design });
    return { cluster: await getClusterSummary(tx, cluster.id), change };
  });
}

/** The columns to write for any edit: the caller becomes an author, and the review is voided. */
async function editedBy(tx: Transaction, caller: Caller, { row }: LoadedChange) {
  if (!row.authorIds.includes(caller.userId))
    await audit(tx, caller, "change.edited", `Edited ${changeLabel(row)}.`, aboutChange(row));
  return { ...withAuthor(row, caller), ...(await voidReview(tx, caller, row, "it was edited")) };
}

/** The approvals of a plan stay when its title or description is edited, except for the editor's own. */
async function describePlan(
  tx: Transaction,
  caller: Caller,
  change: LoadedChange,
  text: Pick<UpdateChangeBody, "title" | "description">,
): Promise<Change> {
  const { row } = change;
  await audit(tx, caller, "change.edited", `Edited ${changeLabel(row)}.`, aboutChange(row));
  await updateRow(tx, row, { ...text, ...withAuthor(row, caller) });
  await updateApprovalStatus(tx, { teamId: row.teamId, id: row.id });
  return toChange(await reloadChange(tx, change));
}

/** A stale draft can be saved too, so that no edit is lost to someone else's apply. */
export function updateChange(
  caller: Caller,
  id: string,
  { version, design, ...text }: UpdateChangeBody,
): Promise<Change> {
  return db().$transaction(async (tx) => {
    const change = await lockChange(tx, id, version, "open");
    const { row } = change;
    if (design) requireDesigned(row.cluster, "edit its design");
    const given =
      design && (await parseForCluster(row.cluster, design, change.baseline?.design, change.design));
    const loaded = given && storeDesign(given.design) !== storeDesign(change.design) ? given : undefined;
    if (loaded) requireNoStep(change);
    const { title = titleOf(row), description = row.description } = text;
    if (!loaded && title === titleOf(row) && description === row.description && row.submissionId)
      return toChange(change);
    if (row.cluster.ownTerraform) return describePlan(tx, caller, change, text);
    await touchCluster(tx, row.cluster, loaded);
    const saved = await writeChange(tx, change, {
      ...text,
      ...(loaded && planColumns(await runReview(tx, row.cluster, loaded, change.baseline), row)),
      ...(loaded && row.roundId && { edited: true }),
      ...(await editedBy(tx, caller, change)),
    });
    if (loaded && row.revertsDrift) await replanEdits(tx, caller, row.cluster);
    return saved;
  });
}

const KEPT = { mine: "the change's value", theirs: "the baseline's value", both: "both values" };

/** Merges a draft's edits into its cluster's current baseline. */
export function rebaseChange(
  caller: Caller,
  id: string,
  { version, choices: given, revisionId }: RebaseChangeBody,
): Promise<Change> {
  return db().$transaction(async (tx) => {
    const change = await lockChange(tx, id, version, "open");
    const { cluster, roundId, rolloutId } = change.row;
    requireDesigned(cluster, "update this change to the new baseline");
    const baseline = isStale(change.row) && (await loadBaseline(tx, cluster.baselineRevisionId));
    if (!baseline) return toChange(change);
    const choices = revisionId && revisionId !== cluster.baselineRevisionId ? undefined : given;
    const editId = roundId && rolloutId;
    const sides = [change.baseline?.design, baseline.design] as const;
    const [base, theirs] = editId ? await editedDesigns(tx, editId, change.cloud, ...sides) : sides;
    const design = mergeOrThrow(change, base, theirs, choices);
    await touchCluster(tx, cluster);
    const kept = Object.entries(choices ?? {}).map(([key, side]) => ` For ${key}, kept ${KEPT[side]}.`);
    const summary = `Updated ${changeLabel(change.row)} to the new baseline.${kept.join("")}`;
    await audit(tx, caller, "change.rebased", summary, aboutChange(change.row));
    await updateRow(tx, change.row, {
      baseRevisionId: cluster.baselineRevisionId,
      ...planColumns(await runReview(tx, cluster, { cloud: change.cloud, design }, baseline), change.row),
      ...(await editedBy(tx, caller, change)),
    });
    if (editId) await planEdit(tx, caller, cluster, editId);
    if (change.row.revertsDrift) await replanEdits(tx, caller, cluster);
    return toChange(await reloadChange(tx, change));
  });
}

export function setChangeStatus(
  caller: Caller,
  id: string,
  version: number,
  to: "draft" | "closed",
): Promise<Change> {
  const [from, action, verb] =
    to === "closed"
      ? (["open", "change.closed", "Closed"] as const)
      : (["closed", "change.reopened", "Reopened"] as const);
  return db().$transaction(async (tx) => {
    const change = await lockChange(tx, id, version, from);
    requireNoStep(change);
    if (to === "draft") requireDesigned(change.row.cluster, "reopen this change");
    await touchCluster(tx, change.row.cluster);
    if (to === "draft") await requestRecheck(tx, change.row.cluster);
    await audit(tx, caller, action, `${verb} ${changeLabel(change.row)}.`, aboutChange(change.row));
    await updateRow(
      tx,
      change.row,
      change.row.cluster.ownTerraform ? CLOSED_PLAN : { ...OUT_OF_REVIEW, status: to },
    );
    if (change.row.roundId) await (to === "closed" ? leaveRound : rejoinRound)(tx, caller, change.row);
    if (change.row.revertsDrift) await replanEdits(tx, caller, change.row.cluster);
    return toChange(await reloadChange(tx, change));
  });
}
