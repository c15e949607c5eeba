import { dequal as equal } from "dequal";
import { listOf, plural } from "../../design/words";
import type { ReadinessLine } from "../../engine/live/live-check";
import { blocking } from "../../engine/review";
import { codeBlock, markdownText } from "../../terraform/markdown";
import type { Baseline } from "../../terraform/state";
import { SHARED_STATE, sharesState } from "../adoption/readme-steps";
import { routeOf } from "../adoption/route";
import type { Files } from "../bundle/manifest";
import { snapshotText } from "../report/live";
import { checklistMarkdown, type CheckedStep } from "./checklist";
import { checkedAdvice, minutesText, rollbackText, type StepFacts } from "./step";

/** A step's paragraphs, for its own README and for the runbook. */
export function stepParagraphs(step: StepFacts): string[] {
  const { notes, commands, afterwards = [], minutes, undo, peakNodes } = step;
  // With no pools, or with Karpenter's, the cloud or an autoscaler decides how many nodes there are.
  const peak = peakNodes > 0 ? ` The cluster runs up to ${plural(peakNodes, "node")} during this step.` : "";
  return [
    ...notes.map(markdownText),
    ...(commands.length > 0 ? ["Run these commands before you apply:", codeBlock("sh", commands)] : []),
    ...(afterwards.length > 0 ? ["Run these commands after the apply:", codeBlock("sh", afterwards)] : []),
    `Estimated duration: ${minutesText(minutes)}.${peak} ${rollbackText(undo)}`,
  ];
}

export const folderOf = ({ number, kind }: StepFacts) => `${String(number).padStart(2, "0")}-${kind}`;

interface Runbook {
  name: string;
  to: string;
  /** In milliseconds, for the snapshot's age. */
  now: number;
  steps: { facts: StepFacts; headline: string; baseline?: Baseline; files: Files; checked: CheckedStep }[];
}

const COPY =
  "Apply the steps in order. For each step, copy its files into the cluster's Terraform folder (the one that contains `slipway.manifest.json`), overwrite the existing files, and follow the step's `README.md`.";

/** Only a root that already holds the cluster's bundle can have a step copied over it. */
function howToApply([first]: Runbook["steps"]): string {
  const route = routeOf(first?.baseline);
  if (route?.obstacle) return `**Do not apply these steps.** ${markdownText(route.obstacle)}`;
  if (first && route)
    return `No Terraform exported by Slipway has been applied to this cluster yet, so the first step also adopts the existing cluster (brings it under the exported Terraform). Do not copy that step over your root module: follow \`${folderOf(first.facts)}/README.md\`, which says where its files go. Then apply the other steps. ${COPY}`;
  return sharesState(first?.baseline?.design.adopted) ? SHARED_STATE : COPY;
}

const NO_SNAPSHOT =
  "There is no snapshot of the cluster, so no line of the checklists below is checked. Each line says how to check it. To have Slipway check them, run `slipway collect` and plan with that snapshot.";

function readinessParagraphs({ steps, now }: Runbook): string[] {
  const snapshot = steps.find(({ checked }) => checked.live?.snapshot)?.checked.live?.snapshot;
  if (!snapshot) return [NO_SNAPSHOT];
  const blocked = steps.flatMap(({ facts, checked }) =>
    blocking(checked.findings).length > 0 ? String(facts.number) : [],
  );
  const [subject, them] =
    blocked.length > 1 ? [`Steps ${listOf(blocked, Infinity)} are`, "them"] : [`Step ${blocked[0]} is`, "it"];
  return [
    `${snapshotText(snapshot, now)} The cluster keeps changing, so collect a new snapshot before each step.`,
    ...(blocked.length > 0
      ? [
          `**${subject} blocked.** Do not apply ${them}, or any later step, until the errors are fixed or waived.`,
        ]
      : []),
  ];
}

function blockedParagraphs({ findings, live }: CheckedStep): string[] {
  const errors = blocking(findings);
  // The checklist gives the others.
  const unlisted = errors.filter(({ rule }) => !live?.readiness.some((line) => line.rule === rule));
  return errors.length > 0
    ? [
        `**Do not apply this step.** It is blocked by ${plural(errors.length, "error")}.`,
        ...unlisted.map(({ message }) => markdownText(message)),
      ]
    : [];
}

/** Each step's bundle in a numbered folder, and a runbook beside them. */
export function upgradeFiles(runbook: Runbook): Files {
  const { name, to, steps } = runbook;
  const earlierThan = (number: number) => (line: ReadinessLine) =>
    steps.find(
      ({ facts, checked }) =>
        facts.number < number && checked.live?.readiness.some((own) => equal(own, line)),
    )?.facts.number;
  const paragraphs = [
    `# Upgrade ${markdownText(name)} to ${markdownText(to)}`,
    "Each numbered folder contains the complete Terraform root module for one step. All steps use the same Terraform state, and you can stop after any step.",
    howToApply(steps),
    "## Before you start",
    ...readinessParagraphs(runbook),
    ...steps.flatMap(({ facts, headline, checked }) => [
      `## ${facts.number}. ${markdownText(facts.title)}`,
      ...blockedParagraphs(checked),
      `Folder: \`${folderOf(facts)}\`. ${markdownText(headline)}`,
      ...checklistMarkdown(checked, checked.live?.snapshot ? undefined : earlierThan(facts.number)),
      ...stepParagraphs(checkedAdvice(facts, checked.live)),
    ]),
  ];
  const inFolders = steps.flatMap(({ facts, files }) =>
    Object.entries(files).map(([file, text]) => [`${folderOf(facts)}/${file}`, text]),
  );
  return { "RUNBOOK.md": `${paragraphs.join("\n\n")}\n`, ...(Object.fromEntries(inFolders) as Files) };
}
