import { readdirSync, readFileSync } from "node:fs";
import { beforeEach, expect, it } from "vitest";
import { client, serveApi, withPool } from "../support/api";
import { example, sample } from "../support/client";

const api = serveApi({ SLIPWAY_WEBHOOK_ALLOW: "127.0.0.1" });

/** The least role for each route, stated apart from the code. A star marks what no token may do. */
const TABLE = {
  anyone: `GET /session, POST /session, POST /session/sso, POST /setup, POST /join, POST /join/preview,
    GET /openapi.json, GET /design.schema.json, GET /health, GET /ready`,
  "signed-in": "PUT /session/password*, DELETE /session*",
  viewer: `GET /templates, GET /templates/{id}, GET /templates/{id}/versions, GET /templates/{id}/usage,
    GET /team, GET /members, GET /tokens, POST /tokens*, GET /audit, GET /audit/csv, GET /clusters,
    GET /clusters/{id}, GET /clusters/{id}/surroundings, GET /clusters/{id}/revisions, GET /clusters/{id}/changes,
    GET /tags, GET /baselines,
    GET /revisions/{id}, GET /revisions/{id}/design, GET /changes, GET /changes/{id}, GET /changes/{id}/plan,
    GET /changes/{id}/diff, GET /changes/{id}/exports, GET /changes/{id}/unconfirmed, GET /changes/{id}/follow-up,
    GET /changes/{id}/bundle, GET /changes/{id}/design, GET /changes/{id}/approval, GET /changes/{id}/comments,
    GET /changes/{id}/events, GET /submissions/{id}, POST /submissions/{id}/look*, GET /upgrades/{id},
    GET /upgrades/{id}/bundle, GET /rounds, GET /rounds/{id}, GET /work, GET /clusters/{id}/snapshots,
    GET /snapshots/{id}, GET /clusters/{id}/readiness, GET /clusters/{id}/drift, GET /changes/{id}/readiness,
    GET /rounds/{id}/review, GET /rounds/{id}/ready`,
  editor: `POST /templates, PATCH /templates/{id},
    POST /clusters, POST /examples, POST /clusters/{id}/changes, POST /clusters/{id}/drift,
    PUT /clusters/{id}/running, POST /clusters/{id}/upgrades, PATCH /changes/{id}, POST /changes/{id}/rebase,
    POST /changes/{id}/submit, POST /changes/{id}/close, POST /changes/{id}/reopen, POST /changes/{id}/apply,
    POST /changes/{id}/comments, PATCH /comments/{id}, PUT /submissions/{id}/real-plan, PUT /upgrades/{id},
    POST /upgrades/{id}/submit, POST /upgrades/{id}/pause, POST /upgrades/{id}/resume, POST /upgrades/{id}/abandon,
    POST /rounds, POST /rounds/preview, POST /rounds/{id}/cancel, POST /rounds/{id}/submit,
    PATCH /tags, POST /plans, POST /plans/verify, POST /plans/applied,
    POST /snapshots, POST /clusters/{id}/snapshots, DELETE /snapshots/{id}`,
  approver: `PUT /clusters/{id}/policy*, POST /changes/{id}/verdict*, POST /upgrades/{id}/verdict*,
    POST /rounds/{id}/verdict*`,
  admin: `DELETE /templates/{id},
    PATCH /team, POST /teams*, PATCH /members/{id}*, DELETE /members/{id}*, GET /invitations, POST /invitations*,
    DELETE /invitations/{id}*, DELETE /tokens/{id}*, GET /webhooks, POST /webhooks*, DELETE /webhooks/{id}*,
    POST /changes/{id}/emergency*, POST /waves/{id}/open*, POST /webhooks/{id}/test*, DELETE /clusters/{id}`,
};
const ROLES = ["viewer", "editor", "approver", "admin"];
const ROUTES = Object.entries(TABLE).flatMap(([least, list]) =>
  list.split(/,\s+/).map((text) => ({ least, route: text.replace("*", ""), people: text.endsWith("*") })),
);

const filesNamed = (name) =>
  readdirSync("app", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(name));

it("has every route in its table and in the OpenAPI document", async () => {
  const handlers = filesNamed("route.ts")
    .filter((file) => file.startsWith("api/v1/"))
    .flatMap((file) => {
      const path = file.slice("api/v1".length, -"/route.ts".length).replace("[id]", "{id}");
      return [
        ...readFileSync(`app/${file}`, "utf8").matchAll(/\b(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b/g),
      ].map(([method]) => `${method} ${path}`);
    });
  const { paths } = await api.get("/openapi.json");
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const listed = ROUTES.map(({ route }) => route).sort();
  expect(handlers.sort()).toEqual(listed);
  expect(documented.sort()).toEqual(listed);
  expect(
    filesNamed("route.ts")
      .filter((file) => !file.startsWith("api/v1/"))
      .sort(),
  ).toEqual(["api/[...unknown]/route.ts", "api/auth/callback/oidc/route.ts"]);
});

const saveTemplate = () =>
  api.post("/templates", { cloud: "gke", kind: "cluster", name: "t", values: sample() });

/** One of everything, in the owner's team. */
async function things() {
  const { id, name, version } = await saveTemplate();
  const first = await api.live({ ...sample(), template: { id, name, version } });
  const pushed = await api.post(`/clusters/${first.clusterId}/snapshots`, {
    ...example("snapshots/gke-research"),
    collectedAt: undefined,
  });
  const change = await api.submit(await api.draft(first, { design: withPool(sample(), "more") }));
  const round = await api.post("/rounds", {
    name: "r",
    target: "1.36",
    waves: [{ name: "w", clusterIds: [first.clusterId] }],
  });
  return {
    clusters: first.clusterId,
    templates: id,
    changes: change.id,
    snapshots: pushed.snapshot.id,
    revisions: change.baseline.revisionId,
    submissions: change.submissionId,
    comments: (await api.post(`/changes/${change.id}/comments`, { body: "a" })).id,
    rounds: round.id,
    waves: round.waves[0].id,
    upgrades: round.waves[0].upgrades[0].id,
    invitations: (await api.post("/invitations", { role: "viewer" })).id,
    tokens: (await api.token()).id,
    webhooks: (await api.post("/webhooks", { url: `${api.server().url}/api/v1/health` })).id,
    members: (await api.invite("viewer", "Spare")).memberId,
  };
}

let outsider;
beforeEach(async () => {
  const { id } = await api.post("/teams", { name: "Others" });
  const there = client(() => api.server().url, { "Slipway-Team": id, cookie: api.cookie() });
  outsider = await there.invite("admin", "Outsider");
});

it("answers every route as the table says, for every kind of caller", async () => {
  const ids = await things();
  const { id: teamId } = await api.get("/team");
  const revoked = await api.token("admin");
  await api.ok(api.send("DELETE", `/tokens/${revoked.id}`));
  const callers = [
    { name: "nobody", who: client(() => api.server().url) },
    { name: "revoked token", who: revoked },
    { name: "outsider", who: outsider, role: "admin" },
  ];
  for (const role of ROLES)
    callers.push(
      { name: `${role} token`, who: await api.token(role), role, token: true },
      { name: role, who: await api.invite(role), role },
    );

  const wrong = [];
  // Routes that end a session or delete a record are called last. The admin's calls succeed, so they are the very last.
  const rank = (route) =>
    route === "DELETE /session"
      ? 3
      : route === "DELETE /clusters/{id}"
        ? 2
        : Number(route.startsWith("DELETE"));
  for (const { least, route, people } of ROUTES.toSorted((a, b) => rank(a.route) - rank(b.route)))
    for (const { name, who, role, token } of callers) {
      const [method, path] = route.split(" ");
      const ofTeam = ROLES.includes(least);
      let expected = "allowed";
      if (name === "revoked token" && route === "GET /session") expected = 401;
      else if (least === "anyone") expected = "allowed";
      else if (!role) expected = 401;
      else if (name === "outsider" && ofTeam) expected = 404;
      else if ((people && token) || ROLES.indexOf(role) < ROLES.indexOf(least)) expected = 403;
      // The admin's token has removed it by then.
      else if (/^DELETE .(cluster|template)s/.test(route) && name === "admin") expected = 404;
      const headers = { "Slipway-Team": teamId };
      const { status } = await who.raw(path.replace("{id}", ids[path.split("/")[1]]), {
        method,
        headers,
        body: method === "GET" ? undefined : "[]",
      });
      const found = [401, 403, 404].includes(status) || status >= 500 ? status : "allowed";
      if (found !== expected) wrong.push(`${route} as ${name}: ${status}, and not ${expected}`);
    }
  expect(wrong).toEqual([]);
});

it("redirects a signed-out visitor from every page, and hides the team's records from an outsider", async () => {
  const { id, clusterId } = await api.live();
  const round = await api.post("/rounds", {
    name: "r",
    target: "1.36",
    waves: [{ name: "w", clusterIds: [clusterId] }],
  });
  const ids = {
    changes: id,
    clusters: clusterId,
    rounds: round.id,
    upgrades: round.waves[0].upgrades[0].id,
    templates: (await saveTemplate()).id,
  };
  for (const file of filesNamed("page.tsx")) {
    const path = `/${file.replace(/\/?page\.tsx$/, "")}`;
    const url = api.server().url + path.replace("[id]", ids[path.split("/")[1]]);
    const statuses = await Promise.all(
      [client(() => url), outsider, api].map(async (who) => (await who.raw(url)).status),
    );
    expect(statuses, path).toEqual([
      ["/sign-in", "/join"].includes(path) ? 200 : 307,
      path.includes("[id]") ? 404 : 200,
      200,
    ]);
  }
});

it("sets a content security policy that allows no inline script but its own", async () => {
  const { headers, body } = await api.raw(api.server().url);
  const [, nonce] = /script-src 'self' 'nonce-([^']+)';/.exec(headers.get("content-security-policy"));
  expect(
    body.match(/<script(?![^>]*\bsrc=)[^>]*>/g).filter((tag) => !tag.includes(`nonce="${nonce}"`)),
  ).toEqual([]);
});
