/** A client of /api/v1, for tests of the API and of the pages. */
import { strFromU8, unzipSync } from "fflate";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

export const example = (name: string) => JSON.parse(readFileSync(`examples/${name}.json`, "utf8"));

/** A design with no error, in which `fields` replace those at the top. */
export const sample = (fields = {}) => ({ ...example("gke-research-before"), ...fields });

export const PASSWORD = "correct horse battery";

export const account = (name: string) => ({
  name,
  email: `${name.toLowerCase().replace(/\W/g, "")}-${randomUUID().slice(0, 8)}@example.com`,
  password: PASSWORD,
});

/** It keeps its cookies, as a browser does. */
export function client(serverUrl: () => string, always: Record<string, string> = {}) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar.values()].join("; ");

  async function raw(path: string, init?: RequestInit) {
    const headers = { ...always, ...(jar.size > 0 && { cookie: cookie() }), ...init?.headers };
    const response = await fetch(new URL(path.startsWith("http") ? path : `/api/v1${path}`, serverUrl()), {
      redirect: "manual",
      ...init,
      headers,
    });
    for (const line of response.headers.getSetCookie()) jar.set(line.split("=")[0], line.split(";")[0]);
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = bytes.length > 0 && response.headers.get("content-type")?.includes("json");
    const body = isJson ? JSON.parse(bytes.toString()) : bytes.toString();
    return { status: response.status, headers: response.headers, bytes, body };
  }

  const send = (method: string, path: string, body?: unknown) =>
    raw(path, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

  /** The body of a response that has to be a success. */
  async function ok(pending: ReturnType<typeof raw>) {
    const { status, body } = await pending;
    if (status >= 300) throw new Error(`${status}: ${JSON.stringify(body?.error)}`);
    return body;
  }

  const act = ({ id, version }, action: string, body = {}) =>
    send("POST", `/changes/${id}/${action}`, { version, ...body });
  const save = ({ id, version }, body) => send("PATCH", `/changes/${id}`, { version, ...body });
  const get = (path: string) => ok(raw(path));
  const apply = async (change) => {
    const { remainderId: _, ...applied } = await ok(act(change, "apply"));
    return applied;
  };
  const create = async (design = sample()) => (await ok(send("POST", "/clusters", { design }))).change;

  const post = (path: string, body?: unknown) => ok(send("POST", path, body));

  /** Someone new, who has joined this client's team. */
  async function invite(role: string, name = role) {
    const [person, { link }, own] = [client(serverUrl), await post("/invitations", { role }), account(name)];
    await person.post("/join", { code: new URL(link).searchParams.get("code"), account: own });
    const { id } = (await get("/members?limit=200")).items.find(({ email }) => email === own.email);
    return { ...person, memberId: id, email: own.email };
  }

  return {
    ...{ raw, send, ok, get, post, act, save, apply, create, invite, cookie },
    setUp: (own = account("Owner"), code?: string) => post("/setup", { account: own, code }).then(() => own),
    /** As Playwright takes them. */
    cookies: () =>
      [...jar].map(([name, pair]) => ({ name, value: pair.slice(name.length + 1), url: serverUrl() })),
    async token(role = "editor") {
      const { id, secret } = await post("/tokens", { name: "pipeline", role });
      return { ...client(serverUrl, { authorization: `Bearer ${secret}` }), id, secret };
    },
    /** A change's files by name, as they download. */
    async bundle({ id }) {
      const { status, bytes, body } = await raw(`/changes/${id}/bundle`);
      if (status !== 200) throw new Error(`${status}: ${JSON.stringify(body?.error)}`);
      const entries = Object.entries(unzipSync(bytes));
      return Object.fromEntries(entries.map(([name, file]) => [name.split("/")[1], strFromU8(file)]));
    },
    submit: (change) => ok(act(change, "submit")),
    /** With every loss acknowledged. */
    async approve({ id }) {
      const { submissionId, losses } = await get(`/changes/${id}/approval`);
      return post(`/changes/${id}/verdict`, {
        submissionId,
        approves: true,
        acknowledged: losses.map(({ name }) => name),
      });
    },
    /** Makes a cluster with a baseline, and gives its applied first change. */
    live: async (design = sample()) => apply(await create(design)),
    /** Opens a draft on the cluster of another change. */
    draft: ({ clusterId }, body = {}) => ok(send("POST", `/clusters/${clusterId}/changes`, body)),
  };
}
