/** `slipway plan DIR --base GIT_REF`: a bundle's folder against the version that Git has of it. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { LIMITS } from "../design/limits";
import { headline } from "../engine/headline";
import { review } from "../engine/review";
import { DESIGN_FILE, MANIFEST_FILE } from "../workflows/bundle/manifest";
import { bundleDifferences } from "./bundle-differences";
import { exportedFrom, loadExported, type ExportedBundle } from "./exported-bundle";
import { inFile, parseManifest, today, UsageError } from "./inputs";
import { isFolder, reviewFiles, type FileReview, type ReviewOptions } from "./review-files";

const nearestExisting = (place: string): string =>
  existsSync(place) || place === path.dirname(place) ? place : nearestExisting(path.dirname(place));

/** Git runs in the folder, or above a deleted one, so it finds the folder's own repository and takes paths from there. */
function runGit(folder: string, args: string[]) {
  const result = spawnSync("git", args, { cwd: nearestExisting(folder), maxBuffer: LIMITS.fileBytes });
  if (result.error)
    throw new UsageError(`--base needs Git, which could not be run: ${result.error.message}.`);
  return result;
}

function git(folder: string, ...args: string[]): Buffer {
  const { status, stdout, stderr } = runGit(folder, args);
  if (status !== 0)
    throw new UsageError(`${folder}: Git cannot read this folder for --base. ${String(stderr).trim()}`);
  return stdout;
}

function commitOf(folder: string, ref: string): string {
  if (!/^[^-^\0][^\0]*$/.test(ref))
    throw new UsageError(
      `--base ${JSON.stringify(ref)}: Give a branch, a tag or a commit, such as origin/main.`,
    );
  const isShallow = String(git(folder, "rev-parse", "--is-shallow-repository")).trim() === "true";
  const { status, stdout } = runGit(folder, ["rev-parse", "--verify", "--quiet", `${ref}^{commit}`]);
  if (status === 0) return String(stdout).trim();
  const advice = isShallow
    ? "The repository is a shallow clone. Run git fetch --depth=1 origin BRANCH, and then use --base FETCH_HEAD."
    : "Check the branch or tag name, or run git fetch first.";
  throw new UsageError(`--base ${ref}: The repository of ${folder} has no such commit. ${advice}`);
}

/** Returns undefined if the folder had no bundle at that commit. */
async function findCommitted(folder: string, ref: string): Promise<ExportedBundle | undefined> {
  const commit = commitOf(folder, ref);
  const inner = path.relative(nearestExisting(folder), folder).replaceAll(path.sep, "/");
  const blob = (name: string) => `${commit}:./${path.posix.join(inner, name)}`;
  const has = (name: string) => runGit(folder, ["rev-parse", "--verify", "--quiet", blob(name)]).status === 0;
  if (!has(MANIFEST_FILE)) return undefined;
  const read = (name: string) => git(folder, "cat-file", "blob", blob(name));
  const place = `${ref}:${folder}`;
  const manifest = await inFile(path.join(place, MANIFEST_FILE), () => parseManifest(read(MANIFEST_FILE)));
  const imports = has("imports.tf") ? String(read("imports.tf")) : "";
  return { ...(await exportedFrom(place, manifest, imports)), folder };
}

export interface ReviewWithNotices {
  review: FileReview;
  notices: string[];
}

async function reviewNewFolder({ folder, manifest }: ExportedBundle, ref: string, options: ReviewOptions) {
  const design = path.join(folder, DESIGN_FILE);
  // The first bundle that is committed may be for a cluster that already runs.
  const exists = manifest.unconfirmed?.before && !manifest.unconfirmed.mayNotExist;
  const review = await (exists
    ? reviewFiles(folder, design, options)
    : reviewFiles(design, undefined, options));
  const basis = review.baseline
    ? "against the cluster as it was last exported or imported"
    : "as a new cluster";
  return {
    review,
    notices: [`${folder} has no exported Terraform at ${ref}, so Slipway plans it ${basis}.`],
  };
}

/** The committed bundle counts as applied. If its manifest does not confirm that, a notice gives the other case. */
async function reviewCommitted(committed: ExportedBundle, ref: string, options: ReviewOptions) {
  const { folder, manifest } = committed;
  const against = (source: ExportedBundle) =>
    reviewFiles(folder, path.join(folder, DESIGN_FILE), options, source);
  const confirmed = {
    manifest: { ...manifest, unconfirmed: undefined },
    before: undefined,
    resources: [],
    documents: undefined,
  };
  const review = await against({ ...committed, ...confirmed });
  const otherwise = manifest.unconfirmed && headline(await against(committed)).text;
  const notice = `This plan assumes that the Terraform at ${ref} was applied, but nobody has confirmed that with "slipway applied". If it was not applied, the result is different: ${otherwise}`;
  return { review, notices: otherwise && otherwise !== headline(review).text ? [notice] : [] };
}

/** Terraform is not run for a folder that is gone, so the cluster stays as its committed bundle describes it. */
async function reviewDeletedFolder(folder: string, ref: string): Promise<ReviewWithNotices> {
  const committed = await findCommitted(folder, ref);
  if (!committed)
    throw new UsageError(
      `${folder}: This folder has no exported Terraform now, and had none at ${ref}. Check the path.`,
    );
  const { cloud, latest: baseline } = committed;
  const { design } = baseline;
  const effect = design.retired
    ? `The cluster ${design.name} was already marked as retired at ${ref}. Deleting the folder destroys nothing, so check that the retirement was applied.`
    : `Deleting the folder destroys nothing: the cluster ${design.name} keeps running, and is billed, until Terraform is told to destroy it. To destroy it, restore the folder, retire the cluster, and apply that change. Then delete the folder.`;
  return {
    review: { ...review({ cloud, design, baseline, today: today() }), folders: [] },
    notices: [`The exported Terraform in ${folder} was deleted since ${ref}. ${effect}`],
  };
}

export async function reviewAgainstBase(
  folder: string,
  ref: string,
  options: ReviewOptions,
): Promise<ReviewWithNotices> {
  if (existsSync(folder) && !(await isFolder(folder)))
    throw new UsageError(`${folder}: With --base, give a folder of exported Terraform.`);
  // Git leaves the folder itself in place if it holds ignored files, such as .terraform.
  if (![MANIFEST_FILE, DESIGN_FILE, "cluster.tf"].some((name) => existsSync(path.join(folder, name))))
    return reviewDeletedFolder(folder, ref);
  const [current, committed] = [await loadExported(folder), await findCommitted(folder, ref)];
  const { review, notices } = await (committed
    ? reviewCommitted(committed, ref, options)
    : reviewNewFolder(current, ref, options));
  const differences = await bundleDifferences(current);
  const mismatch = `This plan is based on the design (${DESIGN_FILE}), but the Terraform files in ${folder} do not match that design.`;
  return { review, notices: differences.length > 0 ? [mismatch, ...differences, ...notices] : notices };
}
