/** Builds a review from a command's `[BEFORE] AFTER` arguments. */
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import path from "node:path";
import { dequal as equal } from "dequal";
import type { Design } from "../design/design";
import { writeJson } from "../design/json-value";
import { parseOrThrow } from "../design/problems";
import { range } from "../design/scalars";
import { listOf } from "../design/words";
import type { Cloud } from "../engine/cloud";
import type { Fleet } from "../engine/estimate/address-range";
import { claimOf, neighborOf } from "../engine/estimate/ranges";
import { baselineAfter } from "../engine/predict/predict";
import { review } from "../engine/review";
import type { Baseline } from "../terraform/state";
import {
  adoptedBaseline,
  forImport,
  withImports,
  withoutDeletedImports,
} from "../workflows/adoption/baseline";
import { editedSinceImport } from "../workflows/adoption/import-hashes";
import { destructiveActions } from "../workflows/approval/destructive-actions";
import { possibleBeyond, worstCase, type WorstCase } from "../workflows/approval/possible-states";
import {
  findExported,
  holdsCluster,
  loadExported,
  mayBeUnadopted,
  otherClusterError,
  possibleIn,
  type ExportedBundle,
} from "./exported-bundle";
import { inFile, loadDesign, today, UsageError } from "./inputs";
import { checked } from "./review-live";

export const isFolder = async (place: string) => (await inFile(place, () => stat(place))).isDirectory();

async function fileBaseline(file: string, adopt = false): Promise<Baseline> {
  const { cloud, design } = await loadDesign(file);
  if (adopt) return inFile(file, () => adoptedBaseline(cloud, forImport(cloud, design), true));
  return design.adopted ? adoptedBaseline(cloud, design) : baselineAfter(cloud, design);
}

/** An edited import would be mistaken for the running cluster, and its edits would be missing from the plan. */
async function refuseEditedImport(file: string): Promise<void> {
  const { cloud, design } = await loadDesign(file);
  const edited = design.adopted ? editedSinceImport(cloud, design) : [];
  if (edited.length > 0)
    throw new UsageError(
      `${file}: This design was edited after its import (${listOf(edited)}), so it does not describe the running cluster.\n` +
        "As the first argument (BEFORE), give the unedited file from slipway import. If you no longer have that file, import again. If you have already applied exported Terraform, give its folder instead.",
    );
}

export const confirmAdvice = (folder: string) =>
  `This is reported only because the last export in ${folder} is not confirmed as applied. If it was applied, run: slipway applied ${folder}`;

const onRouteOf = (baseline: Baseline | undefined, cloud: Cloud, design: Design) =>
  design.adopted && baseline?.design.adopted?.by === "import" ? forImport(cloud, design) : design;

/** The last confirmed baseline, if the folder has one. An import that is still to be applied can change its route. */
function folderBaseline({ cloud, before, latest }: ExportedBundle, adopt = false): Baseline {
  const baseline = before ?? latest;
  if (!adopt || baseline.design.adopted?.by !== "state") return baseline;
  if (!baseline.state.found)
    throw new UsageError(
      `--adopt: The exported Terraform of ${latest.design.name} is recorded as applied to the cluster's original Terraform state. To move the cluster to a new root, import that state again and export it to an empty folder.`,
    );
  return adoptedBaseline(cloud, forImport(cloud, baseline.design), true);
}

/** An upgrade's steps are copied over the folder, which would lose edits of its design that were never exported. */
async function refuseUnexported({ folder, latest }: ExportedBundle): Promise<void> {
  const file = path.join(folder, "slipway.json");
  if (existsSync(file) && writeJson((await loadDesign(file)).design) !== writeJson(latest.design))
    throw new UsageError(
      `${file}: This design has edits that were not exported, and the upgrade's steps would overwrite them. Undo them, or first run: slipway export ${file} --out ${folder}`,
    );
}

/** Where an upgrade starts. Its first step includes an unconfirmed export, as long as that is harmless to repeat. */
export async function loadUpgradeBaseline(
  place: string,
  adopt = false,
): Promise<{ baseline: Baseline; ifApplied?: Baseline }> {
  if (!(await isFolder(place))) {
    await refuseEditedImport(place);
    return { baseline: await fileBaseline(place, adopt) };
  }
  const exported = await loadExported(place);
  await refuseUnexported(exported);
  const { cloud, latest, manifest } = exported;
  if (!manifest.unconfirmed) return { baseline: folderBaseline(exported, adopt) };
  const before = folderBaseline(exported, adopt);
  const design = onRouteOf(before, cloud, latest.design);
  const pending = worstCase(review({ cloud, design, baseline: before, today: today() }), exported, today());
  if (
    destructiveActions(pending).length > 0 ||
    pending.plan.stateMove ||
    before.design.cluster.version !== design.cluster.version
  )
    throw new UsageError(
      `${place}: The last export in this folder is not confirmed as applied. Apply it, and then run: slipway applied ${place}`,
    );
  return { baseline: { design, state: { ...before.state, apart: true } }, ifApplied: latest };
}

export interface ReviewOptions {
  /** The design files of the fleet's other clusters. */
  beside?: string[];
  reserved?: string[];
  /** The file of a snapshot of the running cluster. */
  snapshot?: string;
  adopt?: boolean;
  /** The folder that is exported to. */
  out?: string;
  overwrite?: boolean;
  /** No plan is shown, so a lone design need not describe the running cluster. */
  findingsOnly?: boolean;
}

async function loadFleet({ beside = [], reserved = [] }: ReviewOptions, own: string[]): Promise<Fleet> {
  // A pattern such as *.json also names the cluster's own files.
  const files = beside.filter((file) => !own.some((one) => path.resolve(one) === path.resolve(file)));
  const others = await Promise.all(files.map(loadDesign));
  return {
    neighbours: others.map(({ cloud, design }) => neighborOf(cloud, design)),
    claims: others.map(({ cloud, design }) => claimOf(cloud, design)),
    reserved: await inFile("--reserved", () =>
      reserved.map((text) => ({ range: parseOrThrow(range(), text), note: "" })),
    ),
  };
}

/** The bundle that an export would write over. */
function findReplaced({ out, overwrite }: ReviewOptions, hasBefore: boolean) {
  if (out === undefined) return undefined;
  return findExported(out).catch((error: unknown) => {
    // With nothing else to plan against, an unreadable manifest would make the cluster look new.
    if (!overwrite || !hasBefore) throw error;
    return undefined;
  });
}

export interface FileReview extends WorstCase {
  /** The exported bundles that the review was planned against. */
  folders: ExportedBundle[];
}

/**
 * Reviews `[BEFORE] AFTER`. Without BEFORE, an export is planned against the bundle that it replaces, and an imported
 * design is its own baseline. Every state that a bundle's folder may have left is planned against too.
 * `committed` is a version of the folder BEFORE to use in place of the one on disk.
 */
export async function reviewFiles(
  first: string,
  second: string | undefined,
  options: ReviewOptions,
  committed?: ExportedBundle,
): Promise<FileReview> {
  const { adopt, out } = options;
  const after = second ?? first;
  const source =
    committed ?? (second !== undefined && (await isFolder(first)) ? await loadExported(first) : undefined);
  let named = source && folderBaseline(source, adopt);
  if (second !== undefined) named ??= await fileBaseline(first, adopt);
  const { cloud, design: given } = await loadDesign(after);
  const isOver = source && out !== undefined && path.resolve(first) === path.resolve(out);
  const replaced = isOver ? source : await findReplaced(options, named !== undefined);
  if (replaced && out !== undefined && !isOver) {
    // Editing the folder's own design, or naming its cluster as BEFORE, is how that cluster is renamed.
    const isOwn = path.resolve(after) === path.resolve(out, "slipway.json") && cloud === replaced.cloud;
    const advice = `To rename or move that cluster, give ${out} as the first argument (BEFORE).`;
    if (!isOwn && !holdsCluster(replaced, given) && !holdsCluster(replaced, named?.design))
      throw otherClusterError(out, replaced, cloud.identity(given), advice);
  }
  // Exporting a new cluster's design again gives the same bundle again.
  const isRepeat =
    replaced?.manifest.unconfirmed?.mayNotExist &&
    !replaced.before &&
    !named &&
    equal(replaced.latest.design, given);
  const folders = isRepeat ? [] : [...new Set([source ?? [], replaced ?? []].flat())];
  if (folders.length === 0 && (second === undefined ? !options.findingsOnly : out !== undefined))
    await refuseEditedImport(first);
  let baseline = named ?? (folders[0] && folderBaseline(folders[0], adopt));
  if (given.adopted || adopt) baseline ??= await fileBaseline(after, adopt);
  const fleet = await loadFleet(options, [first, after, path.join(first, "slipway.json")]);
  const target = {
    cloud,
    design: given,
    before: baseline?.design.cloud === given.cloud ? baseline.design : undefined,
  };
  const running =
    options.snapshot === undefined
      ? undefined
      : await (await import("./review-snapshot")).openFor(options, options.snapshot, target);
  const facts = running?.facts;
  return inFile(after, () => {
    const design = onRouteOf(baseline, cloud, given);
    let planned = review({ cloud, design, baseline, today: today(), fleet, facts });
    let importing = baseline;
    if (baseline && mayBeUnadopted(baseline) && !adopt)
      importing = withoutDeletedImports(baseline, planned.plan);
    else if (baseline && out !== undefined) importing = withImports(cloud, baseline, planned.plan, adopt);
    if (importing !== baseline)
      planned = review({ cloud, design, baseline: importing, today: today(), fleet, facts });
    for (const folder of folders) {
      const { latest } = folder;
      const possible = possibleBeyond(possibleIn(folder), [latest, baseline]);
      const isPlannedBefore = folder.before && (source ? folder === source : !named);
      const advice = isPlannedBefore ? confirmAdvice(folder.folder) : undefined;
      if (latest !== baseline || possible.resources.length > 0 || possible.documents)
        planned = worstCase(planned, { latest, ...possible, advice }, today());
    }
    const result = { ...planned, folders };
    return running ? checked(result, running) : result;
  });
}

/** The notice for a plan that depends on an unconfirmed export. It is empty for any other plan. */
export function unconfirmedText({ folders }: FileReview): string {
  const pending = folders.flatMap(({ manifest }) => manifest.unconfirmed ?? []);
  if (pending.length === 0) return "";
  const lines = [
    "An earlier export is not confirmed as applied. Slipway planned for both cases, applied and not applied, and shows",
    "the more severe action for each resource, so Terraform may do less.",
    '"slipway applied" confirms the latest export in the folder, so run it only after you apply those exact files.',
  ];
  if (pending.some(({ mayNotExist }) => mayNotExist))
    lines.push(
      "If you have never applied this folder, Terraform creates the whole cluster. To see that plan, export to an empty folder.",
    );
  return `${lines.join("\n")}\n`;
}
