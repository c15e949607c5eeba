import * as z from "zod";
import { freeText, oneOf, word } from "../design/scalars";
import type { Baseline } from "../terraform/state";
import { APPLY_OUTCOMES } from "../workflows/approval/partial-apply";
import type { Unconfirmed } from "../workflows/approval/unconfirmed";
import type { StepFacts } from "../workflows/upgrade/step";
import { CHANGE_STATUSES } from "./change-status";
import { designField } from "./design";
import { opaqueObject, operation, queryFlag, timestamp } from "./operation";
import { pageOf, pageQuery, queryNumber } from "./paging";
import { stateField } from "./revisions";

export const changeSummary = z.object({
  id: z.string(),
  teamId: z.string(),
  clusterId: z.string(),
  clusterName: z.string(),
  cloud: z.string(),
  number: z.int().describe("The change's number. Each cluster's changes are numbered from 1."),
  title: z.string(),
  status: z.enum(CHANGE_STATUSES),
  stale: z
    .boolean()
    .describe(
      "True if the cluster's baseline (its last recorded state) changed after this change was planned. An applied change is never stale.",
    ),
  objected: z.boolean().describe("A reviewer has requested changes."),
  needsNoApproval: z
    .boolean()
    .describe(
      "True if the change needs no approval, as in a team of one. Its status is then `approved` although nobody approved it.",
    ),
  emergency: z.boolean().describe("An admin allowed the change to be applied without approval."),
  partial: z
    .boolean()
    .describe(
      "True if the apply failed partway. `counts` and `headline` describe only the completed actions.",
    ),
  upgradeId: z.string().nullable().describe("For a step of a Kubernetes upgrade, the ID of that upgrade."),
  roundId: z.string().nullable().describe("For a change that a bulk edit opened, the ID of that round."),
  ownTerraform: z
    .boolean()
    .describe(
      "True if the change is a plan submitted from the team's own Terraform. Slipway generates no Terraform files for it.",
    ),
  link: z.string().nullable().describe("The URL of the pull request that a submitted plan belongs to."),
  counts: z.object({ add: z.int(), change: z.int(), destroy: z.int() }),
  headline: z.object({ tone: z.enum(["none", "safe", "caution", "danger"]), text: z.string() }),
  errorCount: z.int(),
  worsened: z
    .array(z.string())
    .describe(
      "For a submitted change, what the cluster's latest snapshot shows that is worse than when it was submitted. It does not cancel any approval.",
    ),
  version: z
    .int()
    .describe(
      "Increases with every update. Send it with an update, so that a concurrent edit is not overwritten.",
    ),
  createdAt: timestamp,
  updatedAt: timestamp,
  appliedAt: timestamp.nullable(),
});
export type ChangeSummary = z.infer<typeof changeSummary>;

const outcomes = z.record(z.string(), z.enum(APPLY_OUTCOMES));

export const change = changeSummary.extend({
  description: z.string(),
  design: designField,
  baseline: z
    .object({
      revisionId: z.string(),
      design: designField,
      state: stateField,
      unreviewed: opaqueObject<Baseline["unreviewed"]>(
        "Updates to Slipway's record of the cluster that nobody reviewed: imports, drift, automatic upgrades and partial applies. Lists only those since approved Terraform files were last exported.",
      ).optional(),
    })
    .nullable()
    .describe(
      "The cluster before this change: its design and resources. For a step of an upgrade, the earlier steps count as applied. For a submitted Terraform plan, these are the plan's `before` values.",
    ),
  outcomes: outcomes
    .nullable()
    .describe("After a partial apply, the outcome of each resource, keyed by Terraform address."),
  submissionId: z
    .string()
    .nullable()
    .describe(
      "The ID of the submission, which is the frozen copy of the change that reviewers see. Null while a design change is a draft.",
    ),
  step: opaqueObject<StepFacts>(
    "If the change is one step of a Kubernetes upgrade, the step's number, commands and estimates.",
  ).nullable(),
});
export type Change = z.infer<typeof change>;

const relatedChange = z.object({ id: z.string(), number: z.int(), title: z.string() }).nullable();

const followUp = z.object({
  previous: relatedChange.describe(
    "The earlier change that was only partly applied. This change contains its remaining edits.",
  ),
  next: relatedChange.describe(
    "If only part of this change was applied, the new change that contains the remaining edits.",
  ),
});
export type FollowUp = z.infer<typeof followUp>;

const changeTitle = word(200);

const changesQuery = pageQuery.extend({
  status: oneOf([...CHANGE_STATUSES, "open"]).optional(),
  waiting: queryFlag.describe(
    "List only the changes that the caller needs to review, revise, update or apply.",
  ),
});
export type ChangesQuery = z.infer<typeof changesQuery>;

const bundleQuery = z.strictObject({
  version: queryNumber(z.int().min(1))
    .optional()
    .describe(
      "The change's `version` when you last read it. If set, the request fails if the change has been updated since.",
    ),
  approved: queryFlag.describe("If true, the request fails unless the change can be applied now."),
});
export type BundleQuery = z.infer<typeof bundleQuery>;

const createChangeBody = z
  .strictObject({
    title: changeTitle.optional(),
    design: designField.optional(),
    revisionId: word().optional(),
    retire: z.literal(true).optional(),
  })
  .refine(
    ({ design, revisionId, retire }) => [design, revisionId, retire].filter(Boolean).length < 2,
    "Give only one of design, revisionId and retire.",
  );
export type CreateChangeBody = z.infer<typeof createChangeBody>;

export const versionBody = z.strictObject({ version: z.int32().min(1) });

const updateChangeBody = versionBody.extend({
  design: designField.optional(),
  title: changeTitle.optional(),
  description: freeText(20_000).optional(),
});
export type UpdateChangeBody = z.infer<typeof updateChangeBody>;

const rebaseChangeBody = versionBody.extend({
  choices: z
    .record(z.string(), z.enum(["mine", "theirs", "both"]))
    .optional()
    .describe(
      "The value to keep for each conflict, keyed by the conflict's `key`. `mine` keeps the change's value, and `theirs` keeps the new baseline's. A conflict with `both: true` also accepts `both`.",
    ),
  revisionId: word()
    .optional()
    .describe(
      "The ID of the cluster's latest revision (recorded version) when you chose the values in `choices`. If the cluster has a newer revision, `choices` is ignored.",
    ),
});
export type RebaseChangeBody = z.infer<typeof rebaseChangeBody>;

const applyBody = z
  .strictObject({
    version: versionBody.shape.version.optional(),
    digest: word()
      .optional()
      .describe(
        "The hash of the bundle (the Terraform files) that was applied. With it, the request is safe to repeat. Required if the design was edited after the last download.",
      ),
    outcomes: outcomes
      .optional()
      .describe(
        "For an apply that failed partway, the outcome of each resource, keyed by Terraform address. Omit the resources that Terraform did not change.",
      ),
  })
  .refine(
    ({ version, digest }) => version ?? digest,
    "Say what was applied: give the change's version, or the digest (hash) of its Terraform files.",
  );
export type ApplyBody = z.infer<typeof applyBody>;

const applied = change.extend({
  remainderId: z
    .string()
    .nullable()
    .describe(
      "The ID of a new draft for anything that was not applied: the remaining actions of a partial apply, or edits made after the Terraform files were downloaded.",
    ),
});
export type AppliedChange = z.infer<typeof applied>;

const changeExports = z.object({
  current: z
    .string()
    .nullable()
    .describe(
      "The hash of the current design's bundle (its Terraform files). Null if the design was not edited after the last download.",
    ),
  earlier: z.array(
    z.object({ digest: z.string(), exportedBy: z.string(), exportedAt: timestamp, design: designField }),
  ),
});
export type ChangeExports = z.infer<typeof changeExports>;

const fileDiffs = z.array(
  z.object({ name: z.string(), lines: z.array(z.string()).describe("The lines of a unified diff.") }),
);

const changeDiff = z.object({
  previous: z
    .object({ id: z.string(), number: z.int() })
    .nullable()
    .describe(
      "The previous change. The diff compares its Terraform files with this change's files. Null for a cluster's first export.",
    ),
  files: fileDiffs,
  unconfirmed: z
    .array(z.object({ number: z.int(), by: z.string(), at: timestamp, files: fileDiffs }))
    .describe(
      "Diffs against Terraform files that may have been applied: approved files that someone downloaded after the last apply, but did not mark as applied.",
    ),
});
export type ChangeDiff = z.infer<typeof changeDiff>;

const step = (name: string, summary: string) =>
  operation({
    route: `POST /changes/{id}/${name}`,
    summary,
    access: "editor",
    body: versionBody,
    response: change,
  });

export const CHANGES = {
  list: operation({
    route: "GET /changes",
    summary: "List the team's changes, most recently updated first",
    access: "viewer",
    query: changesQuery,
    response: pageOf(changeSummary),
  }),
  ofCluster: operation({
    route: "GET /clusters/{id}/changes",
    summary: "List a cluster's changes, newest first",
    access: "viewer",
    query: changesQuery,
    response: pageOf(changeSummary),
  }),
  create: operation({
    route: "POST /clusters/{id}/changes",
    summary:
      "Create a draft change. By default, it starts from the cluster's last recorded design (the baseline)",
    access: "editor",
    body: createChangeBody,
    response: change,
    status: 201,
  }),
  get: operation({
    route: "GET /changes/{id}",
    summary: "Get a change",
    access: "viewer",
    response: change,
  }),
  update: operation({
    route: "PATCH /changes/{id}",
    summary: "Edit an open change. This makes it a draft again and resets its approvals",
    access: "editor",
    body: updateChangeBody,
    response: change,
  }),
  bundle: operation({
    route: "GET /changes/{id}/bundle",
    summary:
      "Download the change's bundle (a ZIP file of its Terraform). The bundle is marked as a draft until the change is approved",
    access: "viewer",
    query: bundleQuery,
    file: "application/zip",
  }),
  diff: operation({
    route: "GET /changes/{id}/diff",
    summary: "Get the diff between this change's Terraform files and the previous change's",
    access: "viewer",
    response: changeDiff,
  }),
  unconfirmed: operation({
    route: "GET /changes/{id}/unconfirmed",
    summary:
      "Get the states that the cluster may be in. If someone downloaded Terraform files and did not mark them as applied, Slipway cannot tell whether they were applied",
    access: "viewer",
    response: opaqueObject<Unconfirmed>(
      "`bundles` lists the downloads that are not marked as applied. `unfinished` is set after a partial apply.",
    ),
  }),
  exports: operation({
    route: "GET /changes/{id}/exports",
    summary:
      "List the downloaded versions of a change's Terraform files, to choose the one that was applied. Needed only if the design was edited after the last download",
    access: "viewer",
    response: changeExports,
  }),
  followUp: operation({
    route: "GET /changes/{id}/follow-up",
    summary:
      "Get a partly applied change's follow-up (the new change with its remaining edits), or the change that a follow-up continues",
    access: "viewer",
    response: followUp,
  }),
  design: operation({
    route: "GET /changes/{id}/design",
    summary: "Download a change's design",
    access: "viewer",
    file: "application/json",
  }),
  rebase: operation({
    route: "POST /changes/{id}/rebase",
    summary:
      "Rebase an out-of-date change on the cluster's last recorded state (the baseline), keeping the change's edits",
    access: "editor",
    body: rebaseChangeBody,
    response: change,
  }),
  submit: step("submit", "Submit a draft for review, and freeze its Terraform files, plan and findings"),
  close: step(
    "close",
    "Close a change without applying it. For the change of a bulk edit, this leaves its cluster out of the round",
  ),
  reopen: step(
    "reopen",
    "Reopen a closed change as a draft. For the change of a bulk edit, this puts its cluster back in the round",
  ),
  apply: operation({
    route: "POST /changes/{id}/apply",
    summary: "Mark a change as fully or partly applied",
    access: "editor",
    body: applyBody,
    response: applied,
  }),
};
