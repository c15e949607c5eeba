/** What a bundle's folder says about Terraform's state. An export is unconfirmed until `slipway applied`. */
import { readFile } from "node:fs/promises";
import path from "node:path";
import { parseDesign } from "../clouds/load-design";
import type { Design } from "../design/design";
import { identityText, isSameCluster, type ClusterIdentity } from "../design/identity";
import { sortedKeys, writeJson } from "../design/json-value";
import type { Cloud } from "../engine/cloud";
import type { Baseline, State } from "../terraform/state";
import { assertStateMatchesProvider } from "../terraform/state-check";
import { movesOf } from "../workflows/adoption/route";
import { manifestIn } from "../workflows/approval/frozen";
import { possibleBeyond, type Possible, type PossibleStates } from "../workflows/approval/possible-states";
import { MANIFEST_FILE, type Files, type Manifest } from "../workflows/bundle/manifest";
import { inFile, loadManifest, UsageError } from "./inputs";

export interface ExportedBundle extends PossibleStates {
  folder: string;
  cloud: Cloud;
  manifest: Manifest;
  /** What the unconfirmed export was planned against. */
  before?: Baseline;
}

/**
 * A bundle from a server or from release 0.1.0 does not record whether its adoption was applied. Its moved and import
 * blocks do nothing once it has been, so they are carried over until `slipway applied` confirms it.
 */
function withAdoption(importsFile: string, manifest: Manifest, latest: Baseline): Baseline {
  const { adopted } = latest.design;
  if (!adopted || manifest.applied || manifest.unconfirmed?.before) return latest;
  const blocks = importsFile.match(/^import \{[^}]*/gm) ?? [];
  const unimported = blocks.flatMap((block) => /^ *to *= *(\S+)/m.exec(block)?.[1] ?? []);
  // Release 0.1.0 had its moved blocks in the README, and wrote imports.tf only for import blocks.
  const unmoved =
    adopted.by === "state" &&
    movesOf(adopted).length > 0 &&
    (/^moved \{/m.test(importsFile) || unimported.length > 0 || !manifest.files["imports.tf"]);
  const pending = { ...(unmoved && { unmoved }), ...(unimported.length > 0 && { unimported }) };
  return { ...latest, state: { ...latest.state, ...pending } };
}

/** Whether `withAdoption` carried any blocks over into this baseline. */
export const mayBeUnadopted = ({ state }: Baseline) =>
  !state.found && Boolean(state.unmoved ?? state.unimported);

/** `importsFile` is the text of the bundle's imports.tf. */
export async function exportedFrom(
  folder: string,
  manifest: Manifest,
  importsFile: string,
): Promise<ExportedBundle> {
  const file = path.join(folder, MANIFEST_FILE);
  const read = async (place: string, stored: { design?: unknown; state: State }) => {
    const { cloud, design } = await inFile(`${place}: design`, () => parseDesign(stored.design));
    await inFile(place, () => assertStateMatchesProvider(cloud.providerModel.table, stored.state));
    return { cloud, baseline: { design, state: stored.state } };
  };
  const { cloud, baseline: latest } = await read(file, manifest);
  const { before, resources = [], documents } = manifest.unconfirmed ?? {};
  await inFile(`${file}: unconfirmed`, () =>
    assertStateMatchesProvider(cloud.providerModel.table, { ...latest.state, resources }),
  );
  return {
    folder,
    cloud,
    manifest,
    latest: withAdoption(importsFile, manifest, latest),
    resources,
    documents,
    before: before && (await read(`${file}: unconfirmed.before`, before)).baseline,
  };
}

/** Returns undefined if the folder has no manifest. */
export async function findExported(folder: string): Promise<ExportedBundle | undefined> {
  const manifest = await loadManifest(folder);
  if (!manifest) return undefined;
  return exportedFrom(
    folder,
    manifest,
    await readFile(path.join(folder, "imports.tf"), "utf8").catch(() => ""),
  );
}

export async function loadExported(folder: string): Promise<ExportedBundle> {
  const exported = await findExported(folder);
  if (!exported)
    throw new UsageError(
      `${folder}: This folder has no ${MANIFEST_FILE}, so it is not Terraform that Slipway exported.`,
    );
  return exported;
}

export const holdsCluster = ({ cloud, latest }: ExportedBundle, design: Design | undefined) =>
  design?.cloud === cloud.id && isSameCluster(cloud.identity(latest.design), cloud.identity(design));

/** Two clusters in one folder would share its Terraform state, so no flag overrides this. */
export function otherClusterError(
  folder: string,
  { cloud, latest }: ExportedBundle,
  wanted: ClusterIdentity,
  advice = "",
): UsageError {
  const text = `${folder}: This folder contains the exported Terraform of another cluster: ${cloud.label} ${identityText(cloud.identity(latest.design))}, not ${identityText(wanted)}.`;
  return new UsageError(`${text}\nNothing was written. Give another folder. ${advice}`.trim());
}

/** Everything that the cluster behind a folder may have. */
export const possibleIn = ({ latest, before, resources, documents }: ExportedBundle): Possible[] => [
  { resources, documents },
  latest.state,
  ...(before ? [before.state] : []),
];

interface Origin {
  before?: Baseline;
  /** What the state may hold, if it is not as `before` says. */
  possible?: Possible[];
  mayNotExist?: boolean;
}

/** Records in a bundle's manifest what the state holds if the bundle is not applied. */
export function markUnconfirmed(files: Files, { before, possible = [], mayNotExist }: Origin): Files {
  const manifest = manifestIn(files);
  const next: Manifest = {
    ...manifest,
    unconfirmed: {
      ...((!before || mayNotExist) && { mayNotExist: true }),
      before: before && sortedKeys({ design: before.design, state: before.state }),
      ...sortedKeys(possibleBeyond(possible, [before, manifest])),
    },
  };
  return { ...files, [MANIFEST_FILE]: writeJson(next) };
}
