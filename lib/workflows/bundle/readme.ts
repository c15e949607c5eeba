import { listOf } from "../../design/words";
import { writtenReferences } from "../../engine/checks/references";
import { headline } from "../../engine/headline";
import { impactText } from "../../engine/impact/words";
import type { Review } from "../../engine/review";
import { codeBlock, codeSpan, markdownText } from "../../terraform/markdown";
import type { StateMove } from "../../terraform/plan/plan";
import { shellWord } from "../../terraform/quote";
import { countsText, documentCountsText } from "../../terraform/render/summary";
import { importNotesMarkdown, variableSteps } from "../adoption/notes";
import { adoptionSteps } from "../adoption/readme-steps";
import { unreviewedText } from "../approval/unreviewed-text";
import { stepParagraphs } from "../upgrade/runbook";
import type { StepFacts } from "../upgrade/step";
import { documentSteps } from "./document-steps";

const LOCAL_STATE =
  "No backend is set, so Terraform keeps its state in `terraform.tfstate` in this folder. That file can contain secrets, " +
  "so keep it out of Git. Set a remote backend in the design before a second person applies.";

const FILES =
  "You can add your own `.tf` files to this folder, and refer to these resources from them. To change the cluster, edit " +
  "the design (`slipway.json`) in Slipway and export again. `slipway.manifest.json` records what was exported, " +
  "so that Slipway can show what the next export changes, and detect manual edits.";

const stateMoveSteps = ({ from, to }: StateMove) => [
  `The Terraform state moves from ${codeSpan(from)} to ${codeSpan(to)}. Without this step, Terraform finds an empty state and tries to create everything again.`,
  "Use a folder where `terraform init` has run with the previous bundle. Unpack this bundle over it, and run:",
  codeBlock("sh", ["terraform init -migrate-state"]),
  "Stop if Terraform says that the new location already contains a state. After the apply, delete the copy that is left in the old location.",
];

/** The bundle declares its own variables, which `variableSteps` lists. */
function referenceSteps(review: Review): string[] {
  const declared = new Set(review.module.variables?.map(({ name }) => `var.${name}`));
  const references = writtenReferences(review).flatMap(({ ref }) => (declared.has(ref) ? [] : codeSpan(ref)));
  if (references.length === 0) return [];
  return [
    `Define ${listOf(references, Infinity)} in your own \`.tf\` files in this folder. The bundle refers to ${references.length > 1 ? "these values" : "this value"}, so \`terraform plan\` fails until you do.`,
  ];
}

export function readme(review: Review, step?: StepFacts): string {
  const { cloud, design, module, plan } = review;
  const guide = cloud.guide(design, review.baseline?.design);
  const impacts = review.impacts
    .filter(({ level }) => level !== "none")
    .map((impact) => `- ${markdownText(impactText(impact))}`);
  const prerequisites = [
    ...referenceSteps(review),
    ...guide.prerequisites,
    ...variableSteps(review),
    ...(module.backend ? [] : [LOCAL_STATE]),
  ];
  const waived = review.findings
    .filter(({ waived }) => waived !== undefined)
    .map(
      ({ rule, severity, message, waived = "" }) =>
        `- ${codeSpan(rule)} (${severity}): ${markdownText(message)} Reason: ${markdownText(waived)}`,
    );
  const recorded = unreviewedText(cloud, review.unreviewed).trim();
  const adoption = adoptionSteps(review);
  const steps = documentSteps(review);
  const [before = [], after = []] = [steps.before, steps.after].map(
    (step) => step && [step.text, codeBlock("sh", step.commands)],
  );
  const section = (title: string, ...body: string[]) => [`## ${title}`, ...body];
  const paragraphs = [
    `# ${markdownText(design.name)}`,
    `This folder is a bundle: a Terraform root module for this ${cloud.label} cluster, exported by Slipway.`,
    ...design.description
      .split(/\r?\n/)
      .filter((line) => line.trim())
      .map((line) => markdownText(line.trim())),
    ...section(
      "This change",
      markdownText(headline(review).text),
      `\`plan.txt\` predicts ${countsText(plan.counts)}, with ${plan.provider.source} ${plan.provider.version}.${documentCountsText(plan)}`,
    ),
    ...(waived.length > 0 ? section("Waived findings (accepted with a reason)", waived.join("\n")) : []),
    ...(recorded ? section("What this plan assumes about the cluster", codeBlock("text", [recorded])) : []),
    ...(step ? section(`Step ${step.number} of an upgrade`, ...stepParagraphs(step)) : []),
    ...importNotesMarkdown(design, review.baseline),
    ...(impacts.length > 0 ? section("Workload impact", impacts.join("\n")) : []),
    ...(prerequisites.length > 0 && !design.retired
      ? section("Before you apply", prerequisites.map((item) => `- ${item}`).join("\n"))
      : []),
    ...(adoption.length > 0 ? section("Adopt the existing cluster", ...adoption) : []),
    ...(plan.stateMove ? section("Move the state first", ...stateMoveSteps(plan.stateMove)) : []),
    ...section(
      "Apply",
      codeBlock("sh", [guide.signIn, "terraform init", "terraform plan -out=change.tfplan"]),
      "Compare that plan with `plan.txt`. If an action differs, the real cluster does not match Slipway's record of it, so stop and find out why." +
        (before.length > 0 ? "" : " Otherwise, run:"),
      ...(before.length > 0 ? [...before, "Next, run:"] : []),
      codeBlock("sh", ["terraform apply change.tfplan"]),
      ...after,
      "Then run `slipway applied .` to record the apply, so that Slipway plans the next change from this result. If you downloaded this folder from the dashboard, you can mark the change as applied there instead.",
    ),
    ...(design.retired ? [] : section("Connect", codeBlock("sh", [guide.connect.map(shellWord).join(" ")]))),
    ...section("These files", FILES),
  ];
  return `${paragraphs.join("\n\n")}\n`;
}
