import { isOpen } from "../../api/change-status";
import type { Change, ChangeDiff } from "../../api/changes";
import { loadCloud, type CloudId } from "../../clouds/registry";
import { predict } from "../../engine/predict/predict";
import { appliedFiles } from "../../workflows/bundle/bundle";
import { terraformDiff } from "../../workflows/bundle/file-diff";
import type { Files } from "../../workflows/bundle/manifest";
import { db } from "../db";
import { getChange } from "./changes";
import { frozenFiles } from "./submissions";
import { unconfirmedBundles } from "./unconfirmed";
import { lastAppliedChange } from "./unreviewed";

/** The change's .tf and YAML files. Every change page needs them, so a draft is only compiled, without checks or a README. */
async function terraformOf({ submissionId, cloud, design, baseline: own }: Change): Promise<Files> {
  if (submissionId) return frozenFiles(db(), submissionId);
  const baseline = own ?? undefined;
  return appliedFiles({ ...predict(await loadCloud(cloud as CloudId), design, baseline), baseline });
}

/** The bundle to compare with: that of the upgrade's previous step, or else of the last applied change. */
async function previousBundle({ upgradeId, number, baseline }: Change) {
  const step =
    upgradeId &&
    (await db().change.findFirst({
      where: { rolloutId: upgradeId, number: { lt: number }, status: { notIn: ["closed", "applied"] } },
      orderBy: { number: "desc" },
      select: { id: true, number: true },
    }));
  if (step) return { ...step, isStep: true, files: await terraformOf(await getChange(step.id)) };
  const applied = baseline && (await lastAppliedChange(db(), baseline.revisionId));
  return applied && { ...applied, isStep: false };
}

export async function getDiff(id: string): Promise<ChangeDiff> {
  const change = await getChange(id);
  if (change.ownTerraform) return { previous: null, files: [], unconfirmed: [] };
  const [files, previous] = [await terraformOf(change), await previousBundle(change)];
  const others =
    isOpen(change) && !previous?.isStep
      ? await unconfirmedBundles(db(), change.clusterId, change.design)
      : [];
  return {
    previous: previous ? { id: previous.id, number: previous.number } : null,
    files: terraformDiff(previous?.files ?? {}, files),
    unconfirmed: others
      .map((other) => ({ ...other, files: terraformDiff(other.files, files) }))
      .filter((other) => other.files.length > 0),
  };
}
