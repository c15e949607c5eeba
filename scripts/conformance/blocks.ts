/**
 * `npm run conformance:blocks`: adds and removes each optional block of a cluster and a pool, once for each value of
 * each switch and choice in it. The probe tries a block with one content, and providers ignore some that are off.
 * It also writes each zero beside a timeout, since two edits that plan nothing can make an update together.
 */
import { Argument, Command } from "commander";
import { CLOUD_IDS, loadCloud, type CloudId } from "../../lib/clouds/registry";
import { valuesFrom } from "../../lib/engine/adoption/values";
import type { JsonObject } from "../../lib/engine/import/importer";
import { valuesOnCreate } from "../../lib/terraform/plan/create";
import { diffResource } from "../../lib/terraform/plan/differ";
import type { ProviderModel } from "../../lib/terraform/provider-model";
import { shapeOf } from "../../lib/terraform/shape";
import type { ConfigBuilder } from "../probe/config-builder";
import { ProviderRunner } from "../probe/provider-runner";
import { childrenOf, parentOf } from "../probe/schema";
import { PROVIDER_SPECS } from "../probe/specs";
import { Batch } from "../terraform/batch";
import { withSandbox } from "../terraform/sandbox";
import { configBuilders } from "./batch";

interface Edit {
  label: string;
  type: string;
  from: JsonObject;
  to: JsonObject;
}

const MAX_VALUES = 4;

function* editsOf(builder: ConfigBuilder): Iterable<Edit> {
  const { type, fields, entries } = builder;
  for (const block of fields.values()) {
    if (block.kind !== "block" || block.required) continue;
    const absent = builder.body(builder.settings(block.path, null));
    for (const { path } of childrenOf(fields, block.path)) {
      const entry = entries[path]!;
      if ("block" in entry || (entry.type !== "bool" && !entry.values)) continue;
      for (const value of builder.samples(path).slice(0, MAX_VALUES)) {
        const present = builder.body(builder.settings(path, value));
        const label = `${type} ${path} = ${JSON.stringify(value)}`;
        yield { label: `${label}, added`, type, from: absent, to: present };
        yield { label: `${label}, removed`, type, from: present, to: absent };
      }
    }
  }
}

function* zerosOf(builder: ConfigBuilder): Iterable<Edit> {
  const { type, fields, entries } = builder;
  if (!fields.has("timeouts")) return;
  for (const { path, required } of fields.values()) {
    const entry = entries[path];
    if (required || !entry || "block" in entry || entry.readOnly || entry.range?.[0]) continue;
    // The made-up state holds zero for a number that the cloud would choose.
    if (entry.type !== "bool" && (entry.type !== "number" || entry.computed)) continue;
    const zero = builder.settings(path, entry.type === "bool" ? false : 0);
    const to = builder.body({ ...zero, timeouts: {}, "timeouts.delete": "55m" });
    for (const absent of new Set([path, parentOf(path) || path]))
      if (!fields.get(absent)?.required) {
        const from = builder.body(builder.settings(absent, null));
        yield { label: `${type} ${path} = zero and a timeout, from no ${absent}`, type, from, to };
      }
  }
}

function predicted(providerModel: ProviderModel, { type, from, to }: Edit): string {
  const shape = shapeOf(providerModel.table, type);
  const before = valuesOnCreate(providerModel, type, valuesFrom(shape, from));
  const outcomes = diffResource(providerModel, type, before, valuesFrom(shape, to)).outcomes.map(
    (v) => v.outcome,
  );
  return (["replace", "unknown", "update"] as const).find((outcome) => outcomes.includes(outcome)) ?? "no-op";
}

async function sweep(id: CloudId, batch: Batch, cacheFile?: string): Promise<void> {
  const cloud = await loadCloud(id);
  const { providerModel, label } = cloud;
  const edits = (await configBuilders(cloud, batch)).flatMap((builder) => [
    ...editsOf(builder),
    ...zerosOf(builder),
  ]);
  const runner = new ProviderRunner(batch, {
    salt: providerModel.table.version,
    cacheFile,
    progress: console.error,
  });
  const starts = await runner.create(edits.map(({ type, from }) => ({ type, body: from })));
  const started = edits.flatMap((edit, i) => ("state" in starts[i]! ? { edit, state: starts[i].state } : []));
  const changes = await runner.edit(
    started.map(({ edit: { type, to }, state }) => ({ config: { type, body: to }, state })),
  );
  const planned = changes.flatMap((change, i) =>
    "refused" in change
      ? []
      : { ...started[i]!.edit, real: change.actions[1] ? "replace" : change.actions[0] },
  );
  const wrong = planned.filter((edit) => predicted(providerModel, edit) !== edit.real);
  for (const edit of wrong)
    console.log(`${edit.label}: predicted ${predicted(providerModel, edit)}, Terraform ${edit.real}`);
  console.log(
    `${label}: ${planned.length} of ${edits.length} edits were planned, and ${wrong.length} disagree.`,
  );
  if (wrong.length > 0 || planned.length < edits.length * 0.9) process.exitCode = 1;
}

const command = new Command("npm run conformance:blocks --")
  .addArgument(new Argument("[clouds...]").choices(CLOUD_IDS).default(CLOUD_IDS))
  .option("--cache <file>", "keep the provider's answers here, and ask only what is new")
  .parse();
for (const id of command.processedArgs[0] as CloudId[])
  await withSandbox(async (sandbox) =>
    sweep(id, await Batch.open(sandbox, PROVIDER_SPECS[id]), command.opts<{ cache?: string }>().cache),
  );
