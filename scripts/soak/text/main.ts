/** Puts special characters into every field that takes text, and has real Terraform read the bundle. */
import { loadCloud, type CloudId } from "../../../lib/clouds/registry";
import { uniqueBy } from "../../../lib/design/collections";
import type { Design } from "../../../lib/design/design";
import { valueAt } from "../../../lib/design/path";
import type { Cloud } from "../../../lib/engine/cloud";
import { hasErrors, review } from "../../../lib/engine/review";
import { terraformFiles } from "../../../lib/workflows/bundle/bundle";
import type { Files } from "../../../lib/workflows/bundle/manifest";
import { withBatch } from "../../conformance/batch";
import { TODAY } from "../../conformance/field-editor";
import type { Random } from "../../conformance/random";
import { stepsOf } from "../../conformance/steps";
import { withSandbox } from "../../terraform/sandbox";
import type { Run } from "../run";
import { readByTerraform, textsIn } from "./reading";
import { slotsOf, type TextSlot } from "./slots";

const TEXTS_PER_SLOT = 3;
const BUNDLES_AT_ONCE = 100;

/** In lower case, since some fields are. */
const PIECES = [
  ...["${", "${var.a}", "$${", "$$${", "%{", "%{ if true }", "%%{", "$%{", "~}", "}", "$", "%", "{"],
  ...['"', "\\", '\\"', "\\n", "\\u0041", "'", "`", "<<eof\n", "#", "//", "/*", "*/", " = ", ",", "$&", "$1"],
  ...[
    "\n",
    "\r\n",
    "\r",
    "\t",
    "  ",
    "\x01",
    "\x1b[2j",
    "\x7f",
    "\x85",
    "\u2028",
    "\u202e",
    "\u200b",
    "\ufeff",
  ],
  ...["é", "e\u0301", "漢", "😀", "👩‍👩‍👧", "\u{e0041}", "<&>"],
];
const MARK = "zq";

/** The text is between two markers, so that it can be found and no field trims it. */
const specialText = (random: Random) =>
  MARK + Array.from({ length: random.between(3, 6) }, () => random.pick(PIECES)).join("") + MARK;

interface Case {
  slot: string;
  text: string;
  design: Design;
  files: Files;
  exportable: boolean;
}

function caseOf(cloud: Cloud, slot: TextSlot, text: string): Case | "refused" | "unwritten" {
  let outcome: "refused" | "unwritten" = "unwritten";
  for (const input of slot.filled(text)) {
    const design = cloud.schema.safeParse(input).data;
    if (!design) return "refused";
    const reviewed = review({ cloud, design, today: TODAY });
    const files = terraformFiles(reviewed);
    if (Object.values(files).some((content) => content.includes(MARK)))
      return { slot: slot.name, text, design, files, exportable: !hasErrors(reviewed.findings) };
    if (
      reviewed.module.placed?.some(({ refused }) => [...refused.values()].some(({ why }) => why === "value"))
    )
      outcome = "refused";
  }
  return outcome;
}

/** A script gets Unix line endings, and base64 loses its white space. */
function intended({ slot, text, design }: Case): string {
  if (slot === "pool.userData.commands") return text.replace(/\r\n?/g, "\n");
  const isBase64 = design.pools.some((pool) => valueAt(pool, ["userData", "mode"]) === "base64");
  return slot === "pool.userData.text" && isBase64 ? text.replace(/\s/g, "") : text;
}

/** Terraform normalizes every string to Unicode NFC. */
const isUnchanged = (own: Case, read: unknown) =>
  textsIn(read).some((text) => text.normalize().includes(intended(own).normalize()));

/** A plan shows nothing of the provider's and the backend's settings. */
const inResources = ({ files }: Case) =>
  ["network.tf", "cluster.tf", "node_pools.tf"].some((name) => files[name]?.includes(MARK));

export async function checkSpecialCharacters(run: Run, id: CloudId): Promise<void> {
  const cloud = await loadCloud(id);
  const cases: Case[] = [];
  const left: Record<"refused" | "unwritten", string[]> = { refused: [], unwritten: [] };
  const slots = slotsOf(cloud, run.random);
  for (const slot of slots)
    for (let i = 0; i < run.scaled(TEXTS_PER_SLOT); i++) {
      const own = caseOf(cloud, slot, specialText(run.random));
      if (typeof own === "string") {
        if (i === 0) left[own].push(slot.name);
        break;
      }
      cases.push(own);
    }
  run.log(`${slots.length} places take text; ${left.refused.length} refuse text of this kind`);
  run.log(`${left.unwritten.length} did not reach a .tf file: ${left.unwritten.join(", ")}`);
  const changed = (own: Case, how: string) =>
    run.fault(`${own.slot}: ${JSON.stringify(own.text)} is changed ${how}.`, own);

  await withSandbox(async (sandbox) => {
    for (let from = 0; from < cases.length; from += BUNDLES_AT_ONCE) {
      const some = cases.slice(from, from + BUNDLES_AT_ONCE);
      const folders = some.flatMap(({ files }, i) =>
        Object.entries(files).map(([name, text]) => [`${i}/${name}`, text]),
      );
      for (const name of await (await sandbox.workspace(Object.fromEntries(folders))).unformatted())
        changed(some[parseInt(name)]!, "by terraform fmt");
      const read = await readByTerraform(
        sandbox,
        some.map(({ files }) => files),
      );
      for (const [i, own] of some.entries())
        if (!isUnchanged(own, read[i])) changed(own, "as Terraform reads it");
      run.log(`Terraform has read ${from + some.length} of ${cases.length} bundles`);
    }
  });

  const usable = cases.filter((own) => own.exportable && inResources(own));
  const exportable = uniqueBy(usable, ({ slot }) => slot);
  run.log(`planning the ${exportable.length} that have no error, with the real provider`);
  const plans = await withBatch(id, (batch) =>
    batch.plan(exportable.map(({ design }) => ({ config: { files: stepsOf(cloud, [design])[0]!.files } }))),
  );
  const refused: string[] = [];
  for (const [i, own] of exportable.entries()) {
    const outcome = plans[i]!;
    if (outcome.status === "refused") {
      refused.push(own.slot);
      continue;
    }
    const values = outcome.plan.resource_changes.map(({ change }) => change.after);
    if (!isUnchanged(own, values)) changed(own, "in the plan");
  }
  run.log(`the provider refused ${refused.length}: ${refused.join(", ")}`);
}
