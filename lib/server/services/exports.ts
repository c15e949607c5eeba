/** Exports plans, bundles and design files. For a submitted change, the plan and bundle are the frozen ones. */
import { isOpen } from "../../api/change-status";
import type { BundleQuery } from "../../api/changes";
import { ApiError } from "../../api/errors";
import type { Design } from "../../design/design";
import { writeJson } from "../../design/json-value";
import { planJson } from "../../engine/plan-json";
import type { Review } from "../../engine/review";
import { wholePlanText } from "../../terraform/render/yaml";
import {
  baselineDigest,
  bundleDigest,
  withReviewStatus,
  type ReviewStatus,
} from "../../workflows/approval/frozen";
import { unreviewedText } from "../../workflows/approval/unreviewed-text";
import type { Files } from "../../workflows/bundle/manifest";
import { fileStem, zipBundle } from "../../workflows/bundle/zip";
import type { Caller } from "../access/caller";
import { db, type Transaction } from "../db";
import type { Download } from "../http/responses";
import { loadApproval } from "./approvals";
import { aboutChange, audit } from "./audit";
import { runReview, type DeferredWrite } from "./change-writes";
import { getChange, changeLabel, loadChange, type LoadedChange } from "./changes";
import { getClusterSummary } from "./clusters";
import { filesOf, saveExport } from "./downloads";
import { lockChange, requireCurrent, requireDesigned, requireNoErrors } from "./guards";
import { getRevision } from "./revisions";
import { frozenReview } from "./submissions";

export async function reviewOf(client: Transaction, change: LoadedChange): Promise<Omit<Review, "module">> {
  const { submissionId, cluster } = change.row;
  return submissionId
    ? { ...change, ...(await frozenReview(client, submissionId)) }
    : runReview(client, cluster, change, change.baseline);
}

const planOf = async (id: string) => reviewOf(db(), await loadChange(db(), id));

export const getPlanJson = async (id: string) => planJson(await planOf(id));

export async function getPlanText(id: string): Promise<string> {
  const { cloud, plan, unreviewed } = await planOf(id);
  return wholePlanText(cloud, plan) + unreviewedText(cloud, unreviewed);
}

/** Why an applied change's bundle must not be applied again, or undefined while it is still the baseline. */
export async function whySuperseded(tx: Transaction, { row }: LoadedChange): Promise<string | undefined> {
  if (row.outcomes) return "The apply failed partway, and the remaining actions need a separate change.";
  const { changeId, number, title } = await tx.revision.findUniqueOrThrow({
    where: { id: row.cluster.baselineRevisionId ?? "" },
    select: { changeId: true, number: true, title: true },
  });
  return changeId === row.id ? undefined : `The cluster's baseline is now revision ${number}, “${title}”.`;
}

async function reviewStatusOf(tx: Transaction, change: LoadedChange): Promise<ReviewStatus> {
  const { approved, emergency, obstacle } = await loadApproval(tx, change.row.id);
  if (change.row.status === "applied") {
    const reason = await whySuperseded(tx, change);
    if (reason) return { as: "superseded", reason };
  } else if (!approved) return { as: "draft" };
  else if (obstacle) return { as: "waiting", reason: obstacle };
  return emergency ? { as: "emergency", ...emergency } : { as: "approved" };
}

/** The change must be locked. `write` records the download, and audits it unless the bundle is a draft. */
export async function prepareExport(
  tx: Transaction,
  caller: Caller,
  change: LoadedChange,
): Promise<{ files: Files; write: DeferredWrite }> {
  const { row } = change;
  requireCurrent(change);
  const files = await filesOf(tx, change, async () => {
    const planned = await runReview(tx, row.cluster, change, change.baseline);
    requireNoErrors(planned, "exported");
    return planned;
  });
  const status = await reviewStatusOf(tx, change);
  const digests = { digest: bundleDigest(files), basisDigest: baselineDigest(change.baseline) };
  async function write() {
    if (isOpen(row)) await saveExport(tx, caller, change, digests, status);
    if (status.as !== "draft")
      await audit(
        tx,
        caller,
        "change.exported",
        `Downloaded the bundle of ${changeLabel(row)} (${digests.digest.slice(0, 19)}).`,
        aboutChange(row),
      );
  }
  return { files: withReviewStatus(files, status), write };
}

export function zipDownload(files: Files, name: string): Download {
  const stem = fileStem(name);
  return { name: `${stem}.zip`, type: "application/zip", content: zipBundle(files, stem) };
}

export async function getBundle(
  caller: Caller,
  id: string,
  { version, approved }: BundleQuery,
): Promise<Download> {
  const [files, name] = await db().$transaction(async (tx) => {
    const change = await lockChange(tx, id, version, "open", "applied");
    requireDesigned(change.row.cluster, "export a bundle for it");
    const obstacle = approved && (await loadApproval(tx, id)).obstacle;
    if (obstacle) throw new ApiError("not_approved", obstacle);
    const { files, write } = await prepareExport(tx, caller, change);
    await write();
    return [files, change.design.name] as const;
  });
  return zipDownload(files, name);
}

function designFile(design: Design, suffix = ""): Download {
  return {
    name: `${fileStem(design.name)}${suffix}.json`,
    type: "application/json",
    content: writeJson(design),
  };
}

export async function getChangeDesign(id: string): Promise<Download> {
  const { design, clusterName, ownTerraform } = await getChange(id);
  requireDesigned({ name: clusterName, ownTerraform }, "export its design");
  return designFile(design);
}

export async function getRevisionDesign(id: string): Promise<Download> {
  const { design, number, clusterId } = await getRevision(id);
  requireDesigned(await getClusterSummary(db(), clusterId), "export its design");
  return designFile(design, `-r${number}`);
}
