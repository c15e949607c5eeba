import path from "node:path";
import { hashOf } from "../design/hash";
import { writeJson } from "../design/json-value";
import { escapeControls, plural } from "../design/words";
import { estimateText } from "../engine/estimate/sentences";
import { headline } from "../engine/headline";
import { impactText } from "../engine/impact/words";
import { planJson } from "../engine/plan-json";
import { withPoolIndexes } from "../engine/pool-paths";
import { hasErrors, type Review } from "../engine/review";
import { codeBlock } from "../terraform/markdown";
import { bundleNotices, countsText, documentCountsText } from "../terraform/render/summary";
import { wholePlanText } from "../terraform/render/yaml";
import type { Baseline } from "../terraform/state";
import { SHARED_STATE, sharesState } from "../workflows/adoption/readme-steps";
import { routeOf, whyNoMoves } from "../workflows/adoption/route";
import { destructiveActions, type DestructiveAction } from "../workflows/approval/destructive-actions";
import { manifestIn } from "../workflows/approval/frozen";
import { bundleFiles } from "../workflows/bundle/bundle";
import { DESIGN_FILE, MANIFEST_FILE, type Files } from "../workflows/bundle/manifest";
import { bundleDifferences } from "./bundle-differences";
import { loadExported, markUnconfirmed, mayBeUnadopted, possibleIn } from "./exported-bundle";
import { UsageError } from "./inputs";
import { isFolder, reviewFiles, unconfirmedText, type FileReview, type ReviewOptions } from "./review-files";
import { checked } from "./review-live";
import { liveParagraphs } from "./review-live-text";
import { printable, printableLines, type Terminal } from "./terminal";
import { writeBundle } from "./write-bundle";

function findingsText(review: Review, findings = review.findings): string {
  const lines = withPoolIndexes({ ...review, findings }).findings.map(
    ({ severity, path, message, rule, waived }) =>
      waived === undefined
        ? `${severity}: ${path}: ${message} [${rule}]`
        : `waived ${severity}: ${path}: ${message} Reason: ${waived} [${rule}]`,
  );
  return lines.map((line) => `${escapeControls(line)}\n`).join("");
}

const liveText = (review: Review) =>
  liveParagraphs(review)
    .map((lines) => lines.map((line) => `${escapeControls(line)}\n`).join(""))
    .join("\n");

function planTextOf(review: Review, notices: string[]): string {
  const renames = review.plan.renames.map(({ from, to }) => `Rename: ${from} -> ${to}\n`).join("");
  const impacts = review.impacts
    .filter(({ level }) => level !== "none")
    .map((impact) => `Impact: ${impactText(impact)}\n`);
  const unseen = review.unseenNodes?.map((sentence) => `${sentence}\n`) ?? [];
  const parts = [
    ...notices.map((notice) => `${notice}\n`),
    wholePlanText(review.cloud, review.plan),
    `${headline(review).text}\n${renames}${impacts.join("")}${unseen.join("")}`,
    liveText(review),
    estimateText(review.estimate, review.estimateBefore),
    findingsText(review),
  ];
  return printable(parts.filter(Boolean).join("\n"));
}

interface PlanOptions extends ReviewOptions {
  json?: boolean;
  markdown?: boolean;
  root?: string;
  base?: string;
}

export async function plan(
  terminal: Terminal,
  first: string,
  second: string | undefined,
  options: PlanOptions,
) {
  const { base, root } = options;
  if (base !== undefined && second !== undefined)
    throw new UsageError(
      "With --base, give only a folder of exported Terraform, as in: slipway plan infra --base origin/main",
    );
  const { review, notices } =
    base === undefined
      ? { review: await reviewFiles(first, second, options), notices: [] }
      : await (await import("./committed-bundle")).reviewAgainstBase(first, base, options);
  const unconfirmed = unconfirmedText(review).trim();
  const allNotices = unconfirmed ? [...notices, unconfirmed] : notices;
  if (options.json) {
    terminal.error(printableLines(notices));
    terminal.out(
      printable(
        writeJson({
          ...planJson(review.live ? review : await checked(review)),
          unconfirmed: unconfirmed !== "",
        }),
      ),
    );
  } else if (options.markdown) {
    const { reportMarkdown } = await import("../workflows/report/markdown");
    const clusters = [{ cluster: { name: review.design.name }, review }];
    const report = {
      clusters,
      notJudged: [],
      counts: review.plan.counts,
      notices: allNotices,
      now: Date.now(),
    };
    terminal.out(reportMarkdown(report, { command: "plan", root }));
  } else terminal.out(planTextOf(review, allNotices));
}

function printFindings(terminal: Terminal, review: FileReview): number {
  const { findings } = review;
  terminal.error(unconfirmedText(review));
  const active = findings.filter(({ waived }) => waived === undefined);
  const tally = ["error", "warning", "note"].map((level) =>
    plural(active.filter(({ severity }) => severity === level).length, level),
  );
  const live = liveText(review);
  terminal.out(`${live && `${live}\n`}${findingsText(review)}${tally.join(", ")}.\n`);
  return hasErrors(findings) ? 1 : 0;
}

/** A folder alone is checked for whether its files match its design, and then for that design's findings. */
export async function check(
  terminal: Terminal,
  first: string,
  second: string | undefined,
  options: ReviewOptions,
) {
  if (second !== undefined || !(await isFolder(first)))
    return printFindings(terminal, await reviewFiles(first, second, { ...options, findingsOnly: true }));
  const differences = await bundleDifferences(await loadExported(first));
  const verdict = `The Terraform files in ${first} ${differences.length > 0 ? "do not match" : "match"} its design.`;
  terminal.out(printableLines([verdict, ...differences.map((line) => `  ${escapeControls(line)}`)]));
  if (differences.length > 0) return 1;
  return printFindings(terminal, await reviewFiles(first, path.join(first, DESIGN_FILE), options));
}

/** Prints why the adoption route is unsafe, if it is. No flag overrides this, since it would destroy resources. */
export function reportUnsafeRoute(terminal: Terminal, baseline?: Baseline): boolean {
  const instead =
    "Add --adopt to import the cluster into a new Terraform root module. If you have already applied Terraform that Slipway exported, give that folder as the first argument (BEFORE) instead.";
  const adopted = baseline?.state.unmoved && baseline.design.adopted;
  const unmovable = adopted && whyNoMoves(adopted);
  const obstacle = unmovable
    ? `${unmovable} If you have already applied the Terraform in the folder, run slipway applied on the folder.`
    : routeOf(baseline, instead)?.obstacle;
  if (obstacle) terminal.error(printable(`${obstacle}\nNothing was written.\n`));
  return obstacle !== undefined;
}

interface ExportOptions {
  out: string;
  force?: boolean;
  overwrite?: boolean;
}

export const destructiveText = (actions: DestructiveAction[]) =>
  actions.map(({ name, text }) => `Destructive: ${name} ${text}.\n`).join("");

/** The bundle, with the notice and the destructive actions at the top of its README and plan. */
function exportedFiles(review: FileReview): Files {
  const [files, notice] = [bundleFiles(review), unconfirmedText(review)];
  if (notice) {
    const text = notice + destructiveText(destructiveActions(review));
    const manifest = manifestIn(files);
    for (const [name, top] of [
      ["README.md", `${codeBlock("text", [text.trim()])}\n`],
      ["plan.txt", text],
    ] as const)
      manifest.files[name] = hashOf((files[name] = `${top}\n${files[name]}`));
    files[MANIFEST_FILE] = writeJson(manifest);
  }
  return markUnconfirmed(files, {
    before: review.baseline,
    possible: review.folders.flatMap(possibleIn),
    mayNotExist: review.folders.some(({ manifest }) => manifest.unconfirmed?.mayNotExist),
  });
}

export async function exportBundle(
  terminal: Terminal,
  review: FileReview,
  source: string,
  options: ExportOptions,
) {
  if (reportUnsafeRoute(terminal, review.baseline)) return 1;
  const folder = review.folders[0]?.folder ?? options.out;
  if (review.ambiguous) {
    terminal.error(
      printable(
        `Nothing was written, because Slipway does not know whether the last export in ${folder} was applied. The new Terraform files depend on that.\n` +
          `If it was applied, run slipway applied ${folder} and then repeat this command with that folder as the first argument (BEFORE). If it was not applied, restore the folder from Git.\n`,
      ),
    );
    return 1;
  }
  terminal.error(unconfirmedText(review));
  terminal.error(liveText(review));
  terminal.error(
    findingsText(
      review,
      review.findings.filter(({ severity }) => severity !== "note"),
    ),
  );
  if (hasErrors(review.findings) && !options.force) {
    terminal.error("Nothing was written. Fix the errors, or add --force to export anyway.\n");
    return 1;
  }
  await writeBundle(options.out, exportedFiles(review), { overwrite: options.overwrite === true, source });
  const wrote = `Wrote ${options.out}: ${countsText(review.plan.counts)}.${documentCountsText(review.plan)}\n`;
  const { baseline, plan } = review;
  const unplanned = bundleNotices(plan)
    .map((notice) => `${notice}\n`)
    .join("");
  const adoption =
    baseline && mayBeUnadopted(baseline)
      ? `imports.tf still has its import and moved blocks, in case they have not been applied yet. Applying them again does nothing.\n${baseline.state.unmoved && sharesState(baseline.design.adopted) ? `${SHARED_STATE}\n` : ""}`
      : "";
  const destructive = destructiveText(destructiveActions(review));
  const next = `After you apply it, run: slipway applied ${options.out}\n`;
  terminal.out(printable(wrote + destructive + unplanned + adoption + next));
  return 0;
}
