import { ApiError } from "../../api/errors";
import { MAX_TAGS, splitTag, tagTexts, type TagFilter, type Tags } from "../../api/tags";
import type { TagsBody, TagsInUse } from "../../api/tags";
import { groupBy, ownValue, sortedBy } from "../../design/collections";
import { InputError } from "../../design/problems";
import { capitalize, listOf } from "../../design/words";
import type { Caller } from "../access/caller";
import { db, empty, select, sql } from "../db";
import { auditAll } from "./audit";
import { lockClusters } from "./locks";

export const tagsIn = (row: { tags: string[] }): Tags => Object.fromEntries(row.tags.map(splitTag));

/** Further conditions on the cluster aliased `own`. */
export const andHasTags = (filter: TagFilter) =>
  [...groupBy(filter, ([key]) => key).values()].reduce(
    (conditions, tags) => sql`${conditions} AND own.tags && ${tags.map((tag) => tag.join("="))}::text[]`,
    empty,
  );

export async function listTags({ teamId }: Caller): Promise<TagsInUse> {
  const rows = await select<{ tag: string; clusters: number }>(
    sql`SELECT tag, count(*)::int AS clusters FROM "Cluster", unnest(tags) tag WHERE "teamId" = ${teamId} GROUP BY tag`,
  );
  const items = sortedBy(rows, ({ tag }) => tag).map(({ tag, clusters }) => {
    const [key, value] = splitTag(tag);
    return { key, value, clusters };
  });
  return { items };
}

function describeEdits(before: Tags, edits: TagsBody["tags"]): string[] {
  return Object.entries(edits).flatMap(([key, value]) => {
    const old = ownValue(before, key) ?? null;
    if (old === value) return [];
    if (value === null) return `removed the tag ${key}=${old}`;
    return old === null ? `added the tag ${key}=${value}` : `changed the tag ${key} from ${old} to ${value}`;
  });
}

export function setTags(caller: Caller, { clusterIds, tags: edits }: TagsBody) {
  return db().$transaction(async (tx) => {
    const found = new Set(
      await lockClusters(tx, sql`"teamId" = ${caller.teamId} AND id = ANY(${clusterIds})`),
    );
    const missing = clusterIds.flatMap((id, i) =>
      found.has(id)
        ? []
        : { path: `clusterIds[${i}]`, message: `The team has no cluster with the ID ${id}.` },
    );
    if (missing.length > 0) throw new InputError(missing);
    const clusters = await tx.cluster.findMany({
      where: { id: { in: clusterIds } },
      select: { id: true, name: true, tags: true },
    });
    const changed = clusters.flatMap((cluster) => {
      const done = describeEdits(tagsIn(cluster), edits);
      if (done.length === 0) return [];
      const kept = Object.entries({ ...tagsIn(cluster), ...edits }).filter(([, value]) => value !== null);
      const tags = tagTexts(Object.fromEntries(kept) as Tags).sort();
      if (tags.length > MAX_TAGS)
        throw new ApiError(
          "conflict",
          `${cluster.name} would have ${tags.length} tags, but a cluster can have at most ${MAX_TAGS}. Remove some of its tags.`,
        );
      return { cluster, tags, summary: `${capitalize(listOf(done, Infinity))}.` };
    });
    // One statement for any number of clusters, since each may end up with different tags.
    const rows = JSON.stringify(changed.map(({ cluster: { id }, tags }) => ({ id, tags })));
    await tx.$executeRaw`UPDATE "Cluster" own SET tags = edited.tags
      FROM json_to_recordset(${rows}::text::json) AS edited(id text, tags text[]) WHERE own.id = edited.id`;
    await auditAll(tx, caller, "cluster.tagged", changed);
    return { changed: changed.length };
  });
}
