/** Input that is too large, too deep, too wide or too frequent must be refused quickly, under a cap on memory. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { LIMITS } from "../../../lib/design/limits";
import { maxValuesIn } from "../../../lib/design/parse-json";
import { withCleanup, type Cleanup } from "../../../lib/server/launch/cleanup";
import { client, OWNER } from "../../../test/support/client";
import { launch, startServer } from "../../../test/support/server";
import type { Run } from "../run";
import { CAPPED, HEAP_MB, KnownIds, nounOf, sampleDesigns, startPopulatedServer } from "./populated-server";

/** Loose enough for a busy machine. Work that grows with the square of such input takes minutes. */
const MAX_SECONDS = 10;
const MB = 1024 * 1024;

/** Just under as many values as a document of that many bytes may hold. */
const filled = (item: string, bytes: number = LIMITS.designBytes) =>
  Array(maxValuesIn(bytes) - 2000)
    .fill(item)
    .join();
const yamlKeys = (count: number) => Array.from({ length: count }, (_, i) => `k${i}: 1\n`).join("");
const manyKeys = Array.from({ length: 150_000 }, (_, i) => `"k${i}":1`).join();

function wideDesigns(design: object): Record<string, string> {
  const having = (fields: object, items: string) =>
    JSON.stringify({ ...design, ...fields }).replace('"…"', items);
  return {
    "too many pools": having({ pools: ["…"] }, filled("{}")),
    "bad taints": having({ pools: [{ name: "a", taints: ["…"] }] }, filled("{}")),
    "bad waivers": having({ waivers: ["…"] }, filled("1")),
    "bad labels": having({ pools: [{ name: "a", labels: "…" }] }, `{${manyKeys}}`),
  };
}

const BODIES = {
  "too large": `"${"a".repeat(LIMITS.realPlanBytes)}"`,
  "deep lists": "[".repeat(MB),
  "deep objects": '{"a":'.repeat(MB / 8),
  "too many values": `[${"{},".repeat(MB / 2)}{}]`,
  "unknown keys": `{${manyKeys}}`,
};
const LISTS = ["resources", "waves", "acknowledged", "submissionIds", "reservedRanges"];

/** Sends a body that has no Content-Length and never ends. Returns the response's status. */
function sendEndlessly(url: string, method: string, headers: Record<string, string>): Promise<number> {
  return new Promise((resolve, reject) => {
    const chunk = Buffer.alloc(MB / 16, " ");
    const sending = request(
      url,
      { method, headers, signal: AbortSignal.timeout(MAX_SECONDS * 1000) },
      ({ statusCode = 0 }) => {
        resolve(statusCode);
        sending.destroy();
      },
    ).on("error", reject);
    new Readable({
      read() {
        this.push(chunk);
      },
    }).pipe(sending);
  });
}

type Check = (what: string, wanted: number[], attempt: () => Promise<number | null>) => Promise<void>;

async function routes(run: Run, cleanup: Cleanup, check: Check): Promise<void> {
  const { owner, routes, server, designs, approved } = await startPopulatedServer(cleanup);
  const ids = new KnownIds(run.random);
  const read = async (place: string) => ids.learn(JSON.stringify(await owner.get(place)));
  for (const place of [
    "/clusters",
    "/rounds",
    "/templates",
    "/members",
    `/changes/${approved.id}`,
    `/changes/${approved.id}/comments`,
  ])
    await read(place);
  await read(`/rounds/${ids.pick("round")}`);
  for (const route of routes.filter(({ body }) => body)) {
    const { name, method, body: schema } = route;
    const noun = nounOf(route);
    const place = `/api/v1${route.path.replace("{id}", noun ? ids.pick(noun) : "")}`;
    const has = (key: string) => key in (schema?.properties ?? {});
    const bodies = [
      ...Object.entries(BODIES),
      ...LISTS.filter(has).map((key) => [
        `bad ${key}`,
        `{"${key}":[${filled("{}", key === "resources" ? LIMITS.realPlanBytes : undefined)}]}`,
      ]),
      ...(has("design")
        ? Object.entries(wideDesigns(designs[0]!)).map(([what, text]) => [what, `{"design":${text}}`])
        : []),
    ];
    for (const [what, body] of bodies)
      await check(`${name}, ${what}`, [400, 413], async () => {
        const response = await owner.request(place, { method, body });
        const { byteLength } = await response.arrayBuffer();
        if (byteLength > LIMITS.designBytes) throw new Error(`its refusal has ${byteLength} bytes`);
        return response.status;
      });
    await check(`${name}, endless`, [413], () => sendEndlessly(server.url + place, method, owner.headers()));
  }
  await check(
    "a long address",
    [431],
    async () => (await owner.request(`/api/v1/clusters?q=${"a".repeat(20_000)}`)).status,
  );

  const guess = JSON.stringify({ email: OWNER.email, password: "a wrong guess" });
  const attempt = async () =>
    (await owner.request("/api/v1/session", { method: "POST", body: guess })).status;
  await Promise.all(Array.from({ length: 50 }, attempt));
  await check("guessing a password", [429], attempt);
  await check(
    "an ordinary request after all that",
    [200],
    async () => (await owner.request("/api/v1/clusters")).status,
  );
}

async function flood(cleanup: Cleanup, check: Check): Promise<void> {
  const server = await startServer({ ...CAPPED, SLIPWAY_RATE_LIMIT: "100" });
  cleanup.add(server.dispose);
  const status = async (place: string) => (await client(() => server.url).request(`/api/v1${place}`)).status;
  await status("/session");
  await check("500 requests at once", [429], async () =>
    Math.max(...(await Promise.all(Array.from({ length: 500 }, () => status("/session"))))),
  );
  await check("the health check meanwhile", [200], () => status("/health"));
}

async function files(cleanup: Cleanup, check: Check): Promise<void> {
  const scratch = await mkdtemp(path.join(tmpdir(), "slipway-soak-"));
  cleanup.add(() => rm(scratch, { recursive: true }));
  const file = path.join(scratch, "input");
  const laughs = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]\n`);
  const cases: [commands: string[], inputs: Record<string, string | Buffer>][] = [
    [["plan", "import"], { ...BODIES, "too large": " ".repeat(LIMITS.fileBytes + 1) }],
    [["plan"], wideDesigns((await sampleDesigns())[0]!)],
    [
      ["import"],
      {
        "deep YAML": `a: ${"[".repeat(MB)}`,
        "deep YAML lists": "- ".repeat(MB / 4),
        "YAML aliases": `a0: &a0 [1]\n${laughs.join("")}`,
        "many YAML keys": yamlKeys(LIMITS.yamlTokens / 3 - 1),
        "too many YAML keys": yamlKeys(150_000),
        "many YAML faults": `a: [${",".repeat(LIMITS.yamlTokens - 10)}]`,
        "many YAML documents": "a: 1\n" + "---\n".repeat(LIMITS.yamlTokens / 2 - 10),
        "many documents": "{}".repeat(LIMITS.documents),
        "too many documents": "{}".repeat(20 * MB),
        "many values": `{"a":[${filled("1", LIMITS.fileBytes)}]}`,
        "far too many values": `[${"{},".repeat(16 * MB)}{}]`,
        "blank lines": `a${"\n ".repeat(MB / 2)}`,
      },
    ],
    [
      ["restore"],
      { "a gigabyte of one line": Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MB, "a")))) },
    ],
  ];
  for (const [commands, inputs] of cases)
    for (const [what, content] of Object.entries(inputs)) {
      await writeFile(file, content);
      for (const command of commands)
        await check(`slipway ${command}, ${what}`, [command === "restore" ? 1 : 2], async () => {
          const data = command === "restore" ? ["--data-dir", path.join(scratch, "data")] : [];
          const running = launch([command, file, ...data], CAPPED);
          const deadline = setTimeout(() => running.stop("SIGKILL"), MAX_SECONDS * 2000);
          const { code, output } = await running.ended.finally(() => clearTimeout(deadline));
          if (/^\s+at /m.test(output)) throw new Error("it printed a stack trace");
          if (output.length > LIMITS.designBytes) throw new Error(`it printed ${output.length} characters`);
          return code;
        });
    }
}

export async function checkLimits(run: Run): Promise<void> {
  for (const part of [routes.bind(undefined, run), flood, files]) {
    const times: [number, string][] = [];
    await withCleanup((cleanup) =>
      part(cleanup, async (what, wanted, attempt) => {
        const began = performance.now();
        const outcome = await attempt().catch(String);
        const seconds = (performance.now() - began) / 1000;
        times.push([seconds, what]);
        if (!wanted.includes(outcome as number))
          run.fault(`${what}: ${outcome}, where ${wanted.join(" or ")} is wanted.`);
        else if (seconds > MAX_SECONDS) run.fault(`${what}: it took ${seconds.toFixed(1)} s.`);
      }),
    );
    const slowest = times
      .sort(([a], [b]) => b - a)
      .slice(0, 3)
      .map(([seconds, what]) => `${what} (${seconds.toFixed(1)} s)`);
    run.log(`${times.length} cases with a heap of ${HEAP_MB} MB. The slowest: ${slowest.join("; ")}`);
  }
}
