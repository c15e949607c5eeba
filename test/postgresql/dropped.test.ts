import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import { client, freshDatabase, refusal, sample } from "../support/api";
import { query } from "../support/postgres";
import { startServer } from "../support/server";

async function serve() {
  const env = await freshDatabase();
  const server = await startServer(env);
  onTestFinished(server.dispose);
  const api = client(() => server.url);
  await api.setUp();

  /** Holds a lock, and drops each connection that waits for it until the request is answered. */
  async function interrupt(lock, request) {
    const holder = new pg.Client(env.DATABASE_URL);
    await holder.connect();
    await holder.query(`BEGIN; LOCK ${lock}`);
    let answered = false;
    const answer = request().finally(() => (answered = true));
    while (!answered)
      await query(
        env.DATABASE_URL,
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()",
      );
    await holder.end();
    return answer;
  }
  return { api, interrupt };
}

it.each(["Session", "Cluster"])("answers 503 when its connection drops while it reads %s", async (table) => {
  const { api, interrupt } = await serve();
  expect(await interrupt(`"${table}"`, () => api.raw("/clusters"))).toMatchObject(
    refusal(503, "unavailable"),
  );
  expect((await api.raw("/clusters")).status).toBe(200);
});

it("plans a round's upgrade again when its connection drops meanwhile", async () => {
  const { api, interrupt } = await serve();
  const { clusterId } = await api.live(sample());
  const waves = [{ name: "All", clusterIds: [clusterId] }];
  const round = await interrupt('"Change" IN SHARE MODE', () =>
    api.post("/rounds", { name: "Spring", target: "1.36", waves }),
  );
  const upgrade = async () => (await api.get(`/rounds/${round.id}`)).waves[0].upgrades[0];
  await expect.poll(upgrade, { timeout: 30_000 }).toMatchObject({ planned: true });
  expect(await upgrade()).toMatchObject({ obstacle: null, next: expect.any(String) });
});
