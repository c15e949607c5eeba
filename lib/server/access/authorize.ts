/** The one permission check, for every route and every page. */
import { TEAM_HEADER } from "../../api/current-team";
import { ApiError } from "../../api/errors";
import { atLeast, type Access } from "../../api/operation";
import { db, identifier, select, sql, type Sql } from "../db";
import { hashSecret, notFound, PREFIXES, type EntityType } from "../ids";
import { HEADERS } from "../shared";
import type { Caller } from "./caller";
import { hasAccess, readSignInMethods } from "./recheck";
import { identifyBySession, type Person } from "./sessions";

/** With an API token, `teams` holds only the token's team, and its role is capped at its creator's current role. */
export interface Identity extends Person {
  token?: string;
}

export const originOf = (headers: Headers) => headers.get(HEADERS.origin) ?? "";

async function identifyByToken(header: string): Promise<Identity> {
  const hash = hashSecret(header.replace(/^bearer /i, "").trim());
  const token = await db().token.findUnique({
    where: { hash },
    include: { member: { include: { user: true, team: true } } },
  });
  if (!token?.member)
    throw new ApiError("unauthenticated", "This token is not valid. It may have been revoked.");
  if (token.expiresAt <= new Date())
    throw new ApiError(
      "unauthenticated",
      `This token expired on ${token.expiresAt.toISOString().slice(0, 10)}.`,
    );
  const { user, team, role, id } = token.member;
  const methods = await readSignInMethods(user.id);
  if (!(await hasAccess(user.id, methods)))
    throw new ApiError(
      "unauthenticated",
      `This token is suspended until ${user.name} signs in again with single sign-on.`,
    );
  const teams = [
    { id: team.id, name: team.name, memberId: id, role: atLeast(role, token.role) ? token.role : role },
  ];
  return { user, teams, methods, token: token.name };
}

export async function identify(headers: Headers): Promise<Identity | undefined> {
  // A proxy in front may use the header for its own Basic authentication.
  const authorization = headers.get("authorization");
  if (authorization && /^bearer /i.test(authorization)) return identifyByToken(authorization);
  return headers.has("cookie") ? identifyBySession(originOf(headers), headers) : undefined;
}

/** Selects the `teamId` of a row of `table`, or of the row of `table` that a row of `child` refers to. */
const teamOf = (table: string, child?: string) => (id: string) => {
  const foreignKey = identifier(`${table.toLowerCase()}Id`);
  const key = child ? sql`(SELECT ${foreignKey} FROM ${identifier(child)} WHERE id = ${id})` : id;
  return sql`SELECT "teamId" FROM ${identifier(table)} WHERE id = ${key}`;
};

/** For each type of `{id}` in a route, the query that finds the team that owns it. */
const OWNER_QUERIES: Partial<Record<EntityType, (id: string) => Sql>> = {
  cluster: teamOf("Cluster"),
  change: teamOf("Change"),
  revision: teamOf("Cluster", "Revision"),
  snapshot: teamOf("Cluster", "Snapshot"),
  submission: teamOf("Change", "Submission"),
  comment: teamOf("Change", "Comment"),
  upgrade: teamOf("Cluster", "Upgrade"),
  round: teamOf("Round"),
  wave: teamOf("Round", "Wave"),
  template: teamOf("Template"),
  member: teamOf("Member"),
  invitation: teamOf("Member", "Invitation"),
  token: teamOf("Member", "Token"),
  webhook: teamOf("Webhook"),
};

interface AccessRequest {
  access: Access;
  sessionOnly?: boolean;
  /** The requested entity. Without one, the team is the one in the team header, or else the caller's first team. */
  entity?: { type: EntityType; id: string };
}

async function teamFor({ teams }: Identity, headers: Headers, { entity }: AccessRequest) {
  const chosen = headers.get(TEAM_HEADER);
  if (!entity) return (chosen ? teams.find(({ id }) => id === chosen) : teams[0]) ?? notFound("team");
  const { type, id } = entity;
  const asked = new RegExp(`^${PREFIXES[type]}_\\w+$`).test(id) && OWNER_QUERIES[type]?.(id);
  const [owner] = asked ? await select<{ teamId: string }>(asked) : [];
  // Another team's entity gets the same 404 as one that does not exist.
  return teams.find((team) => team.id === owner?.teamId) ?? notFound(type);
}

export async function authorize(
  headers: Headers,
  request: AccessRequest,
): Promise<{ identity?: Identity; caller?: Caller }> {
  const { access, sessionOnly } = request;
  if (access === "anyone") return {};
  const identity = await identify(headers);
  if (!identity)
    throw new ApiError(
      "unauthenticated",
      headers.has("sec-fetch-site")
        ? "You are signed out. Sign in again, here or in another tab."
        : "Sign in, or send an API token in the Authorization: Bearer header.",
    );
  const team = access === "signed-in" ? undefined : await teamFor(identity, headers, request);
  if (sessionOnly && identity.token !== undefined)
    throw new ApiError(
      "forbidden",
      "An API token cannot perform this action. Sign in to the dashboard instead.",
    );
  if (!team || access === "signed-in") return { identity };
  if (!atLeast(team.role, access))
    throw new ApiError(
      "forbidden",
      `This action requires the ${access} role, but your role is ${team.role}.`,
    );
  const { user, token } = identity;
  const name = token === undefined ? user.name : `${user.name} (token ${token})`;
  return {
    identity,
    caller: {
      userId: user.id,
      name,
      teamId: team.id,
      memberId: team.memberId,
      role: team.role,
      origin: originOf(headers),
    },
  };
}
