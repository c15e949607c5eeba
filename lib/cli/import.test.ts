import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { documentsIn, stateWith } from "../../test/fixtures/import";
import { describeShape } from "../../test/fixtures/import/eks/templates";
import { withKarpenter } from "../../test/fixtures/karpenter-plans";
import { main } from "./main";

const fixture = (name) => `test/fixtures/import/${name}`;
const scratch = await mkdtemp(path.join(tmpdir(), "slipway-import-"));
afterAll(() => rm(scratch, { recursive: true }));

async function saved(name, json) {
  await writeFile(path.join(scratch, name), JSON.stringify(json));
  return path.join(scratch, name);
}

async function slipwayImport(...argv) {
  const result = { out: "", error: "" };
  const code = await main(["import", ...argv], {
    out: (text) => (result.out += text),
    error: (text) => (result.error += text),
  });
  return { ...result, code };
}

test("names each file that it ignores, and no other", async () => {
  const other = await saved("other.json", { hello: "world" });
  const { code, error } = await slipwayImport(fixture("aks/state.json"), other, fixture("aks/subnets.json"));
  expect([code, error.match(/\w+\.json(?= was ignored)/g)]).toEqual([0, ["other.json", "subnets.json"]]);
  const none = await saved("maintenance.json", []);
  expect((await slipwayImport(fixture("aks/cluster.json"), none)).error).not.toContain("ignored");
});

test("names each variable, and stores a value only when it is told to", async () => {
  const [file, name] = [fixture("gke/describe.json"), "system_node_config_metadata_ssh_keys"];
  const { out, error } = await slipwayImport(file);
  expect(error).toContain(`--keep ${name}`);
  expect(out + error).not.toContain("PLANTED");
  expect((await slipwayImport(file, "--keep", name)).out).toContain("PLANTED-ssh");
  expect(await slipwayImport(file, "--keep", "typo")).toMatchObject({
    code: 2,
    error: expect.stringContaining(name),
  });
});

test("prints no design while a marked value that it needs is not kept", async () => {
  const [state] = documentsIn("gke/state.json");
  const file = await saved("state.json", stateWith(state, "google_container_cluster", {}, ["project"]));
  expect(await slipwayImport(file)).toMatchObject({
    code: 2,
    out: "",
    error: expect.stringContaining("--keep project"),
  });
  expect((await slipwayImport(file, "--keep", "project")).code).toBe(0);
});

test("prints user data only for --preview, and then writes no design", async () => {
  const [cluster] = documentsIn("eks/described.txt");
  const file = await saved("eks.json", [cluster, ...describeShape("volumes"), ...describeShape("ubuntu")]);
  const plain = await slipwayImport(file);
  expect(plain.error).toContain("--keep volumes_user_data. To read it first, add --preview.");
  expect(plain.out + plain.error).not.toContain("PLANTED");
  const { out } = await slipwayImport(file, "--preview");
  expect(out).toContain(
    "User data of ubuntu (variable ubuntu_user_data):\n  | #!/bin/bash\n  | /etc/eks/bootstrap.sh",
  );
  expect(out).toContain("/etc/PLANTED-token");
  expect(out).not.toContain("formatVersion");
});

test("says that Karpenter's YAML went into the design that it was given", async () => {
  const nodeClassRef = { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "batch" };
  const pool = {
    apiVersion: "karpenter.sh/v1",
    kind: "NodePool",
    metadata: { name: "batch" },
    spec: { template: { spec: { nodeClassRef, requirements: [] } } },
  };
  const { error } = await slipwayImport(
    await saved("design.json", withKarpenter()),
    await saved("pool.yaml", pool),
  );
  expect(error).toContain("Imported the YAML into the design of production:");
});
