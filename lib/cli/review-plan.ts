/** `slipway review`: what Terraform's own plan does to the clusters in it. */
import { writeJson } from "../design/json-value";
import type { Level } from "../engine/impact/rule";
import { tuneForManyReviews } from "../server/launch/tune-v8";
import { INCOMPLETE_PLAN } from "../terraform/render/circumstances";
import type { ClusterPlan } from "../workflows/plan-review/cluster-plan";
import { worstClusterFirst } from "../workflows/plan-review/plan-headline";
import { reviewClusterPlan } from "../workflows/plan-review/review-cluster-plan";
import { unknownRules } from "../workflows/plan-review/rule-ids";
import { splitPlan } from "../workflows/plan-review/split-plan";
import { reportJson } from "../workflows/report/json";
import { reportMarkdown } from "../workflows/report/markdown";
import { verdictOf, type Report } from "../workflows/report/report";
import { inFile, today, UsageError } from "./inputs";
import { loadPlan, planName } from "./plan-input";
import { checked } from "./review-live";
import { reviewText } from "./review-text";
import { printable, type Terminal } from "./terminal";

interface ReviewOptions {
  json?: boolean;
  markdown?: boolean;
  root?: string;
  notes?: boolean;
  failOn: Level;
  waive?: string[];
  snapshot?: string[];
  submit?: boolean;
  link?: string;
}

function reportText(
  terminal: Terminal,
  report: Report,
  { json, markdown, root, notes }: ReviewOptions,
): string {
  if (json) return printable(writeJson(reportJson(report)));
  return markdown
    ? reportMarkdown(report, { command: "review", root })
    : reviewText(report, terminal.columns, notes);
}

export async function reviewPlan(terminal: Terminal, file: string, options: ReviewOptions): Promise<number> {
  const { submit, link, root } = options;
  if (link !== undefined && !submit) throw new UsageError("--link works only with --submit.");
  const gate = { failOn: options.failOn, waive: [...new Set(options.waive)] };
  const shown = await loadPlan(file);
  // Not for a small plan, since the build writes its bytecode after reviewing some, and V8 ties that to its flags.
  if (shown.resource_changes.length > 500) tuneForManyReviews();
  const split = await inFile(planName(file), () => splitPlan(shown));
  const [unknown] = await unknownRules(
    gate.waive,
    split.clusters.map(({ cloud }) => cloud),
  );
  if (unknown !== undefined)
    throw new UsageError(
      `--waive ${unknown}: There is no rule with this ID. Use the rule ID that is printed with the finding.`,
    );

  const { snapshot } = options;
  const opened = snapshot && (await (await import("./review-snapshot")).openEach(snapshot, split.clusters));
  const clusters = [];
  for (const cluster of split.clusters) {
    const running = opened?.get(cluster)?.running;
    const review = await inFile(planName(file), () =>
      reviewClusterPlan(cluster, { today: today(), waive: gate.waive, facts: running?.facts }),
    );
    clusters.push({
      cluster,
      review: running || options.json ? await checked(review, running, gate.waive) : review,
    });
  }
  const notices = split.clusters.some(({ incomplete }) => incomplete) ? [INCOMPLETE_PLAN] : [];
  const report: Report = { ...split, clusters: worstClusterFirst(clusters), gate, notices, now: Date.now() };
  try {
    if (submit) {
      const { submitPlan } = await import("./team-review");
      const snapshotOf = (cluster: ClusterPlan) => opened?.get(cluster)?.running.snapshot;
      const submitted = await submitPlan(shown, split, { link, root, waive: gate.waive }, snapshotOf);
      report.changes = submitted.changes;
      report.notices = [...notices, ...submitted.notices];
    }
  } finally {
    // The review is of use even if the server refuses it.
    terminal.out(reportText(terminal, report, options));
  }
  return verdictOf(clusters, gate).passed && !report.changes?.some(({ status }) => status === "draft")
    ? 0
    : 1;
}
