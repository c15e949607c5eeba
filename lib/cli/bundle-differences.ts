/** Whether the Terraform and YAML files in a bundle's folder are still those of its design. */
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import type { Design } from "../design/design";
import { hashOf } from "../design/hash";
import { writeJson } from "../design/json-value";
import { listOf } from "../design/words";
import { predict } from "../engine/predict/predict";
import { appliedFiles } from "../workflows/bundle/bundle";
import { DESIGN_FILE, isApplied, MANIFEST_FILE } from "../workflows/bundle/manifest";
import type { ExportedBundle } from "./exported-bundle";
import { inFile, loadDesign } from "./inputs";

/** Terraform merges an override file into other files' resources, and OpenTofu reads `a.tofu` in place of `a.tf`. */
export function overridingFiles(present: string[], own: Record<string, string>): string[] {
  return present.filter(
    (name) =>
      /(^|_)override\.(tf|tofu)(\.json)?$/.test(name) ||
      (name.endsWith(".tofu") && Object.hasOwn(own, name.replace(/tofu$/, "tf"))),
  );
}

/** An edit that changes no Terraform or YAML, such as a new description or waiver, needs no export. */
async function unexportedEdit({ folder, cloud, latest }: ExportedBundle): Promise<string[]> {
  const file = path.join(folder, DESIGN_FILE);
  const { design } = await loadDesign(file);
  const filesOf = (own: Design) => appliedFiles({ ...predict(cloud, own, latest), baseline: latest });
  const exported = filesOf(latest.design);
  const wanted = design.cloud === cloud.id ? await inFile(file, () => filesOf(design)) : {};
  const stale = Object.keys({ ...exported, ...wanted }).filter((name) => exported[name] !== wanted[name]);
  if (stale.length === 0) return [];
  return [
    `${DESIGN_FILE} has edits that are not in ${listOf(stale)}. Run: slipway export ${file} --out ${folder}`,
  ];
}

/**
 * The files are held against the hashes of their export, and not against a new one. A bundle is written for one
 * baseline and by one release, so the same design can rightly give other files later.
 */
export async function bundleDifferences(exported: ExportedBundle): Promise<string[]> {
  const { folder, manifest } = exported;
  const present = await inFile(folder, () => readdir(folder));
  const differences = overridingFiles(present, manifest.files).map(
    (name) =>
      `${name} can override the exported files. Move its settings into the design, and delete the file.`,
  );
  for (const [name, hash] of Object.entries(manifest.files)) {
    if (!isApplied(name) && name !== DESIGN_FILE) continue;
    const file = path.join(folder, name);
    if (!present.includes(name)) differences.push(`${name} is missing. Restore it from Git.`);
    else if (name === DESIGN_FILE) differences.push(...(await unexportedEdit(exported)));
    else if (hashOf(await inFile(file, () => readFile(file, "utf8"))) !== hash)
      differences.push(
        `${name} was edited after the export. Make the same edit in the design (slipway.json), and run slipway export with --overwrite.`,
      );
  }
  if (hashOf(writeJson(manifest.design)) !== manifest.files[DESIGN_FILE])
    differences.push(
      `The design in ${MANIFEST_FILE} was edited after the export. Restore that file from Git.`,
    );
  return differences;
}
