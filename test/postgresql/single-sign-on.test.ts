/** On PostgreSQL, where a test can move the stored times back and two servers can race. */
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { account, client, freshDatabase, PASSWORD, refusal } from "../support/api";
import { oidcProvider } from "../support/oidc";
import { query } from "../support/postgres";
import { launch, startServer } from "../support/server";

let provider, database, server;
const visitor = (url = server.url) => client(() => url);
const owner = client(() => server.url);
const codeOf = ({ link }) => new URL(link).searchParams.get("code");

beforeAll(async () => {
  [provider, database] = [await oidcProvider(), await freshDatabase()];
  server = await startServer({ ...database, ...provider.env });
  await owner.setUp();
});
afterAll(() => server.dispose().finally(provider.close));
beforeEach(() => {
  Object.assign(provider.state, { scopes: ["openid", "offline_access"], failure: undefined });
});

async function signOn(person, email: string, sub = email) {
  const { url } = await person.post("/session/sso", { next: "/" });
  return (await person.raw(provider.consent(url, { sub, email }))).headers.get("location");
}

/** An admin who joined with a password, and then connected the provider in that same session. */
async function connected() {
  const person = await owner.invite("admin");
  await signOn(person, person.email);
  return { ...person, pipeline: await person.token() };
}

const letHoursPass = ({ email }, hours: number) =>
  query(
    database.DATABASE_URL,
    `UPDATE "Account" SET "updatedAt" = "updatedAt" - interval '${hours} hours' WHERE "accountId" = '${email}'`,
  );

const statuses = (...callers) =>
  Promise.all(callers.map(async (caller) => (await caller.raw("/clusters")).status));

it("ends the sessions, password, tokens and invitations of someone who is disabled at the provider", async () => {
  const [person, laptop] = [await connected(), visitor()];
  await signOn(laptop, person.email);
  const code = codeOf(await person.post("/invitations", { role: "admin" }));
  expect(await signOn(person, person.email, "second identity")).toContain("error=");
  const withPassword = () => visitor().send("POST", "/session", { email: person.email, password: PASSWORD });
  provider.state.disabled.add(person.email);
  expect((await withPassword()).body.error.message).toContain("connected to single sign-on");

  await letHoursPass(person, 24);
  expect(await statuses(person, laptop, person.pipeline, owner)).toEqual([401, 401, 401, 200]);
  expect((await withPassword()).status).toBe(401);
  expect((await visitor().send("POST", "/join", { code, account: account("Back") })).status).toBe(404);
  expect((await owner.get("/audit?q=no longer confirms")).items).toHaveLength(1);

  provider.state.disabled.clear();
  await signOn(visitor(), person.email);
  expect(await statuses(person, laptop, person.pipeline)).toEqual([401, 401, 200]);
});

it("rechecks in the background, and uses each refresh token once however many servers ask", async () => {
  const [stays, leaves] = [await connected(), await connected()];
  provider.state.disabled.add(leaves.email);
  await letHoursPass(leaves, 2);
  const second = await startServer({ ...database, ...provider.env });
  onTestFinished(second.dispose);
  await expect.poll(() => statuses(leaves, leaves.pipeline), { timeout: 60_000 }).toEqual([401, 401]);

  const elsewhere = client(() => second.url, { authorization: `Bearer ${stays.pipeline.secret}` });
  for (let day = 0; day < 3; day++) {
    await letHoursPass(stays, 25);
    expect(await statuses(stays, elsewhere, stays.pipeline, elsewhere)).toEqual([200, 200, 200, 200]);
  }
});

it.each([{ status: 503, error: "invalid_grant" }, { status: 401, error: "invalid_client" }, { status: 200 }])(
  "allows a day, and signs nobody out, while the provider answers %j",
  async (failure) => {
    const person = await connected();
    provider.state.failure = failure;
    await letHoursPass(person, 23);
    expect(await statuses(person, person.pipeline)).toEqual([200, 200]);
    await letHoursPass(person, 2);
    expect(await statuses(person, person.pipeline)).toEqual([503, 503]);
    expect((await person.get("/session")).user).toBeNull();
    provider.state.failure = undefined;
    expect(await statuses(person, person.pipeline)).toEqual([200, 200]);
  },
);

it("ends access a day after the last sign-in where there is no refresh token", async () => {
  provider.state.scopes = ["openid"];
  const person = await connected();
  await letHoursPass(person, 23);
  expect(await statuses(person, person.pipeline)).toEqual([200, 200]);
  await letHoursPass(person, 1);
  expect(await statuses(person, person.pipeline)).toEqual([401, 401]);
  await signOn(visitor(), person.email);
  expect(await statuses(person, person.pipeline)).toEqual([401, 200]);
});

it("accepts no password anywhere once passwords are off", async () => {
  const off = { ...provider.env, SLIPWAY_PASSWORDS: "off" };
  const [fresh, existing] = await Promise.all([
    startServer({ ...(await freshDatabase()), ...off }),
    startServer({ ...database, ...off }),
  ]);
  onTestFinished(() => Promise.all([fresh.dispose(), existing.dispose()]));
  const [first, own, forbidden] = [visitor(fresh.url), account("First"), refusal(403, "forbidden")];
  expect(await first.get("/session")).toMatchObject({ passwords: false });
  expect((await first.raw(`${fresh.url}/sign-in`)).body).not.toContain('type="password"');
  expect(await first.send("POST", "/setup", { account: own })).toMatchObject(forbidden);
  await signOn(first, own.email);
  await first.post("/setup", {});
  const code = codeOf(await first.post("/invitations", { role: "viewer" }));
  for (const [method, path, body] of [
    ["POST", "/join", { code, account: account("Guest") }],
    ["POST", "/session", { email: own.email, password: PASSWORD }],
    ["PUT", "/session/password", { currentPassword: PASSWORD, newPassword: PASSWORD }],
  ])
    expect(await first.send(method, path, body)).toMatchObject(forbidden);

  const earlier = [{ cookie: owner.cookie() }, { authorization: `Bearer ${(await owner.token()).secret}` }];
  expect(await statuses(...earlier.map((headers) => client(() => existing.url, headers)))).toEqual([
    401, 401,
  ]);
  expect(await launch(["--port", "0"], { ...database, SLIPWAY_PASSWORDS: "off" }).ended).toEqual({
    code: 1,
    output: expect.stringContaining("needs single sign-on"),
  });
});
