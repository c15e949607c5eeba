import * as z from "zod";
import { oneOf, word } from "../design/scalars";
import { operation, timestamp } from "./operation";
import { pageOf, pageQuery } from "./paging";
import { isTimeZone } from "./time-zone";

export const AUDIT_ACTIONS = {
  "cluster.created": "Cluster created",
  "cluster.imported": "Cluster imported",
  "cluster.recorded": "Cluster record updated",
  "cluster.removed": "Cluster removed",
  "cluster.tagged": "Tags changed",
  "cluster.drifted": "Drift found",
  "snapshot.pushed": "Snapshot pushed",
  "snapshot.deleted": "Snapshot deleted",
  "policy.tightened": "Required approvals raised",
  "policy.loosened": "Required approvals lowered",
  "change.opened": "Change opened",
  "change.edited": "Change edited",
  "change.rebased": "Out-of-date change updated",
  "change.replanned": "Identical plan resubmitted",
  "change.submitted": "Change submitted",
  "change.approved": "Change approved",
  "change.unapproved": "More approvals needed",
  "change.objected": "Changes requested",
  "change.worsened": "Newer snapshot is worse",
  "change.recovered": "Newer snapshot is no longer worse",
  "change.voided": "Review canceled",
  "change.emergency": "Emergency export or override",
  "change.exported": "Terraform bundle downloaded",
  "change.verified": "Terraform plan verified",
  "change.applied": "Change applied",
  "change.closed": "Change closed",
  "change.reopened": "Change reopened",
  "upgrade.changed": "Upgrade",
  "round.changed": "Upgrade round or bulk edit",
  "template.changed": "Templates",
  "team.changed": "Team settings",
  "member.changed": "Members",
  "token.changed": "API tokens",
  "webhook.changed": "Webhooks",
} as const;
export type AuditAction = keyof typeof AUDIT_ACTIONS;

const event = z.object({
  id: z.string(),
  at: timestamp,
  actor: z.string(),
  action: z.string(),
  summary: z.string(),
  clusterId: z.string().nullable(),
  cluster: z.string().nullable(),
  changeId: z.string().nullable(),
});
export type AuditEvent = z.infer<typeof event>;

const NOT_A_DAY = "Must be a date such as 2027-01-31.";

/** PostgreSQL has no year 0. */
const day = z.iso
  .date(NOT_A_DAY)
  .refine((text) => !text.startsWith("0000"), NOT_A_DAY)
  .optional();

const filters = z.strictObject({
  action: oneOf(Object.keys(AUDIT_ACTIONS)).optional(),
  q: word(200).optional().describe("Text to find in the actor's name, the cluster's name or the summary."),
  clusterId: word().optional(),
  changeId: word().optional(),
  from: day.describe("The first day to include, in UTC unless timeZone is given."),
  to: day.describe("The last day to include, in UTC unless timeZone is given."),
  timeZone: word(100)
    .refine(isTimeZone, "Must be an IANA time zone such as Asia/Tokyo.")
    .optional()
    .describe(
      "The IANA time zone of from and to, and of the times in the CSV file. Times in JSON are always in UTC.",
    ),
});
export type AuditFilters = z.infer<typeof filters>;

export const AUDIT = {
  list: operation({
    route: "GET /audit",
    summary: "List the team's audit log, newest first",
    access: "viewer",
    query: pageQuery.extend(filters.shape),
    response: pageOf(event),
  }),
  ofChange: operation({
    route: "GET /changes/{id}/events",
    summary: "List a change's audit events, newest first",
    access: "viewer",
    query: pageQuery,
    response: pageOf(event),
  }),
  csv: operation({
    route: "GET /audit/csv",
    summary: "Download the audit log as a CSV file",
    access: "viewer",
    query: filters,
    file: "text/csv",
  }),
};
