/** Decides whether a change may be applied. This is computed each time, and a change's `status` only mirrors it. */
import type { Policy } from "../../api/clusters";
import { atLeast, type Role } from "../../api/operation";
import type { Approval } from "../../api/reviews";
import { capitalize, listOf, plural } from "../../design/words";
import type { DestructiveAction } from "../../workflows/approval/destructive-actions";
import type { Actor } from "../access/caller";
import { columnsEqual, db, sql, type Sql, type Transaction } from "../db";
import type { Change as ChangeRow, Submission } from "../generated/client";
import { notFound } from "../ids";
import { aboutChange, audit } from "./audit";
import { isStale, changeLabel, LIST_COLUMNS, upgradeIdOf, worsenedOf, type ListedRow } from "./changes";
import { lockClusters } from "./locks";
import { aheadOfWave, rolloutObstacle } from "./waves";

export interface Teammate {
  userId: string;
  role: Role;
  name: string;
}

const selectTeammates = (teamId: string | Sql) => sql`
  SELECT m."userId", m.role, u.name
  FROM "Member" m JOIN "User" u ON u.id = m."userId" WHERE m."teamId" = ${teamId} ORDER BY m."createdAt"`;

export const loadTeammates = (client: Transaction, teamId: string): Promise<Teammate[]> =>
  client.$queryRaw(selectTeammates(teamId));

type SubmissionWithVerdicts = Pick<
  Submission,
  "id" | "digest" | "losses" | "emergencyBy" | "emergencyReason"
> &
  Pick<Approval, "verdicts">;

/** A change with everything that decides its approval, except for its team's members. */
export type ChangeWithVerdicts = ListedRow &
  Pick<ChangeRow, "authorIds" | "destructive" | "step" | "edited" | "effects"> &
  Policy & { submission: SubmissionWithVerdicts | null };

/** It is one statement, because every change page runs it and Prisma would send up to six. */
const selectWithVerdicts = (where: Sql) => sql`
  SELECT ${LIST_COLUMNS}, "authorIds", destructive, step, edited, effects, policy.*,
    (SELECT to_json(s) FROM (
      SELECT id, digest, losses, "emergencyBy", "emergencyReason", array(
        SELECT json_build_object('userId', u.id, 'name', u.name, 'approves', v.approves, 'at', v."createdAt")
        FROM "Verdict" v JOIN "User" u ON u.id = v."userId"
        WHERE v."submissionId" = own."submissionId" ORDER BY v."createdAt"
      ) AS verdicts FROM "Submission" WHERE id = own."submissionId"
    ) s) AS submission
  FROM "Change" own, LATERAL (SELECT approvals, "destructiveApprovals" FROM "Cluster" WHERE id = own."clusterId") policy
  WHERE ${where} ORDER BY "clusterId", number`;

export const loadWithVerdicts = (client: Transaction, where: Sql): Promise<ChangeWithVerdicts[]> =>
  client.$queryRaw(selectWithVerdicts(where));

const OBSTACLES = {
  draft:
    "This change is a draft. Submit it first. If it was already submitted, it became a draft again because someone edited it or applied another change.",
  closed: "This change is closed.",
  applied: "This change has already been applied.",
  stale:
    "The cluster's baseline (its last recorded state) changed after this change was planned. Update the change to the new baseline.",
};

/** For a plan of the team's own Terraform. */
export const PLAN_OBSTACLES = {
  ...OBSTACLES,
  draft:
    "This plan has errors, so it cannot be approved. Fix them in Terraform, or waive them when you submit the plan again (--waive RULE on the command line).",
  stale:
    "The cluster has changed since this plan was made. Run terraform plan again, and then submit or verify the new plan. Any approvals are kept if the new plan has the same changes.",
};

type ApprovalState = Approval & { approved: boolean; objected: boolean };

/** Considers only the reviewers' verdicts. `loadApproval` also checks whether an upgrade or a round has to wait. */
export function evaluateApproval(row: ChangeWithVerdicts, members: Teammate[]): ApprovalState {
  const { submission, authorIds, status } = row;
  const required = members.length < 2 ? 0 : row.destructive ? row.destructiveApprovals : row.approvals;
  // An objection stops counting when its reviewer is no longer an approver, since they cannot withdraw it.
  // An approval stops counting when its reviewer becomes an author.
  const verdicts = (submission?.verdicts ?? []).filter(({ approves, userId }) =>
    approves
      ? !authorIds.includes(userId)
      : members.some((member) => member.userId === userId && atLeast(member.role, "approver")),
  );
  const given = verdicts.filter(({ approves }) => approves);
  const objectors = verdicts.filter(({ approves }) => !approves).map(({ name }) => name);
  const emergency = submission?.emergencyBy
    ? { by: submission.emergencyBy, reason: submission.emergencyReason ?? "" }
    : null;
  const approved =
    submission !== null && (emergency !== null || (objectors.length === 0 && given.length >= required));
  const lacking =
    objectors.length > 0
      ? `${listOf(objectors)} requested changes. This change is blocked until they approve it, or until a revised ${row.cluster.ownTerraform ? "plan" : "design"} is submitted.`
      : `This change needs ${plural(required, "approval")}, and has ${given.length || "none"}.`;
  const obstacles = row.cluster.ownTerraform ? PLAN_OBSTACLES : OBSTACLES;
  const obstacle =
    status !== "in_review" && status !== "approved"
      ? obstacles[status]
      : isStale(row)
        ? obstacles.stale
        : approved
          ? null
          : lacking;
  return {
    approved,
    objected: objectors.length > 0,
    holds: obstacle === null,
    obstacle,
    digest: submission?.digest ?? null,
    submissionId: submission?.id ?? null,
    required,
    verdicts: verdicts.map((verdict) => ({ ...verdict, at: new Date(verdict.at).toISOString() })),
    awaited: members
      .filter(
        ({ userId, role }) =>
          atLeast(role, "approver") &&
          !authorIds.includes(userId) &&
          !given.some((own) => own.userId === userId),
      )
      .map(({ name }) => name),
    authorIds,
    losses: JSON.parse(submission?.losses ?? "[]") as DestructiveAction[],
    emergency,
    worsened: worsenedOf(row),
  };
}

export const toApproval = ({
  approved: _approved,
  objected: _objected,
  ...approval
}: ApprovalState): Approval => approval;

export async function loadApproval(client: Transaction, id: string): Promise<ApprovalState> {
  const [row = notFound("change")] = await client.$queryRaw<(ChangeWithVerdicts & { members: Teammate[] })[]>`
    SELECT *, to_json(array(SELECT one FROM (${selectTeammates(sql`change."teamId"`)}) one)) AS members
    FROM (${selectWithVerdicts(sql`id = ${id}`)}) change`;
  const state = evaluateApproval(row, row.members);
  let { obstacle } = state;
  if (row.rolloutId) obstacle ??= await rolloutObstacle(client, row.rolloutId, row.number);
  if (!upgradeIdOf(row) && !state.emergency) obstacle ??= await aheadOfWave(client, row);
  return { ...state, obstacle, holds: obstacle === null };
}

/** It takes no lock: the digest and the verdicts are read together. */
export const getApproval = async (id: string): Promise<Approval> => toApproval(await loadApproval(db(), id));

/** A change of policy or of members, which can approve a change or hold it back without any verdict. */
interface Cause {
  actor: Actor;
  why: string;
}

/** Recomputes the status of submitted changes. If a cause is given, each change of status is audited. */
export async function updateApprovalStatus(
  tx: Transaction,
  within: { teamId: string; id?: string; clusterId?: string },
  cause?: Cause,
): Promise<void> {
  const submitted = sql`${columnsEqual(within)} AND own.status IN ('in_review', 'approved')`;
  const locked = await lockClusters(tx, sql`id IN (SELECT "clusterId" FROM "Change" own WHERE ${submitted})`);
  const members = await loadTeammates(tx, within.teamId);
  for (const row of await loadWithVerdicts(tx, sql`${submitted} AND "clusterId" = ANY(${locked})`)) {
    const { approved, objected, required, verdicts } = evaluateApproval(row, members);
    const status = approved ? "approved" : "in_review";
    const needsNoApproval = required === 0 && verdicts.length === 0;
    const data = { status, objected, needsNoApproval } as const;
    if (status !== row.status || objected !== row.objected || needsNoApproval !== row.needsNoApproval)
      await tx.change.update({ where: { id: row.id }, data, select: { id: true } });
    if (!cause || status === row.status) continue;
    const tally = `It has ${plural(verdicts.filter(({ approves }) => approves).length, "approval")} and needs ${required}.`;
    await audit(
      tx,
      cause.actor,
      approved ? "change.approved" : "change.unapproved",
      `${capitalize(changeLabel(row))} is ${approved ? "now" : "no longer"} approved, because ${cause.why}. ${tally}`,
      aboutChange(row),
    );
  }
}
