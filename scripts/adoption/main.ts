/**
 * `npm run conformance:adoption [CLOUD...] [ROUTE...]`: follows each adoption route's README with real Terraform
 * and the real providers, which read a mock of their cloud's API.
 */
import assert from "node:assert/strict";
import { cp, readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { main } from "../../lib/cli/main";
import { CLOUD_IDS } from "../../lib/clouds/registry";
import { mapValues } from "../../lib/design/collections";
import type { Design } from "../../lib/design/design";
import { applyEdits, parsePath } from "../../lib/design/path";
import type { JsonObject } from "../../lib/engine/import/importer";
import { minorOf } from "../../lib/kubernetes/versions";
import { SHAPES, templateId } from "../../test/fixtures/import/eks/templates";
import type { JsonPlan } from "../terraform/formats";
import { withSandbox, type Sandbox } from "../terraform/sandbox";
import type { Workspace } from "../terraform/workspace";
import { AZURE_SUBSCRIPTION, MOCK_CLOUDS, WITH_TEMPLATES, type MockCloud } from "./clouds";
import { planIn, takeOver } from "./operator";
import { sharedRoot, singleClusterRoot, templateRoot, type OldRoot } from "./roots";

async function slipway(expected: number, ...argv: string[]): Promise<string> {
  const printed = { out: "", error: "" };
  const code = await main(argv, {
    out: (text) => (printed.out += text),
    error: (text) => (printed.error += text),
  });
  assert.equal(code, expected, `slipway ${argv.join(" ")} exited with ${code}:\n${printed.error}`);
  return printed.out;
}

async function applied(sandbox: Sandbox, { files, imports }: OldRoot): Promise<Workspace> {
  const blocks = Object.entries(imports).map(([to, id]) => `import {\n  to = ${to}\n  id = "${id}"\n}\n`);
  const root = await sandbox.workspace({ ...files, "setup.tf": blocks.join("") });
  await root.shell("terraform init && terraform apply -auto-approve && rm setup.tf");
  return root;
}

/** The design's file. */
async function imported(sandbox: Sandbox, text: string, name: string, keep: string[] = []): Promise<string> {
  const folder = await sandbox.workspace({ "input.json": text });
  const design = await slipway(
    0,
    "import",
    path.join(folder.dir, "input.json"),
    "--cluster",
    name,
    ...keep.flatMap((own) => ["--keep", own]),
  );
  await folder.write({ "design.json": design });
  return path.join(folder.dir, "design.json");
}

const designIn = async (file: string) => JSON.parse(await readFile(file, "utf8")) as Design;

/** The ids of all that a root manages, sorted. */
async function idsIn(root: Workspace): Promise<string[]> {
  const { resources } = JSON.parse(await root.shell("terraform state pull")) as {
    resources: { instances: { attributes: { id: string } }[] }[];
  };
  return resources.flatMap(({ instances }) => instances.map(({ attributes }) => attributes.id)).sort();
}

/** Such as `delete aws_eks_node_group.jobs`. */
const actionsIn = ({ resource_changes = [] }: Pick<JsonPlan, "resource_changes">) =>
  resource_changes
    .map(({ address, change }) => `${change.actions.join()} ${address}`)
    .filter((action) => !action.startsWith("no-op"));

async function expectActions(root: Workspace, expected: string[]) {
  const planned = await planIn(root);
  const actions = actionsIn(planned.plan);
  if (actions.join() !== expected.join())
    assert.fail(
      `Expected [${expected.join(", ")}]:\n${await root.shell("terraform show -no-color change.tfplan")}`,
    );
  return planned;
}

async function predictedUpdates({ dir }: Workspace): Promise<string[]> {
  const found = (await readFile(path.join(dir, "plan.txt"), "utf8")).matchAll(/# (\S+) will be updated/g);
  return [...found].map(([, address]) => `update ${address}`);
}

/** Adopts the cluster with no change, and gives the root that then manages it. */
async function adopt(
  sandbox: Sandbox,
  design: string,
  flags: string[],
  oldRoot?: Workspace,
  variables?: object,
): Promise<Workspace> {
  const bundle = await sandbox.workspace({});
  await slipway(0, "export", design, "--out", bundle.dir, ...flags);
  if (variables) await bundle.write({ "imported.auto.tfvars.json": JSON.stringify(variables) });
  const root = await takeOver(bundle, oldRoot);
  await (await expectActions(root, [])).apply();
  await slipway(0, "applied", root.dir);
  return root;
}

/** Copies the next bundle over the root, as unzipping does. */
async function exportNext(
  sandbox: Sandbox,
  root: Workspace,
  edit: (design: Design) => Design,
): Promise<void> {
  const design = await designIn(path.join(root.dir, "slipway.json"));
  const next = await sandbox.workspace({ "next.json": JSON.stringify(edit(design)) });
  const out = path.join(next.dir, "bundle");
  await slipway(0, "export", root.dir, path.join(next.dir, "next.json"), "--out", out);
  await cp(out, root.dir, { recursive: true });
}

/** Only the pool that the next bundle removes may be destroyed. */
async function removePool(sandbox: Sandbox, cloud: MockCloud, root: Workspace): Promise<void> {
  await exportNext(sandbox, root, (design) => ({
    ...design,
    pools: design.pools.filter(({ name }) => name !== cloud.pools[1]),
  }));
  await expectActions(root, [`delete ${cloud.types.pool}.${cloud.pools[1]}`]);
}

/** An edit of an adopted template must update it and its group in place, exactly as predicted. */
async function editTemplates(sandbox: Sandbox, root: Workspace): Promise<void> {
  const edits = {
    "module.tags.stage": "live",
    "ubuntu.machineType": "m6i.4xlarge",
    "volumes.diskSizeGb": 100,
  };
  await exportNext(sandbox, root, (design) =>
    applyEdits(
      design,
      Object.entries(edits).map(([key, value]) => ({ path: parsePath(`pools.${key}`), value })),
    ),
  );
  const predicted = await predictedUpdates(root);
  assert.equal(predicted.length, 2 * Object.keys(edits).length);
  await expectActions(root, predicted);
}

const ROUTES: Record<string, (sandbox: Sandbox, cloud: MockCloud) => Promise<void>> = {
  async import(sandbox, cloud) {
    const described = cloud.describe("outside").map((document: JsonObject) => JSON.stringify(document));
    const design = await imported(sandbox, described.join("\n"), "outside");
    await removePool(sandbox, cloud, await adopt(sandbox, design, []));
  },

  async "same-state"(sandbox, cloud) {
    const root = await applied(sandbox, singleClusterRoot(cloud));
    const before = await idsIn(root);
    await adopt(
      sandbox,
      await imported(sandbox, await root.shell("terraform show -json"), "alone"),
      [],
      root,
    );
    assert.deepEqual(await idsIn(root), before);
    await removePool(sandbox, cloud, root);
  },

  /** The three clusters leave one after the other, the last by the first step of an upgrade. */
  async "new-root"(sandbox, cloud) {
    const root = await applied(sandbox, sharedRoot(cloud));
    for (const name of ["nested", "blue"]) {
      const before = await idsIn(root);
      const design = await imported(sandbox, await root.shell("terraform state pull"), name);
      await slipway(1, "export", design, "--out", (await sandbox.workspace({})).dir);
      const moved = await idsIn(await adopt(sandbox, design, ["--adopt"], root));
      const left = await idsIn(root);
      assert.equal(moved.length, 3);
      assert.deepEqual(
        left.filter((id) => moved.includes(id) || !before.includes(id)),
        [],
      );
      // The README names the resources that no root manages afterwards.
      const unmanaged = Object.values((await designIn(design)).adopted?.others?.inside ?? {});
      assert.equal(
        before.length - left.length,
        unmanaged.reduce((sum, count) => sum + count, moved.length),
      );
    }

    const design = await imported(sandbox, await root.shell("terraform show -json"), "green");
    const steps = (await sandbox.workspace({})).dir;
    const upgrade = [
      "upgrade",
      design,
      "--out",
      steps,
      "--to",
      `1.${minorOf((await designIn(design)).cluster.version) + 1}`,
    ];
    await slipway(1, ...upgrade);
    await slipway(0, ...upgrade, "--adopt");
    const [first = ""] = (await readdir(steps)).sort();
    const bundle = await sandbox.workspace({});
    await cp(path.join(steps, first), bundle.dir, { recursive: true });
    await expectActions(await takeOver(bundle, root), await predictedUpdates(bundle));
    await root.shell("terraform plan -detailed-exitcode");
  },

  /** On EKS only. User data is a variable for a full description, and is kept for the other files. */
  async "launch-templates"(sandbox, cloud) {
    const variables = Object.fromEntries(
      Object.entries(SHAPES).flatMap(([name, { data }]) =>
        data.UserData ? [[`${name}_user_data`, data.UserData]] : [],
      ),
    );
    const keep = Object.keys(variables);
    const described = await imported(sandbox, JSON.stringify(WITH_TEMPLATES), "shop");
    await adopt(sandbox, described, [], undefined, variables);

    const versionsOnly = JSON.stringify(WITH_TEMPLATES.filter((own) => !own.LaunchTemplates));
    await editTemplates(
      sandbox,
      await adopt(sandbox, await imported(sandbox, versionsOnly, "shop", keep), []),
    );

    const root = await applied(
      sandbox,
      templateRoot(
        cloud,
        mapValues(SHAPES, (_, name) => templateId(name)),
      ),
    );
    const before = await idsIn(root);
    await adopt(
      sandbox,
      await imported(sandbox, await root.shell("terraform show -json"), "shop", keep),
      [],
      root,
    );
    assert.deepEqual(await idsIn(root), before);
    await editTemplates(sandbox, root);
  },
};

const words = process.argv.slice(2);
const unknown = words.find((word) => ![...CLOUD_IDS, ...Object.keys(ROUTES)].includes(word));
if (unknown) throw new Error(`${unknown} is neither a cloud nor one of ${Object.keys(ROUTES).join(", ")}.`);
const chosen = <T extends string>(all: readonly T[]) =>
  all.some((own) => words.includes(own)) ? all.filter((own) => words.includes(own)) : all;

for (const id of chosen(CLOUD_IDS))
  for (const route of chosen(Object.keys(ROUTES))) {
    if (route === "launch-templates" && id !== "eks") continue;
    const cloud = MOCK_CLOUDS[id];
    const writes: string[] = [];
    const api: MockCloud["api"] = (method, target) => {
      // Azure reads credentials with a POST.
      if (method === "GET" || target.includes("/listCluster")) return cloud.api(method, target);
      writes.push(`${method} ${target}`);
    };
    try {
      await withSandbox(async (sandbox) => ROUTES[route]?.(sandbox, cloud), {
        api,
        azureSubscriptions: [AZURE_SUBSCRIPTION],
      });
      assert.deepEqual(writes, [], "Terraform tried to change the cloud.");
      console.log(`${id} ${route}: nothing was destroyed or changed.`);
    } catch (error) {
      console.error(`${id} ${route}: ${stripVTControlCharacters((error as Error).message)}`);
      process.exitCode = 1;
    }
  }
