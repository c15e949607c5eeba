/** `npm run conformance`: compares Slipway's plans with real Terraform's. See docs/accuracy.md. */
import { Argument, Command } from "commander";
import { CLOUD_IDS, loadCloud, type CloudId } from "../../lib/clouds/registry";
import { groupBy } from "../../lib/design/collections";
import type { Cloud } from "../../lib/engine/cloud";
import type { Batch } from "../terraform/batch";
import { configBuilders, withBatch } from "./batch";
import { mayReplace } from "./compare";
import { editCoverage, type EditCoverage } from "./coverage";
import { Generator } from "./generate";
import { readRecording, writeRecording } from "./recording";
import { describeChain, kindOf, shrink } from "./shrink";
import { resultOf, tryChains, type ChainResult } from "./trial";

const command = new Command("npm run conformance --")
  .addArgument(new Argument("[clouds...]").choices(CLOUD_IDS).default(CLOUD_IDS))
  .option("--plans <count>", "how many edits to plan on each cloud", Number, 1000)
  .option("--seed <number>", "what to generate them from", Number, 1)
  .option("--quick", "apply only one design before each edit, and do not try to reach every field")
  .option(
    "--only <pattern>",
    "edit only the fields and arguments whose names match",
    (text) => new RegExp(text),
  )
  .option("--shrink <count>", "how many kinds of disagreement to make small", Number, 1)
  .option("--record <file>", "keep Terraform's answers; CLOUD in the name stands for the cloud")
  .option("--replay <file>", "judge by kept answers, with no Terraform")
  .option("--missed", "list the fields and arguments that no case edited")
  .parse();
const options = command.opts<{
  plans: number;
  seed: number;
  quick?: boolean;
  only?: RegExp;
  shrink: number;
  record?: string;
  replay?: string;
  missed?: boolean;
}>();
if (![options.plans, options.seed, options.shrink].every(Number.isSafeInteger))
  command.error("--plans, --seed and --shrink take whole numbers.");

async function run(cloud: Cloud, batch: Batch): Promise<ChainResult[]> {
  const chains = new Generator(cloud, options.seed, await configBuilders(cloud, batch), options.only).chains(
    options.plans,
    options,
  );
  const results: ChainResult[] = [];
  // With this many chains, the designs that are applied at each level fill a root module.
  const AT_ONCE = 1000;
  for (let start = 0; start < chains.length; start += AT_ONCE)
    results.push(...(await tryChains(cloud, batch, chains.slice(start, start + AT_ONCE))));
  if (options.record) writeRecording(cloud, options.record.replace("CLOUD", cloud.id), results);
  return results;
}

async function report(cloud: Cloud, results: ChainResult[], batch?: Batch): Promise<void> {
  const failed = results.filter(({ faults }) => faults.length > 0);
  const each = failed.flatMap((result) => result.faults.map((fault) => ({ ...result, faults: [fault] })));
  const kinds = groupBy(each, ({ faults }) => kindOf(faults[0]!));
  for (const [i, alike] of [...kinds.values()].entries()) {
    const least = alike.sort(
      (a, b) => describeChain(cloud, a.chain).length - describeChain(cloud, b.chain).length,
    )[0]!;
    const shown = batch && i < options.shrink ? await shrink(cloud, batch, least) : least;
    console.log(`${alike.length} × ${least.faults[0]}\n${describeChain(cloud, shown.chain)}\n`);
  }

  const edits = results.filter(({ chain, answer }) => chain.length > 1 && "changes" in answer);
  const share = (count: number, of: number) => `${count} of ${of} (${((100 * count) / of).toFixed(1)}%)`;
  const coverage = editCoverage(
    cloud,
    edits.map(({ chain }) => chain),
  );
  const edited = ({ all, missed }: EditCoverage) => share(all - missed.length, all);
  const replacing = edits.filter(
    ({ answer }) =>
      "changes" in answer && Object.values(answer.changes).some(({ actions }) => actions.includes(",")),
  );
  const lines = {
    "plans of an edit": edits.length,
    "of those, after two or more applies": edits.filter(({ chain }) => chain.length > 2).length,
    "of those, replacing something": share(replacing.length, edits.length),
    "of those, “may replace”": edits.filter(({ plan }) => plan.changes.some(mayReplace)).length,
    "plans from nothing": results.filter(({ chain }) => chain.length === 1).length,
    "designed fields edited": edited(coverage.fields),
    "arguments edited": edited(coverage.arguments),
    "designs refused": results.filter(({ answer }) => "refused" in answer).length,
    "plans with a fault": failed.length,
  };
  console.log(
    [cloud.label, ...Object.entries(lines).map(([label, figure]) => `  ${label}: ${figure}`)].join("\n"),
  );
  if (options.missed)
    console.log(
      [...coverage.fields.missed, ...coverage.arguments.missed].map((name) => `  missed: ${name}`).join("\n"),
    );
  if (failed.length > 0) process.exitCode = 1;
}

for (const id of command.processedArgs[0] as CloudId[]) {
  const cloud = await loadCloud(id);
  const kept = options.replay && readRecording(cloud, options.replay.replace("CLOUD", id)).cases;
  if (kept)
    await report(
      cloud,
      kept.map((item) => resultOf(cloud, item)),
    );
  else await withBatch(id, async (batch) => report(cloud, await run(cloud, batch), batch));
}
