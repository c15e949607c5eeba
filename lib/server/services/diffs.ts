import { isOpen, type ChangeDiff } from "../../api/changes";
import type { Files } from "../../terraform/bundle";
import { terraformDiff } from "../../terraform/file-diff";
import { db } from "../db";
import { unpackJson } from "../stored";
import { loadChange, type LoadedChange } from "./changes";
import { filesOf } from "./downloads";
import { lastApplied } from "./records";
import { frozenFiles } from "./submissions";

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

/** The last approved bundle that left the server after the last apply. It may have been applied too. */
async function unconfirmedBundle({ row }: LoadedChange) {
  const { clusterId } = row;
  const { _max: last } = await db().change.aggregate({ where: { clusterId }, _max: { appliedAt: true } });
  const exported = await db().export.findFirst({
    where: {
      approved: true,
      exportedAt: { gt: last.appliedAt ?? undefined },
      change: { clusterId },
      NOT: { changeId: row.id, design: row.design },
    },
    orderBy: { exportedAt: "desc" },
    omit: { design: true },
  });
  if (!exported) return undefined;
  const { changeId, digest, exportedBy, exportedAt } = exported;
  const { id, change } = await db().submission.findFirstOrThrow({
    where: { changeId, digest },
    select: { id: true, change: { select: { number: true } } },
  });
  return {
    number: change.number,
    exportedBy,
    exportedAt: exportedAt.toISOString(),
    files: await frozenFiles(db(), id),
  };
}

export async function getDiff(id: string): Promise<ChangeDiff> {
  const change = await loadChange(db(), id);
  const [files, previous] = [await filesOf(db(), change), await previousBundle(change)];
  const other = isOpen(change.row) && !change.row.basis ? await unconfirmedBundle(change) : undefined;
  const unconfirmed = other && { ...other, files: terraformDiff(other.files, files) };
  return {
    previous: previous ? { id: previous.id, number: previous.number } : null,
    files: terraformDiff(previous?.files ?? {}, files),
    unconfirmed: unconfirmed?.files.length ? unconfirmed : null,
  };
}
