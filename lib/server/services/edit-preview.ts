/** Shows what a bulk edit would do to each cluster, and stores nothing. */
import { EDIT_PREVIEW_SIZE, type ClusterEditPreview, type EditPreview } from "../../api/bulk-edit";
import { ApiError } from "../../api/errors";
import type { LoadedDesign } from "../../clouds/load-design";
import type { Design } from "../../design/design";
import { InputError } from "../../design/problems";
import { claimOf, neighborOf } from "../../engine/estimate/ranges";
import { review, type Review } from "../../engine/review";
import type { State } from "../../terraform/state";
import { obstacleOf } from "../../workflows/bulk-edit/apply";
import type { BulkEdit } from "../../workflows/bulk-edit/edit";
import { changeResult } from "../../workflows/bulk-edit/result";
import type { Caller } from "../access/caller";
import { db, select, sql } from "../db";
import { logError } from "../log";
import { isOutage } from "../outage";
import { readStoredDesign, today } from "../stored";
import { offloadFor } from "../workers/offload";
import { loadEdit, requireMatch, resolveEdit } from "./bulk-edits";
import { runReview } from "./change-writes";
import { loadBaseline } from "./changes";

/** The embedded database answers nobody else during a statement, so each one reads only this many baselines. */
const PART_SIZE = 25;
/** A request ends after designs of this size, so that progress shows for large clusters too. */
const BATCH_BYTES = 1024 * 1024;
/** Checking a change against a snapshot takes about as long as planning a design of this size. */
const SNAPSHOT_BYTES = { small: 50 * 1024, large: BATCH_BYTES };

const FAILED = "Slipway could not plan this cluster's change. The cause is in the server's log.";

interface BaselineRow {
  clusterId: string;
  clusterName: string;
  cloud: string;
  revisionId: string;
  design: string;
  network: string | null;
  ranges: string;
  claim: string | null;
  /** The cluster has a snapshot, may not be as its baseline says, or may conflict with another cluster. */
  hasMore: boolean;
}

/** A first revision that was imported has no earlier state to doubt. */
const readDesigns = (ids: string[]) =>
  select<BaselineRow>(sql`
  SELECT c.id AS "clusterId", c.name AS "clusterName", c.cloud, c.network, c.ranges, c.claim, r.id AS "revisionId", r.design,
    (c."snapshotId" IS NOT NULL OR (r."changeId" IS NULL AND r.number > 1) OR EXISTS (
      SELECT FROM "Change" own JOIN "Export" e ON e."changeId" = own.id
      WHERE own."clusterId" = c.id AND own.status <> 'applied' AND e.approved) OR EXISTS (
      SELECT FROM "Cluster" other WHERE other."teamId" = c."teamId" AND other.id <> c.id
        AND (other.identity = c.identity OR other."stateLocation" = c."stateLocation"))) AS "hasMore"
  FROM unnest(${ids}::text[]) WITH ORDINALITY given(id, place)
    JOIN "Cluster" c USING (id) JOIN "Revision" r ON r.id = c."baselineRevisionId"
  ORDER BY place`);

async function readStates(ids: string[]): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const rows = await select<{ id: string; state: string }>(
    sql`SELECT id, state FROM "Revision" WHERE id = ANY(${ids})`,
  );
  return new Map(rows.map(({ id, state }) => [id, state]));
}

/** Whether the design keeps all that the team's other clusters are compared with. */
function keepsFootprint(row: BaselineRow, { cloud, design }: LoadedDesign): boolean {
  const { network = null, ranges } = neighborOf(cloud, design);
  return (
    network === row.network &&
    JSON.stringify(ranges) === row.ranges &&
    JSON.stringify(claimOf(cloud, design)) === row.claim
  );
}

/** Most reviews need only the baseline. The others are made as a change's is, with several more queries. */
async function reviewEdited(
  row: BaselineRow,
  before: LoadedDesign,
  design: Design,
  text = "",
): Promise<Review> {
  const { cloud } = before;
  const state = JSON.parse(text) as State;
  if (!row.hasMore && !state.apart && keepsFootprint(row, { cloud, design }))
    return review({ cloud, design, baseline: { design: before.design, state }, today: today() });
  const cluster = await db().cluster.findUniqueOrThrow({ where: { id: row.clusterId } });
  return runReview(db(), cluster, { cloud, design }, await loadBaseline(db(), row.revisionId));
}

type Item = ClusterEditPreview;

/** One cluster that cannot be planned must not hide the others. */
async function orObstacle<T>(item: Item, work: () => Promise<T>): Promise<T[]> {
  try {
    return [await work()];
  } catch (error) {
    if (isOutage(error)) throw error;
    const isRefusal = error instanceof ApiError || error instanceof InputError;
    if (!isRefusal) logError(`Cannot preview the edit of ${item.clusterId}.`, error);
    item.obstacle = isRefusal ? error.message : FAILED;
    return [];
  }
}

export async function previewEditOf(teamId: string, clusterIds: string[], edit: BulkEdit): Promise<Item[]> {
  const items: Item[] = [];
  const loaded: { item: Item; row: BaselineRow; before: LoadedDesign }[] = [];
  for (const row of await readDesigns(clusterIds)) {
    const { clusterId, clusterName, cloud } = row;
    const item = { clusterId, clusterName, cloud, matched: [], result: null, obstacle: null };
    items.push(item);
    for (const before of await orObstacle(item, () => readStoredDesign(row.design)))
      loaded.push({ item, row, before });
  }
  const apply = await loadEdit(
    db(),
    teamId,
    edit,
    loaded.map(({ before }) => before.design),
  );
  const altered = loaded.flatMap(({ item, row, before }) => {
    const edited = apply(before);
    Object.assign(item, { matched: edited.matched, obstacle: obstacleOf(edited) });
    return edited.design === before.design ? [] : { item, row, before, design: edited.design };
  });
  const states = await readStates(altered.map(({ row }) => row.revisionId));
  for (const { item, row, before, design } of altered)
    await orObstacle(item, async () => {
      item.result = changeResult(
        await reviewEdited(row, before, design, states.get(row.revisionId)),
        today(),
      );
    });
  return items;
}

/** The first of these clusters that fit in one request, and how much work they are. */
async function nextBatch(clusterIds: string[]) {
  const rows = await db().$queryRaw<{ id: string; bytes: number; large: boolean | null }[]>`
    SELECT c.id, octet_length(r.design) AS bytes, s.large
    FROM unnest(${clusterIds}::text[]) WITH ORDINALITY given(id, place) JOIN "Cluster" c USING (id)
      JOIN "Revision" r ON r.id = c."baselineRevisionId" LEFT JOIN "Snapshot" s ON s.id = c."snapshotId"
    ORDER BY place`;
  const batch = { ids: [] as string[], bytes: 0 };
  for (const { id, bytes, large } of rows) {
    if (batch.bytes >= BATCH_BYTES) break;
    batch.ids.push(id);
    batch.bytes += bytes + (large === null ? 0 : SNAPSHOT_BYTES[large ? "large" : "small"]);
  }
  return batch;
}

/** `clusters` are all those of the round, in its order, and have passed `checkRound`. */
export async function previewEdit(
  { teamId }: Caller,
  given: BulkEdit,
  clusters: { id: string; cloud: string; baselineRevisionId: string | null }[],
  offset: number,
): Promise<EditPreview> {
  const edit = await resolveEdit(db(), teamId, given, clusters);
  if (offset === 0) await requireMatch(edit, clusters);
  const { ids, bytes } = await nextBatch(
    clusters.slice(offset, offset + EDIT_PREVIEW_SIZE).map(({ id }) => id),
  );
  const offload = await offloadFor(undefined, "", bytes);
  // The parts are shared among the worker threads.
  const parts = Array.from({ length: Math.ceil(ids.length / PART_SIZE) }, (_, i) => {
    const own = ids.slice(i * PART_SIZE, (i + 1) * PART_SIZE);
    return offload ? offload("previewEditOf", teamId, own, edit) : previewEditOf(teamId, own, edit);
  });
  return { items: (await Promise.all(parts)).flat(), total: clusters.length, edit };
}
