/** The pull request comment of `slipway review` and `slipway plan`. */
import { groupBy } from "../../design/collections";
import { shortHash } from "../../design/hash";
import { capitalize, listOf, plural } from "../../design/words";
import type { Finding } from "../../engine/checks/rule";
import { estimateText } from "../../engine/estimate/sentences";
import { headline } from "../../engine/headline";
import { LEVEL_LABELS, LEVELS, type Level } from "../../engine/impact/rule";
import { affectedNodesText } from "../../engine/impact/words";
import { withPoolIndexes } from "../../engine/pool-paths";
import type { Review } from "../../engine/review";
import { changedDocuments } from "../../terraform/documents";
import { isListed } from "../../terraform/plan/plan";
import { bundleNotices, countsText, documentCountsText } from "../../terraform/render/summary";
import { resourceLines } from "../../terraform/render/text";
import { documentLines } from "../../terraform/render/yaml";
import { clusterTitle, wholePlanHeadline, type ReviewedCluster } from "../plan-review/plan-headline";
import { changeText } from "./changes";
import { code, fenced, prose, tableRow } from "./comment-text";
import { fit, type Group, type Part, type Piece } from "./fit";
import { isInLiveCheck } from "./live";
import { liveParts } from "./live-markdown";
import {
  isUnchanged,
  notAssessedText,
  unseenNodesOf,
  verdictOf,
  waiverSentences,
  type Report,
} from "./report";
import { actionWords, impactRows, levelLabel, subjectOf, type ImpactRow, type Origin } from "./rows";

/** GitHub refuses a comment of more than 65,536 characters. This leaves a pipeline room for a few lines of its own. */
const LIMIT = 60_000;
/** For the sentence that says what was left out. */
const RESERVED = 1500;

const rankOf = (level: Level) => LEVELS.length - LEVELS.indexOf(level);

/** In the order in which the pieces are kept. A row's rank is that of its level. */
const RANK = {
  notice: 0,
  error: rankOf("undrained"),
  warning: rankOf("unknown"),
  note: rankOf("none"),
  explanation: 10,
  list: 20,
  existing: 21,
  diff: 22,
};

const piece = (rank: number, noun: Piece["noun"], text: () => string): Piece => ({ rank, noun, text });
const list = (parts: Part[]): Group => ({ parts, close: "\n" });
const folded = (summary: string, parts: Part[]): Group => ({
  open: `<details><summary>${summary}</summary>\n\n`,
  parts,
  close: "</details>\n\n",
});

function originText({ edits, phrase, address }: Origin, withAddress: boolean): string {
  const what = phrase === undefined ? listOf(edits.map(code), 4) : prose(phrase);
  if (address === undefined) return what;
  // A table has room only for the last part of an address.
  return `${what} in ${code(withAddress ? address : address.replace(/^(module\.[\w-]+(\[.*?\])?\.)+/, ""))}`;
}

const subjectText = (row: ImpactRow) => (row.pool === undefined ? prose(subjectOf(row)) : code(row.pool));

function rowText(row: ImpactRow): string {
  const { change, effects, follows, level } = row;
  const worst = effects.filter(({ impact }) => impact.level === level);
  const nodes = worst[0] && !follows ? affectedNodesText(worst[0].impact) : "";
  const causes = worst.flatMap(({ origins }) => origins.map((origin) => originText(origin, false)));
  const isWithCluster = row.pool !== undefined && (level === "cluster-lost" || follows?.source.main);
  const isSevere = rankOf(level) <= RANK.error;
  return tableRow([
    row.pool === undefined && !change.source.main ? code(change.address) : subjectText(row),
    `${isSevere ? `**${levelLabel(row)}**` : levelLabel(row)}${nodes && `<br>${nodes}`}`,
    capitalize(actionWords(change) ?? "none"),
    isWithCluster
      ? "The change to the cluster"
      : follows
        ? code(follows.address)
        : listOf([...new Set(causes)], 3),
  ]);
}

function explanationText(row: ImpactRow): string {
  const effects = row.effects.slice(0, 20).map(({ impact: { level, reason, source }, origins }) => {
    const causes = origins.map((origin) => originText(origin, true));
    const cause = causes.length > 0 ? ` Cause: ${listOf(causes)}.` : "";
    return `  - ${LEVEL_LABELS[level]}. ${prose(reason)}${cause}${source ? ` [Source](${source})` : ""}\n`;
  });
  const { address } = row.change;
  return `- ${row.pool === address ? "" : `${subjectText(row)} at `}${code(address)}\n${effects.join("")}`;
}

function findingPieceIn({ design }: Review, finding: Finding): Piece {
  const { severity, message, address, path, rule, source, waived, existing } = finding;
  // A path means nothing to someone who has only Terraform's plan.
  const place = address ?? (design.adopted?.plan ? undefined : path);
  const label = capitalize(waived === undefined ? severity : `waived ${severity}`);
  const reason = waived === undefined ? "" : ` Reason: ${prose(waived)}`;
  return piece(
    existing ? RANK.existing : RANK[severity],
    [existing ? "existing finding" : severity],
    () =>
      `- **${label}**${place === undefined ? "" : ` at ${code(place)}`}: ${prose(message)}${reason} ([${rule}](${source}))\n`,
  );
}

function diffPieces({ cloud, plan }: Review): Piece[] {
  const diff = (noun: string, lines: () => { text: string }[]) =>
    piece(RANK.diff, [noun], () =>
      fenced(
        lines()
          .slice(0, -1)
          .map(({ text }) => text),
      ),
    );
  return [
    ...plan.changes
      .filter(isListed)
      .map((change) => diff("resource diff", () => resourceLines(cloud, change))),
    ...changedDocuments(plan).map((change) => diff("YAML diff", () => documentLines(change))),
  ];
}

const titleOf = (reported: ReviewedCluster) => clusterTitle(reported, code);

function clusterPart(reported: ReviewedCluster, isAlone: boolean, now?: number): Group {
  const { review } = reported;
  const rows = impactRows(review);
  const { findings } = withPoolIndexes(review);
  const existing = findings.filter((finding) => finding.existing);
  const added = findings.filter((finding) => !finding.existing && !isInLiveCheck(finding, review));
  const notes = added.filter(({ severity, waived }) => severity === "note" && waived === undefined);
  const errors = added.filter(({ severity }) => severity === "error");
  const warnings = added.filter((finding) => !errors.includes(finding) && !notes.includes(finding));
  const paragraph = (rank: number, noun: string, text: string) =>
    piece(rank, [noun], () => `${prose(text)}\n\n`);
  const findingPiece = (finding: Finding) => findingPieceIn(review, finding);
  const header = [
    capitalize(review.cloud.poolNoun),
    "Workload impact",
    review.plan.documents ? "Action" : "Terraform action",
    "Cause",
  ];
  const rowPiece = (row: ImpactRow) => {
    const label = `of "${levelLabel(row)}"`;
    return piece(rankOf(row.level), [`table row ${label}`, `table rows ${label}`], () => rowText(row));
  };
  return {
    open: `#### ${titleOf(reported)}\n\n${isAlone ? "" : `${prose(headline(review).text)}\n\n`}`,
    parts: [
      ...bundleNotices(review.plan).map((notice) => paragraph(RANK.notice, "notice", notice)),
      list(errors.map(findingPiece)),
      { open: tableRow(header) + tableRow(header.map(() => "---")), ...list(rows.map(rowPiece)) },
      ...liveParts(review, RANK, now),
      list(warnings.map(findingPiece)),
      ...unseenNodesOf(reported).map((text) => paragraph(RANK.warning, "notice", text)),
      piece(
        rankOf(rows[0]?.level ?? "none"),
        ["cost estimate"],
        () =>
          `${estimateText(review.estimate, review.estimateBefore).trim().split("\n").map(prose).join("<br>")}\n\n`,
      ),
      folded("Addresses and explanations", [
        list(
          rows.map((row) =>
            piece(RANK.explanation + rankOf(row.level), ["explanation"], () => explanationText(row)),
          ),
        ),
      ]),
      folded(plural(notes.length, "note"), [list(notes.map(findingPiece))]),
      folded(`${plural(existing.length, "finding")} that the cluster already had`, [
        list(existing.map(findingPiece)),
      ]),
      folded("Resource changes", diffPieces(review)),
    ],
  };
}

function unchangedPiece(reported: ReviewedCluster): Piece {
  const unseenNodes = unseenNodesOf(reported);
  return piece(
    unseenNodes.length > 0 ? RANK.note : RANK.list,
    ["unchanged cluster"],
    () => `- ${titleOf(reported)} is unchanged. ${prose(unseenNodes.join(" "))}`.trimEnd() + "\n",
  );
}

function leftOutText(pieces: Piece[], command: string): string {
  if (pieces.length === 0) return "";
  const counts = [...groupBy(pieces, ({ noun }) => noun[0]).values()].map((same) =>
    plural(same.length, ...same[0].noun),
  );
  return `**This comment is shortened.** It leaves out ${listOf(counts, Infinity)}. For the full result, run \`slipway ${command}\` with \`--json\`.\n\n`;
}

interface CommentOptions {
  command: "review" | "plan";
  /** Names the Terraform root, so that each root in a pull request keeps a comment of its own. */
  root?: string;
}

/** The comment's first line, by which a pipeline finds the comment to update. */
function markerOf({ command, root }: CommentOptions): string {
  if (root === undefined) return `<!-- slipway ${command} -->`;
  const isSafe = /^[\w./-]{1,200}$/.test(root) && !root.includes("--");
  return `<!-- slipway ${command}: ${isSafe ? root : `(${shortHash(root, 16)})`} -->`;
}

export function reportMarkdown(report: Report, options: CommentOptions): string {
  const { clusters, notJudged, counts, gate, notices = [], changes = [] } = report;
  const { command, root } = options;
  const verdict = gate && clusters.length > 0 ? verdictOf(clusters, gate) : undefined;
  const failure = verdict?.passed === false ? `${prose(verdict.text)}\n\n` : "";
  const top =
    `${markerOf(options)}\n### Slipway ${command}${root === undefined ? "" : ` of ${code(root)}`}${failure && ": failed"}\n\n` +
    `**${prose(wholePlanHeadline(clusters, notJudged).text)}**\n\n${failure}`;
  const documents = clusters.flatMap(({ review }) => review.plan.documents ?? []);
  const end = `Plan: ${countsText(counts)}.${documentCountsText({ documents })}${verdict?.passed ? ` ${prose(verdict.text)}` : ""}\n`;

  const unchanged = gate ? clusters.filter(isUnchanged) : [];
  const changed = clusters.filter((cluster) => !unchanged.includes(cluster));
  const paragraph = (text: string) => piece(RANK.notice, ["notice"], () => `${text}\n\n`);
  const isLong = unchanged.length > 3 && !unchanged.some((one) => unseenNodesOf(one).length > 0);
  const unchangedList = list(unchanged.map(unchangedPiece));
  const parts = [
    ...notices.map((text) => paragraph(`> ${prose(text.trim().replaceAll("\n", " "))}`)),
    list(
      changes.map((change) =>
        piece(
          RANK.error,
          ["link to a change", "links to changes"],
          () => `- ${prose(changeText(change))} [Open it in Slipway](${change.url})\n`,
        ),
      ),
    ),
    ...changed.map((cluster) => clusterPart(cluster, clusters.length === 1, report.now)),
    isLong ? folded(plural(unchanged.length, "unchanged cluster"), [unchangedList]) : unchangedList,
    folded(notAssessedText(notJudged.length), [
      list(
        notJudged.map((address) =>
          piece(
            RANK.list,
            ["resource that is not assessed", "resources that are not assessed"],
            () => `- ${code(address)}\n`,
          ),
        ),
      ),
    ]),
    ...waiverSentences(report).map((text) => paragraph(prose(text))),
  ];
  const { text, leftOut } = fit({ parts }, LIMIT - RESERVED - top.length - end.length);
  return `${top}${text}${leftOutText(leftOut, command)}${end}`;
}
