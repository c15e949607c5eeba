/** Runs an importer on resources whose secrets are withheld. */
import type { Design } from "../../design/design";
import type { Json } from "../../design/json-value";
import { valueAt, type Path } from "../../design/path";
import { parseOrThrow } from "../../design/problems";
import { keptJson, variablePaths, withVariables } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import type { ImportedCluster, ImportedResource } from "../../engine/import/importer";
import { PLACEHOLDER } from "../../engine/import/placeholder";
import { priorOf, type Baseline } from "../../terraform/state";
import type { Place } from "../adoption/keep-values";
import { declarationsOf, variablesOf, withheldFrom, withoutPlaceholders } from "./variables";
import { Secrets } from "./withhold";

export interface ImportOptions {
  /** The names of withheld values that the user has chosen to keep. */
  keep?: string[];
  /** The baseline of a drift check. Its variables stay variables, even if these files do not mark them as sensitive. */
  baseline?: Baseline;
  /** Also withholds the values of tags and labels, since nobody reviews a snapshot before it is sent. */
  forSnapshot?: boolean;
}

const nameAt = (path: Path) => String(path.findLast((step) => typeof step === "string"));

/** Reads once with all secrets withheld to name the variables, and again if the user chose to keep some values. */
export function readWithholding(
  cloud: Cloud,
  secrets: Secrets,
  read: (resources: ImportedResource[]) => ImportedCluster,
  { keep = [], baseline }: ImportOptions,
) {
  let reading = read(secrets.withheld());
  if (baseline) {
    for (const { address, values } of baseline.state.resources)
      for (const path of variablePaths(values)) {
        const value = valueAt(reading.adopts[address]?.values, path) as Json | undefined;
        if (value !== undefined && !PLACEHOLDER.test(JSON.stringify(value)))
          secrets.markSensitive(nameAt(path), value);
      }
    reading = read(secrets.withheld());
  }
  const variables = variablesOf(cloud, reading, secrets);
  const stored = priorOf(baseline?.state.resources ?? []);
  // A value that the baseline already holds is no secret from Slipway, and keeping it lets drift compare it.
  const isStored = (number: number, { address, path }: Place) =>
    secrets.numberOf(nameAt(path), valueAt(keptJson(stored(address)), path) as Json | undefined) === number;
  const kept = new Set(
    [...variables].flatMap(([number, { name, places }]) =>
      keep.includes(name) || (baseline && places.some((place) => isStored(number, place))) ? number : [],
    ),
  );
  const declared = declarationsOf(variables.values());
  if (kept.size > 0) reading = read(secrets.withheld(kept));
  const required = Object.values(reading.adopts).flatMap((resource) => resource.required ?? []);
  return {
    reading: withoutPlaceholders(cloud, reading, variables),
    declared,
    finish(made: Design) {
      const design = parseOrThrow(cloud.schema, withVariables(made, { ...made.variables, ...declared }));
      return { design, withheld: withheldFrom(design, variables.values(), required, keep) };
    },
  };
}
