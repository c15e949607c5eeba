/**
 * `npm run conformance:karpenter -- --crds DIR`: a real API server with the published CRDs in DIR must accept the YAML
 * of every template and preset, and of every generated pool in which Slipway finds no invalid object.
 */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { parse, parseAllDocuments, stringify } from "yaml";
import { loadCloud } from "../../lib/clouds/registry";
import type { Design } from "../../lib/design/design";
import type { Field, Scope } from "../../lib/design/fields";
import { applyEdits } from "../../lib/design/path";
import type { Cloud } from "../../lib/engine/cloud";
import { review } from "../../lib/engine/review";
import { documentFiles } from "../../lib/terraform/render/yaml";
import { Random } from "../conformance/random";
import { ApiError, routeOf, type Manifest } from "../kubernetes/api";
import { startControlPlane, type ControlPlane } from "../kubernetes/control-plane";
import { randomEdits, type CrdSchema } from "./generate";

const { values: flags } = parseArgs({
  options: {
    crds: { type: "string" },
    pools: { type: "string", default: "400" },
    seed: { type: "string", default: "1" },
    show: { type: "boolean" },
  },
});

/** By the kind of its node class: the cloud, and the edit that turns its manager on. */
const MANAGERS = {
  EC2NodeClass: ["eks", { path: ["cluster", "karpenter"], value: { enabled: true } }],
  AKSNodeClass: ["aks", { path: ["cluster", "arguments", "node_provisioning_profile.mode"], value: "Auto" }],
} as const;

interface Crd {
  spec: { names: { kind: string }; versions: { storage: boolean; schema: { openAPIV3Schema: CrdSchema } }[] };
}

interface Case {
  title: string;
  design: Design;
  isGenerated?: boolean;
}

function* casesOf(cloud: Cloud, base: Design, classSpec: CrdSchema): Iterable<Case> {
  const { presets = [], poolFields = [] } = cloud.karpenter ?? {};
  const withPool = (pool: unknown) => cloud.schema.parse({ ...base, karpenterPools: [pool] });
  for (const { id, design } of cloud.templates)
    if (design.karpenterPools) yield { title: `template ${id}`, design };
  for (const { id, pool } of presets) yield { title: `preset ${id}`, design: withPool(pool(base)) };
  const random = new Random(Number(flags.seed));
  for (let i = 0; i < Number(flags.pools); i++) {
    const pool = random.pick(presets)?.pool(base);
    const suggested = (field: Field) =>
      field.suggest?.({ design: base, pool } as unknown as Scope).map(({ value }) => value) ?? [];
    const edits = randomEdits(random, poolFields, classSpec, suggested);
    yield { title: JSON.stringify(edits), design: withPool(applyEdits(pool, edits)), isGenerated: true };
  }
}

function kubectl(plane: ControlPlane, args: string[], input?: string): void {
  const command = [`--kubeconfig=${plane.kubeconfig()}`, ...args];
  const { status, stderr } = spawnSync(path.join(plane.bin, "kubectl"), command, {
    input,
    encoding: "utf8",
    maxBuffer: 1e8,
  });
  if (status !== 0) throw new Error(`kubectl ${args[0]} failed:\n${stderr}`);
}

/** Why the API server refuses one of the objects. */
async function refusalOf({ api }: ControlPlane, objects: Manifest[]): Promise<string | undefined> {
  try {
    for (const object of objects)
      await api.send(
        "POST",
        `${routeOf(object.apiVersion, object.kind)}?dryRun=All&fieldValidation=Strict`,
        object,
      );
    return undefined;
  } catch (error) {
    if (error instanceof ApiError && [400, 422].includes(error.status)) return error.message;
    throw error;
  }
}

async function main(folder: string): Promise<void> {
  const files = readdirSync(folder)
    .filter((name) => /node(pool|classe)s\.yaml$/.test(name))
    .map((name) => path.join(folder, name));
  const crds = files.map((file) => parse(readFileSync(file, "utf8")) as Crd);
  const classCrd = crds.find(({ spec }) => Object.hasOwn(MANAGERS, spec.names.kind));
  if (!classCrd || crds.length !== 2)
    throw new Error(`${folder} must have the CRDs of NodePool and of one node class.`);
  const [id, turnOn] = MANAGERS[classCrd.spec.names.kind as keyof typeof MANAGERS];
  const cloud: Cloud = await loadCloud(id);
  const base = cloud.schema.parse(applyEdits(cloud.templates[0]?.design, [turnOn]));
  const classSpec =
    classCrd.spec.versions.find(({ storage }) => storage)?.schema.openAPIV3Schema.properties?.spec ?? {};

  const counts = {
    "accepted by both": 0,
    "refused by both": 0,
    "refused only by Slipway": 0,
    "reported as not checked": 0,
    wrong: 0,
  };
  const accepted: string[] = [];
  const plane = await startControlPlane();
  try {
    kubectl(plane, ["create", ...files.map((file) => `--filename=${file}`)]);
    kubectl(plane, ["wait", "--for=condition=Established", "crd", "--all"]);
    for (const { title, design, isGenerated } of casesOf(cloud, base, classSpec)) {
      const { plan, findings } = review({ cloud, design, today: new Date().toISOString().slice(0, 10) });
      const own = findings.filter(({ rule }) => rule.startsWith("karpenter-node-"));
      const problem = own.find(({ severity }) => severity !== "note");
      const yaml = documentFiles(plan)["node_pools.yaml"] as string;
      // kubectl reads YAML 1.1, in which an unquoted yes is not text.
      const all = parseAllDocuments(yaml, { version: "1.1" }).map((document) => document.toJS() as Manifest);
      // AWS does not publish the CRD of Auto Mode's node class.
      const objects = all.filter(({ kind }) => kind !== "NodeClass");
      const refusal = await refusalOf(plane, objects);
      const outcome =
        !problem && !refusal
          ? "accepted by both"
          : !isGenerated || own.length === 0
            ? "wrong"
            : !problem
              ? "reported as not checked"
              : refusal
                ? "refused by both"
                : "refused only by Slipway";
      counts[outcome]++;
      if (outcome === "accepted by both" && objects.length === all.length) accepted.push(yaml);
      if (outcome === "wrong" || (flags.show && outcome === "refused only by Slipway"))
        console.log(`${outcome}: ${title}\n  ${refusal ?? problem?.message}`);
    }
    kubectl(
      plane,
      ["create", "--dry-run=server", "--validate=strict", "--filename=-"],
      accepted.join("\n---\n"),
    );
  } finally {
    await plane.stop();
  }
  console.log(`${cloud.label}:\n${stringify(counts)}`);
  if (counts.wrong > 0) process.exitCode = 1;
}

if (!flags.crds)
  throw new Error(
    "Give the folder of the CRDs with --crds, such as pkg/apis/crds in a Karpenter provider's source.",
  );
await main(flags.crds);
