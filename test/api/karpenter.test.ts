import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, it } from "vitest";
import { GENERAL, withKarpenter } from "../fixtures/karpenter-plans";
import { serveApi } from "../support/api";
import { slipway } from "../support/server";

const api = serveApi();
const scratch = mkdtempSync(path.join(tmpdir(), "slipway-karpenter-"));
afterAll(() => rmSync(scratch, { recursive: true }));

it("reviews, verifies and partly applies a change of the YAML alone", async () => {
  const first = await api.live(withKarpenter());
  const [approver, token] = [await api.invite("approver"), await api.token()];
  const run = (...args) => slipway(args, { SLIPWAY_URL: api.server().url, SLIPWAY_TOKEN: token.secret });
  const design = withKarpenter({ karpenterPools: [{ ...GENERAL, name: "spot" }] });
  const change = await api.submit(await api.draft(first, { design }));
  expect(change.headline.text).toMatch(/^Deletes NodePool\/general, which drains and removes its nodes\./);
  const { losses, digest } = await api.get(`/changes/${change.id}/approval`);
  expect(losses.map(({ name }) => name)).toContain("NodePool/general");
  // A destructive change needs two approvals.
  for (const reviewer of [approver, await api.invite("approver", "Second")]) await reviewer.approve(change);

  const [folder, planFile] = [path.join(scratch, "out"), path.join(scratch, "plan.json")];
  const { resource_changes } = await api.get(`/changes/${change.id}/plan`);
  writeFileSync(
    planFile,
    JSON.stringify({
      format_version: "1.2",
      terraform_version: "1.15.5",
      planned_values: {},
      resource_changes,
    }),
  );
  expect((await run("pull", change.id, "--out", folder)).output).toMatch(/^Wrote the approved bundle/);
  expect(await run("verify", planFile, folder)).toEqual({
    code: 0,
    output: expect.stringContaining("Verified"),
  });
  appendFileSync(path.join(folder, "node_pools.yaml"), "  weight: 5\n");
  expect((await run("verify", planFile, folder)).output).toContain(
    "node_pools.yaml differs from the approved file",
  );

  const outcomes = { "EC2NodeClass/spot": "done", "NodePool/spot": "done" };
  const body = await api.post(`/changes/${change.id}/apply`, { digest, outcomes });
  expect(body.headline.text).toMatch(/^The apply failed after 2 of 4 actions\. Adds NodePool\/spot/);
  expect(await api.get(`/changes/${body.remainderId}/plan?format=text`)).toContain(
    "YAML: 0 to add, 0 to change, 2 to destroy.",
  );
});
