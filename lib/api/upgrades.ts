import * as z from "zod";
import { word } from "../design/scalars";
import { targetVersion, upgradeRequest } from "../workflows/upgrade/request";
import { change, changeSummary } from "./changes";
import { cluster } from "./clusters";
import { operation, timestamp } from "./operation";
import { approval, verdictFields } from "./reviews";

export const upgradeStatus = z.enum(["active", "paused", "done", "abandoned"]);

export const rolloutKind = z.enum(["upgrade", "edit"]);
export type RolloutKind = z.infer<typeof rolloutKind>;

export const stepSummary = changeSummary.extend({ step: change.shape.step, approval });

const upgrade = z.object({
  id: z.string(),
  kind: z.literal("upgrade"),
  teamId: z.string(),
  clusterId: z.string(),
  clusterName: z.string(),
  cloud: z.string(),
  status: upgradeStatus,
  from: z.string(),
  request: upgradeRequest,
  obstacle: z
    .string()
    .nullable()
    .describe("Why the upgrade's next step cannot be applied. Missing approvals are not reported here."),
  round: z.object({ id: z.string(), name: z.string(), wave: z.string() }).nullable(),
  steps: z
    .array(stepSummary)
    .describe(
      "The upgrade's steps. Each step is a change that is reviewed and applied separately. The list includes any steps that were closed because the upgrade was abandoned.",
    ),
  followUpId: z
    .string()
    .nullable()
    .describe(
      "For an abandoned upgrade, the id of the open change that turns the auto-upgrade channel on again.",
    ),
  createdAt: timestamp,
});
export type Upgrade = z.infer<typeof upgrade>;

const clusterEdit = upgrade
  .omit({ request: true, followUpId: true })
  .extend({ kind: z.literal("edit") })
  .describe(
    "One cluster's part of a bulk edit. Its only step is its change, followed by any follow-up to a partial apply.",
  );

/** What one cluster does, by itself or in a round. */
const rollout = z.discriminatedUnion("kind", [upgrade, clusterEdit]);
export type Rollout = z.infer<typeof rollout>;

const submitted = z.object({
  stopped: z
    .object({ changeId: z.string(), reason: z.string() })
    .nullable()
    .describe("The first step that has errors. It and the steps after it are still drafts."),
});
export type Stopped = z.infer<typeof submitted>["stopped"];
export type SubmittedUpgrade = Upgrade & { stopped: Stopped };

const upgradeVerdict = z.strictObject({
  submissionIds: z
    .array(word())
    .min(1)
    .max(100)
    .describe(
      "The `submissionId` of each upgrade step that this review covers. It identifies the version of the step that the reviewer read.",
    ),
  ...verdictFields,
});
export type UpgradeVerdict = z.infer<typeof upgradeVerdict>;

const upgradeAction = (name: string, summary: string) =>
  operation({ route: `POST /upgrades/{id}/${name}`, summary, access: "editor", response: rollout });

export const UPGRADES = {
  create: operation({
    route: "POST /clusters/{id}/upgrades",
    summary: "Plan a cluster's Kubernetes upgrade as a series of steps, and open a change for each step",
    access: "editor",
    body: upgradeRequest,
    response: upgrade,
    status: 201,
  }),
  running: operation({
    route: "PUT /clusters/{id}/running",
    summary: "Record the control plane version after the cloud has upgraded it automatically",
    access: "editor",
    body: z.strictObject({ version: targetVersion }),
    response: cluster,
  }),
  get: operation({
    route: "GET /upgrades/{id}",
    summary: "Read an upgrade, or one cluster's part of a bulk edit",
    access: "viewer",
    response: rollout,
  }),
  replan: operation({
    route: "PUT /upgrades/{id}",
    summary: "Replan the remaining steps with a different target version or node pool settings",
    access: "editor",
    body: upgradeRequest,
    response: upgrade,
  }),
  submit: operation({
    route: "POST /upgrades/{id}/submit",
    summary: "Submit an upgrade's draft steps for review, up to the first step that has errors",
    access: "editor",
    response: z.discriminatedUnion("kind", [
      upgrade.extend(submitted.shape),
      clusterEdit.extend(submitted.shape),
    ]),
  }),
  pause: upgradeAction(
    "pause",
    "Pause an upgrade or a cluster's part of a bulk edit, so that its steps cannot be applied",
  ),
  resume: upgradeAction("resume", "Resume a paused upgrade or part of a bulk edit"),
  abandon: upgradeAction(
    "abandon",
    "Abandon an upgrade, or leave a cluster out of a bulk edit, and close the remaining steps. If the upgrade turned off the cluster's auto-upgrade channel, this opens a change that turns the channel on again",
  ),
  verdict: operation({
    route: "POST /upgrades/{id}/verdict",
    summary: "Approve several steps of an upgrade at once, or request changes to them",
    access: "approver",
    sessionOnly: true,
    body: upgradeVerdict,
    response: rollout,
  }),
  bundle: operation({
    route: "GET /upgrades/{id}/bundle",
    summary:
      "Download the Terraform for an upgrade's remaining steps, as one numbered folder per step, with a runbook",
    access: "viewer",
    file: "application/zip",
  }),
};
