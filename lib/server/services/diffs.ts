import { isOpen, type ChangeDiff } from "../../api/changes";
import type { Files } from "../../terraform/bundle";
import { terraformDiff } from "../../terraform/file-diff";
import { db } from "../db";
import { unpackJson } from "../stored";
import { loadChange, type LoadedChange } from "./changes";
import { filesOf } from "./downloads";
import { lastApplied } from "./records";
import { unconfirmedBundles } from "./unconfirmed";

/** The bundle that this change's is unpacked over: the step before it, or else the last one that was applied. */
async function previousBundle({
  row,
}: LoadedChange): Promise<{ id: string; number: number; files: Files } | undefined> {
  const step =
    row.basis &&
    (await db().change.findFirst({
      where: { upgradeId: row.upgradeId, number: { lt: row.number }, status: { not: "closed" } },
      orderBy: { number: "desc" },
      select: { id: true, number: true },
    }));
  if (step) return { ...step, files: await filesOf(db(), await loadChange(db(), step.id)) };
  const base = await db().revision.findUnique({
    where: { id: row.baseRevisionId ?? "" },
    select: { clusterId: true, number: true },
  });
  const change = base && (await lastApplied(db(), base))?.change;
  return change?.submission ? { ...change, files: unpackJson(change.submission.files) as Files } : undefined;
}

export async function getDiff(id: string): Promise<ChangeDiff> {
  const change = await loadChange(db(), id);
  const { row } = change;
  const [files, previous] = [await filesOf(db(), change), await previousBundle(change)];
  const others = isOpen(row) && !row.basis ? await unconfirmedBundles(db(), row.clusterId, row.design) : [];
  return {
    previous: previous ? { id: previous.id, number: previous.number } : null,
    files: terraformDiff(previous?.files ?? {}, files),
    unconfirmed: others
      .map((other) => ({ ...other, files: terraformDiff(other.files, files) }))
      .filter((other) => other.files.length > 0),
  };
}
