/** Sends invalid requests to every route, and valid ones so that changes advance through their life cycle. */
import { TEAM_HEADER } from "../../../lib/api/current-team";
import { isObject } from "../../../lib/design/json-value";
import { withCleanup } from "../../../lib/server/launch/cleanup";
import { client, type Client } from "../../../test/support/client";
import { createDatabase, startPostgres } from "../../../test/support/postgres";
import type { Run } from "../run";
import { damage, edgeCaseText, edgeCaseValue, mutate } from "./mutate";
import { sampleOf, type OpenApiRoute } from "./openapi";
import {
  hintsFor,
  KnownIds,
  nounOf,
  snapshotFor,
  startPopulatedServer,
  type PopulatedServer,
} from "./populated-server";

const ROUNDS = 120;
/** The first needs a server with no owner, and the second needs a single sign-on provider. */
const NEVER_ACCEPTED = ["POST /setup", "POST /session/sso"];

const encoded = (text: string) => encodeURIComponent(text.toWellFormed());

class RouteFuzzer {
  readonly accepted = new Set<string>();
  readonly statuses: Record<number, number> = {};
  private readonly cursors = new Map<string, string>();

  constructor(
    private readonly run: Run,
    private readonly fixture: PopulatedServer,
    private readonly ids: KnownIds,
  ) {}

  /** A new member calls the routes that end a session, so that the other clients stay signed in. */
  private async clientFor({ name }: OpenApiRoute): Promise<Client> {
    const { owner, approver, token, server } = this.fixture;
    if (/^(DELETE|PUT) \/session/.test(name)) return owner.invite("viewer");
    if (/ \/(session|join|setup)/.test(name)) return client(() => server.url);
    if (name.endsWith("/verdict")) return approver;
    return this.run.random.percent(15)
      ? client(() => server.url, { authorization: `Bearer ${token}` })
      : owner;
  }

  private bodyOf(route: OpenApiRoute, valid: unknown, isInvalid: boolean): BodyInit | undefined {
    const { random } = this.run;
    if (!route.body) return undefined;
    const body = !isInvalid ? valid : random.percent(8) ? edgeCaseValue(random) : mutate(random, valid);
    if (route.path === "/webhooks") {
      if (isObject(body) && typeof body.url === "string") body.url = this.fixture.webhook + body.url;
    } else if (isInvalid && random.percent(5))
      return new Uint8Array(damage(random, Buffer.from(JSON.stringify(valid))));
    return JSON.stringify(body);
  }

  private queryOf(route: OpenApiRoute, valid: unknown, isInvalid: boolean): string {
    const { random } = this.run;
    const { cursor: _, ...given } = valid as Record<string, unknown>;
    const cursor = this.cursors.get(route.name);
    if (cursor && random.percent(20)) {
      const place: unknown = JSON.parse(Buffer.from(cursor, "base64url").toString());
      return `cursor=${Buffer.from(JSON.stringify(mutate(random, place)))
        .toString("base64url")
        .slice(0, 4000)}`;
    }
    return Object.entries(isInvalid ? (mutate(random, given) ?? {}) : given)
      .map((pair) =>
        pair.map((part) => encoded(typeof part === "string" ? part : JSON.stringify(part))).join("="),
      )
      .join("&")
      .slice(0, 4000);
  }

  async send(route: OpenApiRoute): Promise<void> {
    const { run, fixture, ids } = this;
    const { random } = run;
    const noun = nounOf(route);
    const id = noun ? ids.pick(noun) : "";
    const hints = await hintsFor(fixture, random, ids, route, id);
    const isInvalid = random.percent(65);
    const valid = route.path.endsWith("/snapshots")
      ? snapshotFor(fixture, random, id)
      : route.body && sampleOf(random, route.body, hints);
    const body = this.bodyOf(route, valid, isInvalid);
    const query = this.queryOf(route, sampleOf(random, route.query, hints), isInvalid && !route.body);
    // Between two letters, since a path of dots or nothing leads to another route.
    const place = random.percent(5) ? `a${encoded(edgeCaseText(random).slice(0, 300))}z` : id;
    const path = `/api/v1${route.path.replace("{id}", place)}?${query}`;
    const headers: Record<string, string> = { "x-forwarded-for": `2001:db8::${random.between(1, 9999)}` };
    if (random.percent(5)) {
      const text = encoded(edgeCaseText(random).slice(0, 300));
      const [name, prefix] = random.pick([
        [TEAM_HEADER, ""],
        ["authorization", "Bearer "],
        ["origin", ""],
        ["content-type", ""],
        ["cookie", "slipway-team="],
      ] as const)!;
      headers[name] = prefix + text;
    }

    const logged = fixture.server.output().length;
    const response = await (
      await this.clientFor(route)
    ).request(path, { method: route.method, headers, body });
    const text = await response.text().catch(() => {
      run.fault(`${route.name} was cut off.`, { path, headers, body: body?.toString() });
      return "";
    });
    const { status } = response;
    this.statuses[status] = (this.statuses[status] ?? 0) + 1;
    if (status >= 500 || (status >= 400 && !text.startsWith('{"error":{"code":'))) {
      const cause =
        /"error":"(.{0,300})/.exec(fixture.server.output().slice(logged))?.[1] ?? text.slice(0, 200);
      run.fault(`${route.name} answered ${status}: ${cause}`, { path, headers, body: body?.toString() });
    }
    if (!response.ok) return;
    this.accepted.add(route.name);
    if (route.method === "DELETE") ids.forget(id);
    else if (!/^GET \/(audit|.*events)|\/teams$/.test(route.name)) ids.learn(text);
    const cursor = /"nextCursor":"([\w-]+)"/.exec(text)?.[1];
    if (cursor) this.cursors.set(route.name, cursor);
  }
}

/** Returns the routes that accepted no request. */
export async function fuzzRoutes(run: Run, fixture: PopulatedServer, rounds: number): Promise<string[]> {
  const own = [
    await fixture.owner.list<{ id: string }>("/members"),
    await fixture.owner.list<{ id: string }>("/tokens"),
  ];
  const ids = new KnownIds(
    run.random,
    own.flat().map(({ id }) => id),
  );
  for (const path of ["/clusters", "/changes", "/rounds", "/templates"])
    ids.learn(JSON.stringify(await fixture.owner.list(path)));
  const fuzzer = new RouteFuzzer(run, fixture, ids);
  for (let round = 1; round <= rounds; round++) {
    for (const route of fixture.routes)
      // Records must be created more often than they are deleted.
      if (route.method !== "DELETE" || round === 1 || run.random.percent(30)) await fuzzer.send(route);
    if (round % 20 === 0 || round === rounds)
      run.log(`round ${round} of ${rounds}: ${JSON.stringify(fuzzer.statuses)}`);
  }
  // Background jobs read the same data, and their failures show only in the log.
  for (const [line] of fixture.server
    .output()
    .matchAll(/"message":"(?!A request failed).{0,400}|^\s+at .*/gm))
    run.fault(`The server logged ${line}`);
  return fixture.routes.map(({ name }) => name).filter((name) => !fuzzer.accepted.has(name));
}

export const fuzzServer = (run: Run) =>
  withCleanup(async (cleanup) => {
    const postgres = await startPostgres();
    cleanup.add(postgres.dispose);
    const idle: string[][] = [];
    for (const DATABASE_URL of [await createDatabase(postgres.url), ""])
      await withCleanup(async (own) => {
        run.log(DATABASE_URL ? "on PostgreSQL" : "on the embedded database");
        idle.push(
          await fuzzRoutes(run, await startPopulatedServer(own, { DATABASE_URL }), run.scaled(ROUNDS)),
        );
      });
    const untried = idle[0]!.filter((name) => idle[1]!.includes(name) && !NEVER_ACCEPTED.includes(name));
    run.log(`routes that accepted no request: ${untried.join(", ") || "none"}`);
  });
