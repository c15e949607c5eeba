import { withImports } from "../adoption/baseline";
import { routeOf } from "../adoption/route";
import type { Finding } from "../checks/rule";
import { writeJson } from "../design/write";
import { plural } from "../design/words";
import { estimateText } from "../estimate/words";
import { impactText } from "../impact/words";
import { planJson } from "../plan/json";
import { countsText, headline } from "../plan/summary";
import { planText } from "../plan/text";
import { hasErrors, review as reviewOf, type Review } from "../review";
import { bundleFiles } from "../terraform/bundle";
import type { Baseline } from "../terraform/state";
import { writeBundle } from "./folder";
import { today } from "./inputs";

export interface Terminal {
  out(text: string): void;
  error(text: string): void;
}

/** A name in a design could otherwise move the cursor, and hide a line of the plan. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function findingsText(findings: Finding[]): string {
  const lines = findings.map(({ severity, path, message, rule, waived }) =>
    waived === undefined
      ? `${severity}: ${path}: ${message} [${rule}]`
      : `waived ${severity}: ${path}: ${message} Reason: ${waived} [${rule}]`,
  );
  return lines.map((line) => `${printable(line.replaceAll("\n", "\\n"))}\n`).join("");
}

export function plan(terminal: Terminal, review: Review, { json }: { json?: boolean }): number {
  if (json) terminal.out(writeJson(planJson(review)));
  else {
    const renames = review.plan.renames.map(({ from, to }) => `Rename: ${from} -> ${to}\n`).join("");
    const felt = review.impacts
      .filter(({ level }) => level !== "none")
      .map((impact) => `Impact: ${impactText(impact)}\n`);
    const parts = [
      planText(review.cloud, review.plan),
      `${headline(review).text}\n${renames}${felt.join("")}`,
      estimateText(review.estimate, review.estimateBefore),
    ];
    terminal.out(printable([...parts, findingsText(review.findings)].filter(Boolean).join("\n")));
  }
  return 0;
}

export function check(terminal: Terminal, { findings }: Review): number {
  const tally = (["error", "warning", "note"] as const).map((level) =>
    plural(
      findings.filter(({ severity, waived }) => severity === level && waived === undefined).length,
      level,
    ),
  );
  terminal.out(`${findingsText(findings)}${tally.join(", ")}.\n`);
  return hasErrors(findings) ? 1 : 0;
}

/** No flag overrides this, because the bundle's own instructions would destroy something. */
export function refusesRoute(terminal: Terminal, baseline?: Baseline): boolean {
  const instead =
    "Give --adopt to move the cluster to a new Terraform root. If a bundle has been applied already, give its folder as BEFORE.";
  const obstacle = routeOf(baseline, instead)?.obstacle;
  if (obstacle) terminal.error(printable(`${obstacle}\nNothing was written.\n`));
  return obstacle !== undefined;
}

export interface ExportOptions {
  out: string;
  force?: boolean;
  overwrite?: boolean;
}

export async function exportBundle(
  terminal: Terminal,
  given: Review,
  source: string,
  options: ExportOptions,
) {
  if (refusesRoute(terminal, given.baseline)) return 1;
  const { cloud, design, fleet } = given;
  const baseline = given.baseline && withImports(cloud, given.baseline, given.plan);
  const review = baseline === given.baseline ? given : reviewOf(cloud, design, baseline, today(), fleet);
  terminal.error(findingsText(review.findings.filter(({ severity }) => severity !== "note")));
  if (hasErrors(review.findings) && !options.force) {
    terminal.error("Nothing was written. Fix the errors, or give --force to export despite them.\n");
    return 1;
  }
  await writeBundle(options.out, bundleFiles(review), { overwrite: options.overwrite === true, source });
  terminal.out(printable(`Wrote ${options.out}: ${countsText(review.plan.counts)}.\n`));
  return 0;
}
