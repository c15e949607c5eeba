/** Records an apply: in the folder's manifest, and on the server if the bundle came from one. */
import { readFile } from "node:fs/promises";
import path from "node:path";
import type { AppliedChange } from "../api/changes";
import { ApiError } from "../api/errors";
import { pickBy } from "../design/collections";
import { hashOf } from "../design/hash";
import { writeJson } from "../design/json-value";
import { predict } from "../engine/predict/predict";
import { addressesOf } from "../terraform/resources";
import type { Baseline } from "../terraform/state";
import {
  baselineAfterPartialApply,
  pendingActions,
  type ApplyOutcomes,
} from "../workflows/approval/partial-apply";
import { digestOf, isApplied, MANIFEST_FILE, type Files, type Manifest } from "../workflows/bundle/manifest";
import { callJson } from "./client";
import { loadExported, markUnconfirmed, mayBeUnadopted, type ExportedBundle } from "./exported-bundle";
import { inFile, UsageError } from "./inputs";
import { changeIn, targetOf } from "./pipeline-target";
import { appliedChange, appliedLink } from "./team-review";
import { printable, type Terminal } from "./terminal";
import { writeAtomically } from "./write-bundle";

async function hashesOnDisk(folder: string, { files }: Manifest) {
  const hashes: Record<string, string> = {};
  for (const name of Object.keys(files))
    hashes[name] = hashOf(await readFile(path.join(folder, name), "utf8").catch(() => ""));
  return hashes;
}

/** The manifest after a partial apply. Returns undefined if the outcomes show that nothing is left to do. */
function afterPart(
  { cloud, manifest, latest, before: planned, resources, documents = [] }: ExportedBundle,
  outcomes: ApplyOutcomes,
): Files | undefined {
  const { mayNotExist } = manifest.unconfirmed ?? {};
  if (!planned && !mayNotExist)
    throw new ApiError(
      "conflict",
      "Slipway cannot record a partial apply, because this folder has no record of the cluster before the apply. Finish the apply, and then run slipway applied without --done or --destroyed.",
    );
  const possible = new Set(
    addressesOf([...resources, ...latest.state.resources, ...(latest.state.documents ?? [])]),
  );
  const uncertain = new Set(addressesOf([...resources, ...documents]));
  const planFrom = (before?: Baseline) => {
    const { plan } = predict(cloud, latest.design, before);
    return { before, plan, acts: new Set(pendingActions(plan).map(({ address }) => address)) };
  };
  const assumed = planFrom(planned);
  // An outcome for a resource that needed no action shows that this was the cluster's first apply.
  const wasFirst =
    mayNotExist &&
    Object.keys(outcomes).some((one) => possible.has(one) && !assumed.acts.has(one) && !uncertain.has(one));
  const { before, plan, acts } = wasFirst ? planFrom() : assumed;
  // These are actions that Terraform only takes after an earlier unconfirmed export.
  const extra = Object.keys(outcomes).filter((address) => uncertain.has(address) && !acts.has(address));
  const own = pickBy(outcomes, (_, address) => !extra.includes(address));
  const partly = baselineAfterPartialApply({ cloud, plan, before, whole: latest, outcomes: own });
  const gone = new Set(extra.filter((address) => outcomes[address] === "destroyed"));
  const isLeft = ({ address }: { address: string }) => !wasFirst && !outcomes[address];
  const left = { resources: resources.filter(isLeft), documents: documents.filter(isLeft) };
  if (
    left.resources.length + left.documents.length + gone.size === 0 &&
    [...acts].every((address) => outcomes[address] === "done")
  )
    return undefined;
  const remaining = partly.state.resources.filter(({ address }) => !gone.has(address));
  const after = { ...partly, state: { ...partly.state, resources: remaining } };
  return markUnconfirmed({ [MANIFEST_FILE]: writeJson(manifest) }, { before: after, possible: [left] });
}

export async function applied(
  terminal: Terminal,
  argument: string | undefined,
  {
    link,
    root,
    done = [],
    destroyed = [],
  }: { link?: string; root?: string; done?: string[]; destroyed?: string[] },
): Promise<number> {
  const target = await targetOf(argument, link);
  if (root !== undefined && !("link" in target)) throw new UsageError("--root works only with --link.");
  const given = [
    ...done.map((address) => [address, "done"]),
    ...destroyed.map((address) => [address, "destroyed"]),
  ];
  const outcomes = given.length > 0 ? (Object.fromEntries(given) as ApplyOutcomes) : undefined;
  if ("folder" in target) return appliedBundle(terminal, target.folder, outcomes);
  if (outcomes)
    throw new UsageError(
      "--done and --destroyed work only with a folder of exported Terraform. After an apply that failed partway, run terraform plan again and submit the new plan.",
    );
  return "link" in target
    ? appliedLink(terminal, target.link, root)
    : appliedChange(terminal, target.changeId);
}

async function appliedBundle(terminal: Terminal, folder: string, outcomes?: ApplyOutcomes): Promise<number> {
  const exported = await loadExported(folder);
  const { manifest, latest } = exported;
  const say = (text: string) => terminal.out(printable(`${text}\n`));
  const isPending = manifest.unconfirmed !== undefined || mayBeUnadopted(latest);
  const confirm = async () => {
    const confirmed = { ...manifest, unconfirmed: undefined, applied: true };
    if (isPending) await writeAtomically(folder, MANIFEST_FILE, writeJson(confirmed));
  };

  if (manifest.change) {
    // The digest is of the files on disk, because those were applied, whatever the manifest says.
    const id = changeIn(manifest.change);
    const digest = digestOf(await hashesOnDisk(folder, manifest));
    const change = await callJson<AppliedChange>("POST", `/changes/${id}/apply`, { digest, outcomes });
    const { title, clusterName, remainderId } = change;
    if (!outcomes || !remainderId) await confirm();
    say(
      `“${title}” is recorded as applied to ${clusterName}.${remainderId ? ` The remaining actions are in a new change, ${remainderId}.` : ""}`,
    );
    return 0;
  }
  if (!isPending) {
    if (outcomes)
      throw new ApiError(
        "conflict",
        `${folder}: This export is already recorded as fully applied, so nothing was changed.`,
      );
    say(`The export in ${folder} is already recorded as applied.`);
    return 0;
  }
  const hashes = await hashesOnDisk(folder, manifest);
  const edited = Object.keys(hashes).filter(
    (name) => isApplied(name) && hashes[name] !== manifest.files[name],
  );
  if (edited.length > 0)
    throw new ApiError(
      "conflict",
      `${folder}: ${edited.join(", ")} changed after the export, so Slipway cannot tell what was applied. Nothing was recorded.`,
    );
  const partial = outcomes && (await inFile(folder, () => afterPart(exported, outcomes)))?.[MANIFEST_FILE];
  await (partial ? writeAtomically(folder, MANIFEST_FILE, partial) : confirm());
  say(
    partial
      ? `The export in ${folder} is recorded as partially applied. To see what is left, run: slipway plan ${folder} ${path.join(folder, "slipway.json")}`
      : `The export in ${folder} is recorded as applied to ${latest.design.name}.`,
  );
  return 0;
}
