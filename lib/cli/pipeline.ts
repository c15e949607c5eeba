/** The commands with which a pipeline fetches and verifies an approved change. */
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { strFromU8, unzipSync } from "fflate";
import type { Change } from "../api/changes";
import { ApiError } from "../api/errors";
import type { Approval, Submission } from "../api/reviews";
import { parseDesign } from "../clouds/load-design";
import { hashOf } from "../design/hash";
import { plural } from "../design/words";
import { review } from "../engine/review";
import type { Baseline } from "../terraform/state";
import { destructiveActions } from "../workflows/approval/destructive-actions";
import { manifestIn } from "../workflows/approval/frozen";
import { possibleBeyond, worstCase } from "../workflows/approval/possible-states";
import { destroys, readRealPlan } from "../workflows/approval/real-plan";
import { differencesFrom, verbOf } from "../workflows/approval/verify";
import { MANIFEST_FILE, type Files, type Manifest } from "../workflows/bundle/manifest";
import { overridingFiles } from "./bundle-differences";
import { callApi, callJson } from "./client";
import {
  findExported,
  holdsCluster,
  otherClusterError,
  possibleIn,
  type ExportedBundle,
} from "./exported-bundle";
import { inFile, loadManifest, today, UsageError } from "./inputs";
import { changeIn, targetOf } from "./pipeline-target";
import { loadPlan } from "./plan-input";
import { destructiveText } from "./review-commands";
import { verifyPlan, worsenedLines } from "./team-review";
import { printable, printableLines, type Terminal } from "./terminal";
import { writeBundle } from "./write-bundle";

async function changeOf(folder: string) {
  const manifest = await loadManifest(folder);
  if (!manifest?.change)
    throw new UsageError(
      `${folder}: This folder has no ${MANIFEST_FILE} from a change on a Slipway server. Download the change's Terraform with slipway pull.`,
    );
  return changeIn(manifest.change);
}

/** Whether a folder holds a change's cluster under an earlier name or location. */
async function holdsEarlier(exported: ExportedBundle, id: string): Promise<boolean> {
  const { baseline, clusterId } = await callJson<Change>("GET", `/changes/${id}`);
  if (holdsCluster(exported, baseline?.design)) return true;
  const { change } = exported.manifest;
  if (!change) return false;
  return callJson<Change>("GET", `/changes/${changeIn(change)}`).then(
    (earlier) => earlier.clusterId === clusterId,
    (error: unknown) => {
      if (error instanceof ApiError && error.code === "not_found") return false;
      throw error;
    },
  );
}

/** What a pulled bundle destroys beyond its own plan, if the bundle that it is written over was applied. */
function unplannedText(exported: ExportedBundle, pulled: Baseline, { unconfirmed }: Manifest): string {
  const { cloud, folder, latest } = exported;
  // The server knows what came before a bundle of its own, so the approved plan covers that.
  const earlier = exported.manifest.change ? [] : possibleIn(exported);
  const possible = { latest, ...possibleBeyond(earlier, [latest, pulled]) };
  const planned = new Set(
    [...(unconfirmed?.resources ?? []), ...(unconfirmed?.documents ?? [])].map(({ address }) => address),
  );
  const idle = review({ cloud, design: pulled.design, baseline: pulled, today: today() });
  const destructive = destructiveActions(worstCase(idle, possible, today())).filter(
    ({ name }) => !planned.has(name),
  );
  return destructive.length > 0
    ? `${folder} contained Terraform files that this change's plan does not take into account. If those files were the last ones applied, Terraform also takes these actions, which are not in plan.txt:\n${destructiveText(destructive)}`
    : "";
}

export async function pull(
  terminal: Terminal,
  change: string,
  { out, overwrite }: { out: string; overwrite?: boolean },
): Promise<number> {
  const id = changeIn(change);
  const zip = await (await callApi("GET", `/changes/${id}/bundle?approved=true`)).arrayBuffer();
  const entries = Object.entries(unzipSync(new Uint8Array(zip)));
  const files = Object.fromEntries(entries.map(([name, bytes]) => [path.basename(name), strFromU8(bytes)]));
  const exported = await findExported(out).catch((error: unknown) => {
    if (!overwrite) throw error;
  });
  const manifest = manifestIn(files);
  const { cloud, design } = await parseDesign(manifest.design);
  if (exported && !holdsCluster(exported, design) && !(await holdsEarlier(exported, id)))
    throw otherClusterError(out, exported, cloud.identity(design));
  const unplanned = exported ? unplannedText(exported, { design, state: manifest.state }, manifest) : "";
  const worse = worsenedLines(await callJson<Approval>("GET", `/changes/${id}/approval`));
  await writeBundle(out, files, { overwrite: overwrite === true });
  terminal.out(printable(`Wrote the approved bundle of ${id} to ${out}.\n${unplanned}`));
  if (worse.length > 0) terminal.out(printableLines(worse.map((line) => line.replaceAll("\n", " "))));
  return 0;
}

async function fileDifferences(folder: string, approved: Files): Promise<string[]> {
  const present = await inFile(folder, () => readdir(folder));
  const differences = overridingFiles(present, approved).map(
    (name) => `${name} can override settings in the approved files. Delete it.`,
  );
  for (const [name, text] of Object.entries(approved)) {
    const file = path.join(folder, name);
    const found = present.includes(name) ? await inFile(file, () => readFile(file, "utf8")) : undefined;
    if (found === undefined) differences.push(`${name} is missing.`);
    else if (hashOf(found) !== hashOf(text)) {
      const [theirs, ours] = [found, text].map((own) => own.split(/\r?\n/));
      const line = theirs?.findIndex((own, i) => own !== ours?.[i]) ?? -1;
      differences.push(
        `${name} differs from the approved file${line < 0 ? ": it is truncated" : `, starting at line ${line + 1}`}.`,
      );
    }
  }
  return differences;
}

export async function verify(
  terminal: Terminal,
  planFile: string,
  given: string | undefined,
  { link, attach, allow = [] }: { link?: string; attach?: boolean; allow?: string[] },
): Promise<number> {
  const target = await targetOf(given, link);
  if (!("folder" in target)) {
    if (attach) throw new UsageError("--attach works only with a folder of exported Terraform.");
    return verifyPlan(terminal, planFile, target, allow);
  }
  const { folder } = target;
  const [id, shown] = [await changeOf(folder), await loadPlan(planFile)];
  const approval = await callJson<Approval>("GET", `/changes/${id}/approval`);
  const differences = approval.obstacle ? [`The change has no valid approval. ${approval.obstacle}`] : [];
  const remarks: string[] = [];
  let destructive = false;
  if (approval.submissionId) {
    const submission = await callJson<Submission>("GET", `/submissions/${approval.submissionId}`);
    const { cloud } = await parseDesign(submission.design);
    const { plan } = submission.review;
    const real = readRealPlan(cloud, plan, shown, allow);
    differences.push(
      ...(await fileDifferences(folder, submission.files)),
      ...differencesFrom(cloud, plan, real),
    );
    for (const { address, actions, own, allowed } of real.resources) {
      if (!allowed && (!own || destroys(actions))) continue;
      remarks.push(
        `${allowed ? "Allowed by --allow" : "Not part of the exported Terraform, so not checked"}: ${address}: Terraform ${verbOf(actions)}.`,
      );
    }
    destructive = real.resources.some(({ own, allowed, actions }) => own && !allowed && destroys(actions));
    if (attach) await callApi("PUT", `/submissions/${submission.id}/real-plan`, real);
  }
  const scope =
    remarks.length > 0 ? "only what was approved and what is listed above" : "only what was approved";
  if (approval.emergency)
    remarks.push(`Emergency export by ${approval.emergency.by}: ${approval.emergency.reason}`);
  const verdict =
    differences.length > 0
      ? `Not verified: ${plural(differences.length, "difference")}. Do not apply this plan.${destructive ? " If you mean to destroy a resource that is not part of the exported Terraform, name it with --allow ADDRESS." : ""}`
      : `Verified: these are the approved files (${approval.digest}), and the plan does ${scope}.`;
  const lines = [...remarks, ...worsenedLines(approval), ...differences, verdict].map((line) =>
    line.replaceAll("\n", " "),
  );
  terminal.out(printableLines(lines));
  return differences.length > 0 ? 1 : 0;
}
