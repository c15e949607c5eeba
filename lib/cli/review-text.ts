/** What `slipway review` prints for a person. */
import { capitalize, escapeControls, listOf, plural } from "../design/words";
import type { Finding } from "../engine/checks/rule";
import { estimateText } from "../engine/estimate/sentences";
import { headline } from "../engine/headline";
import { LEVEL_LABELS } from "../engine/impact/rule";
import { affectedNodesText } from "../engine/impact/words";
import type { Review } from "../engine/review";
import { clusterChange } from "../terraform/plan/plan";
import { circumstancesOf } from "../terraform/render/circumstances";
import { countsText } from "../terraform/render/summary";
import {
  clusterTitle,
  wholePlanHeadline,
  type ReviewedCluster,
} from "../workflows/plan-review/plan-headline";
import { changeText } from "../workflows/report/changes";
import { isInLiveCheck } from "../workflows/report/live";
import {
  isUnchanged,
  newFindings,
  notAssessedText,
  unseenNodesOf,
  verdictOf,
  waiverSentences,
  type Report,
} from "../workflows/report/report";
import {
  actionWords,
  impactRows,
  isUntouched,
  levelLabel,
  subjectOf,
  type ImpactRow,
  type Origin,
} from "../workflows/report/rows";
import { liveParagraphs } from "./review-live-text";

/** Lines that belong together. A blank line separates two paragraphs. */
type Paragraph = string[];

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);
const MOST_LISTED = 10;
const MOST_NOTES = 3;

/** An address is long, so it is left to the impact's reason if that has it. */
function originLine({ edits, phrase, address = "" }: Origin, reason: string): string {
  return `Cause: ${phrase ?? listOf(edits)}${reason.includes(address) ? "" : `, in ${address}`}`;
}

function actionLine({ pool, change }: ImpactRow, { cloud, plan }: Review): string {
  const action = actionWords(change);
  if (pool !== undefined && change.address === clusterChange(plan)?.address)
    return `This ${cloud.poolNoun} is defined inside ${change.address}${action ? `, and is ${action}` : ""}.`;
  return action ? `${change.address} is ${action}.` : `Terraform plans no change to ${change.address}.`;
}

function rowParagraph(row: ImpactRow, review: Review): Paragraph {
  const { change, effects, follows } = row;
  const nodes = effects[0] && !follows ? affectedNodesText(effects[0].impact) : "";
  const details = effects.flatMap(({ impact, origins }) => [
    ...origins.map((origin) => originLine(origin, impact.reason)),
    `${impact.level === row.level ? "" : `${LEVEL_LABELS[impact.level]}: `}${impact.reason}`,
  ]);
  return [
    `${subjectOf(row)}: ${levelLabel(row)}${nodes && ` (${nodes})`}`,
    ...indented([
      actionLine(row, review),
      ...(follows ? [`Cause: the change to ${follows.address}`] : []),
      // An impact's reason already says what the circumstances would.
      ...(effects.length > 0 ? details : circumstancesOf(change)),
    ]),
  ];
}

function findingParagraph({ severity, waived, rule, address, message }: Finding): Paragraph {
  const label = capitalize(waived === undefined ? severity : `waived ${severity}`);
  return [`${label}: ${rule}${address === undefined ? "" : `, at ${address}`}`, ...indented([message])];
}

function existingLines({ review }: ReviewedCluster): string[] {
  const existing = review.findings.filter((finding) => finding.existing);
  if (existing.length === 0) return [];
  const rules = listOf([...new Set(existing.map(({ rule }) => rule))], 3);
  return [
    `Not shown: ${plural(existing.length, "finding")} that the cluster already had before this plan (${rules}).`,
  ];
}

/** A new cluster gets every recommendation at once, which would bury its errors and warnings. */
function noteParagraphs(notes: Finding[], { baseline }: Review, allNotes?: boolean): Paragraph[] {
  if (allNotes || baseline || notes.length <= MOST_NOTES) return notes.map(findingParagraph);
  const rules = listOf([...new Set(notes.map(({ rule }) => rule))], Infinity);
  return [[`${notes.length} notes are not shown (${rules}). To read them, add --notes.`]];
}

function clusterParagraphs(reported: ReviewedCluster, allNotes?: boolean): Paragraph[] {
  const { review } = reported;
  const rows = impactRows(review);
  const findings = newFindings(review).filter((finding) => !isInLiveCheck(finding, review));
  const withSeverity = (wanted: Finding["severity"]) =>
    findings.filter(({ severity }) => severity === wanted);
  const untouched = rows.filter(isUntouched).map(subjectOf);
  const body = [
    ...withSeverity("error").map(findingParagraph),
    ...rows.filter((row) => !isUntouched(row)).map((row) => rowParagraph(row, review)),
    untouched.length > 0 ? [`${listOf(untouched, MOST_LISTED)}: No change`] : [],
    ...liveParagraphs(review),
    ...withSeverity("warning").map(findingParagraph),
    ...noteParagraphs(withSeverity("note"), review, allNotes),
    [
      ...estimateText(review.estimate, review.estimateBefore).trim().split("\n"),
      ...unseenNodesOf(reported),
      ...existingLines(reported),
    ],
  ];
  return [[clusterTitle(reported), headline(review).text], ...body.map(indented)];
}

/** A change to nodes that the plan does not describe leaves their cluster unchanged, so those are never hidden. */
function unchangedParagraph(clusters: ReviewedCluster[]): Paragraph {
  const own = clusters.filter((one) => clusters.length <= 3 || unseenNodesOf(one).length > 0);
  const rest = clusters.length - own.length;
  return [
    ...own.map((one) =>
      [`${clusterTitle(one)} is unchanged.`, ...unseenNodesOf(one), ...existingLines(one)].join(" "),
    ),
    ...(rest > 0 ? [`${plural(rest, "cluster is", "clusters are")} unchanged.`] : []),
  ];
}

function notJudgedParagraph(addresses: string[]): Paragraph {
  if (addresses.length === 0) return [];
  const more = addresses.length - MOST_LISTED;
  return [
    `${notAssessedText(addresses.length)}:`,
    ...indented([...addresses.slice(0, MOST_LISTED), ...(more > 0 ? [`and ${more} more`] : [])]),
  ];
}

/** Breaks a line between words. The lines that continue it are indented further. */
function wrapped(line: string, columns: number): string {
  if (line.length <= columns) return line;
  const [indent = ""] = /^ */.exec(line) ?? [];
  const [first, ...words] = line.slice(indent.length).split(" ");
  const lines = [`${indent}${first}`];
  for (const word of words) {
    const last = lines.pop() ?? "";
    lines.push(...(last.length + word.length < columns ? [`${last} ${word}`] : [last, `${indent}  ${word}`]));
  }
  return lines.join("\n");
}

export function reviewText(report: Report, columns = Infinity, allNotes?: boolean): string {
  const { clusters, notJudged, counts, gate, notices = [], changes = [] } = report;
  const { text: summary } = wholePlanHeadline(clusters, notJudged);
  if (clusters.length + changes.length === 0) return `${summary}\n`;
  const changed = clusters.filter((cluster) => !isUnchanged(cluster));
  const verdict = gate && verdictOf(clusters, gate);
  const paragraphs = [
    notices,
    changed.length === 1 ? [] : [summary],
    ...changed.flatMap((cluster) => clusterParagraphs(cluster, allNotes)),
    unchangedParagraph(clusters.filter(isUnchanged)),
    notJudgedParagraph(notJudged),
    [
      `Plan: ${countsText(counts)}.`,
      ...waiverSentences(report),
      ...(verdict ? [`${verdict.passed ? "Passed" : "Failed"}. ${verdict.text}`] : []),
    ],
    ...changes.map((change) => [changeText(change), change.url]),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => `${wrapped(escapeControls(line), columns)}\n`).join(""))
    .join("\n");
}
