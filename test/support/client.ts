/** The client of /api/v1 for the API tests, the browser tests and the scripts. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import type { NewAccount } from "../../lib/api/accounts";
import type { Change } from "../../lib/api/changes";
import type { CreatedCluster } from "../../lib/api/clusters";
import type { ListPage } from "../../lib/api/paging";
import type { Approval } from "../../lib/api/reviews";

export const example = (name: string) => JSON.parse(readFileSync(`examples/${name}.json`, "utf8"));

/** A design with no error finding. `fields` replace its top-level fields. */
export const sample = (fields = {}) => ({ ...example("gke-research-before"), ...fields });

export const PASSWORD = "correct horse battery";
export const OWNER: NewAccount = { name: "Owner", email: "owner@example.com", password: PASSWORD };

/** An account with an email address that nobody else has. */
export const account = (name: string): NewAccount => ({
  name,
  email: `${name.toLowerCase().replace(/\W/g, "")}-${randomUUID().slice(0, 8)}@example.com`,
  password: PASSWORD,
});

/** A bundle's files, by their names inside its folder. */
export const unzipBundle = (zip: Uint8Array) =>
  Object.fromEntries(
    Object.entries(unzipSync(zip)).map(([name, file]) => [name.split("/")[1], strFromU8(file)]),
  );

/** The server answered, but not with a success. */
export class ResponseError extends Error {}

type Identified = { id: string };
type Versioned = Pick<Change, "id" | "version">;

export type Client = ReturnType<typeof client>;

/** The client keeps its cookies, as a browser does. `serverUrl` is a function because the server may start later. */
export function client(serverUrl: () => string, fixedHeaders: Record<string, string> = {}) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar.values()].join("; ");
  const headers = () => ({ ...fixedHeaders, ...(jar.size > 0 && { cookie: cookie() }) });

  /** `path` starts at the server's root. In the other functions it starts at /api/v1. */
  async function request(path: string, init?: RequestInit) {
    const response = await fetch(new URL(path, serverUrl()), {
      redirect: "manual",
      ...init,
      headers: { ...headers(), ...init?.headers },
    });
    for (const line of response.headers.getSetCookie()) jar.set(line.split("=")[0]!, line.split(";")[0]!);
    return response;
  }

  async function raw(path: string, init?: RequestInit) {
    const response = await request(path.startsWith("http") ? path : `/api/v1${path}`, init);
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = bytes.length > 0 && response.headers.get("content-type")?.includes("json");
    const body = isJson ? JSON.parse(bytes.toString()) : bytes.toString();
    return { status: response.status, headers: response.headers, bytes, body };
  }

  const send = (method: string, path: string, body?: unknown) =>
    raw(path, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

  /** Returns the body of a successful response, and throws for any other. */
  async function ok<T>(pending: ReturnType<typeof raw>, label = "The server"): Promise<T> {
    const { status, body } = await pending;
    if (status >= 300) throw new ResponseError(`${label} answered ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  const call = <T>(method: string, path: string, body?: unknown) =>
    ok<T>(send(method, path, body), `${method} ${path}`);
  const get = <T>(path: string) => call<T>("GET", path);
  const post = <T>(path: string, body?: unknown) => call<T>("POST", path, body);

  /** Returns the items on every page of a list. */
  async function list<T>(path: string, cursor = ""): Promise<T[]> {
    const { items, nextCursor } = await get<ListPage<T>>(`${path}?limit=200&cursor=${cursor}`);
    return nextCursor ? [...items, ...(await list<T>(path, nextCursor))] : items;
  }

  const act = ({ id, version }: Versioned, action: string, body = {}) =>
    send("POST", `/changes/${id}/${action}`, { version, ...body });
  const create = async (design = sample()) => (await post<CreatedCluster>("/clusters", { design })).change;

  async function apply(change: Versioned): Promise<Change> {
    const { remainderId: _, ...applied } = await ok<Change & { remainderId: unknown }>(act(change, "apply"));
    return applied;
  }

  /** Opens a draft on the cluster of another change. */
  const draft = ({ clusterId }: { clusterId: string }, body = {}) =>
    post<Change>(`/clusters/${clusterId}/changes`, body);

  async function invitationCode(role: string) {
    const { link } = await post<{ link: string }>("/invitations", { role });
    return new URL(link).searchParams.get("code");
  }

  return {
    ...{ request, raw, send, ok, call, get, post, list, headers, cookie },
    ...{ act, create, apply, draft, invitationCode },
    /** The cookies in the form that Playwright takes. */
    cookies: () =>
      [...jar].map(([name, pair]) => ({ name, value: pair.slice(name.length + 1), url: serverUrl() })),
    setUp: (owner = OWNER, code?: string) => post("/setup", { account: owner, code }).then(() => owner),
    signIn: ({ email, password }: NewAccount) => post("/session", { email, password }),
    /** Returns the client of a new member of this client's team. */
    async invite(role: string, name = role) {
      const [member, joining] = [client(serverUrl), account(name)];
      await member.post("/join", { code: await invitationCode(role), account: joining });
      const members = await list<Identified & { email: string }>("/members");
      const { id, email } = members.find(({ email }) => email === joining.email)!;
      return { ...member, memberId: id, email };
    },
    async token(role = "editor") {
      const { id, secret } = await post<Identified & { secret: string }>("/tokens", {
        name: "pipeline",
        role,
      });
      return { ...client(serverUrl, { authorization: `Bearer ${secret}` }), id, secret };
    },
    /** Removes every cluster and template, and every member but the first. */
    async resetTeam() {
      for (const { id } of await list<Identified>("/clusters")) await call("DELETE", `/clusters/${id}`);
      for (const { id } of await list<Identified>("/templates")) await call("DELETE", `/templates/${id}`);
      for (const { id } of (await list<Identified>("/members")).slice(1))
        await call("DELETE", `/members/${id}`);
    },
    save: ({ id, version }: Versioned, body: object) => send("PATCH", `/changes/${id}`, { version, ...body }),
    submit: (change: Versioned) => ok<Change>(act(change, "submit")),
    /** Approves a change, and confirms each of its destructive actions. */
    async approve({ id }: Identified) {
      const { submissionId, losses } = await get<Approval>(`/changes/${id}/approval`);
      const acknowledged = losses.map(({ name }) => name);
      return post<Change>(`/changes/${id}/verdict`, { submissionId, approves: true, acknowledged });
    },
    /** Creates a cluster and applies each design in turn. Returns the last applied change. */
    async live(first = sample(), ...later: object[]) {
      let change = await apply(await create(first));
      for (const design of later) change = await apply(await draft(change, { design }));
      return change;
    },
    storedDesign: async ({ id }: Identified) => (await get<Change>(`/changes/${id}`)).design,
    async bundle({ id }: Identified) {
      const download = raw(`/changes/${id}/bundle`);
      await ok(download);
      return unzipBundle((await download).bytes);
    },
  };
}

/** A server that others can reach prints a code, without which the owner's account cannot be created. */
export const setupCodeIn = (output: string) => /one-time code is (\S+)/.exec(output)?.[1];

/** Creates the owner's account on a new server, and returns the owner's client. */
export async function setUpOwner(url: string, serverOutput = "") {
  const owner = client(() => url);
  await owner.setUp(OWNER, setupCodeIn(serverOutput));
  return owner;
}
