/** Rules about what `kubectl apply` would refuse. */
import { dequal as equal } from "dequal";
import type * as z from "zod";
import type { Design } from "../../../design/design";
import type { Field } from "../../../design/fields";
import { nodeClassName, type KarpenterPool } from "../../../design/karpenter-pool";
import {
  formatPath,
  inKarpenterPool,
  itemNamed,
  parsePath,
  startsWith,
  valueAt,
  type Path,
} from "../../../design/path";
import { validate } from "../../../design/problems";
import { settingsProblem } from "../../../design/settings-text";
import { listOf } from "../../../design/words";
import { fixTo, quoted, undoAt } from "../../../engine/checks/hits";
import { nameForm, nameProblems } from "../../../engine/checks/names";
import type { CheckContext, Hit, Rule } from "../../../engine/checks/rule";
import { only } from "../../../terraform/resources";
import { classSpec, patchOf, poolsByClass, poolsOf, poolSpec } from "../documents";
import type { KarpenterCloud, PoolOf, Spec } from "../provider";
import { KARPENTER_SOURCES } from "../sources";
import { metadataSchema, nodePoolSchema } from "./spec-schema";

/** A pool's name and its node class's name become label values on every node. */
const NAME = nameForm(
  63,
  /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/,
  "lowercase letters, digits, hyphens or periods, and must start and end with a letter or digit",
  (text) =>
    text
      .toLowerCase()
      .replace(/[^a-z\d]+/g, "-")
      .replace(/^-/, ""),
);

interface Checked {
  pool: KarpenterPool;
  /** The path of the NodePool's or the node class's fields in the pool. */
  within: [] | ["nodeClass"];
  spec: Spec;
  schema: z.ZodType;
  /** Whether the object's schema may have keys that the catalog does not know. */
  mayBeNewer: boolean;
}

/** The field that writes a place in `spec`, and the rest of the place. */
function fieldAt(fields: Field[], within: Path, place: Path): Path | undefined {
  const found = fields
    .filter(({ path }) => (path[0] === "nodeClass") === within.length > 0)
    .flatMap(({ path, sets = [] }) =>
      sets.map((set) => ({ path, set: parsePath(set).slice(1), isSpec: set.startsWith("spec.") })),
    )
    .find(({ set, isSpec }) => isSpec && startsWith(place, set));
  return found && [...found.path, ...place.slice(found.set.length, found.set.length + 1)];
}

/** Whether `configuration` decides the value at a place in `spec`. */
const isPatched = (patch: Spec, place: Path) =>
  valueAt(patch, place) !== undefined ||
  place.some((_, i) => {
    const value = valueAt(patch, place.slice(0, i + 1));
    return value === null || Array.isArray(value);
  });

function* objectHits(
  { cloud }: CheckContext,
  { pool, within, spec, schema, mayBeNewer }: Checked,
): Iterable<Hit> {
  const holder = within.length > 0 ? pool.nodeClass : pool;
  const subject = within.length > 0 ? `Node class ${nodeClassName(pool)}` : `Pool ${pool.name}`;
  const at = (...path: Path) => inKarpenterPool(pool, ...within, ...path);
  const problem = holder.configuration && settingsProblem(holder.configuration);
  if (problem)
    yield { path: at("configuration"), message: `${subject}: the text of the other settings ${problem}` };

  const metadata = validate(metadataSchema, holder.metadata ?? {});
  for (const { path, message } of metadata.ok ? [] : metadata.problems)
    yield { path: at("metadata", ...parsePath(path)), message: `${subject}: ${message}` };

  const result = validate(schema, spec);
  for (const { path, message } of result.ok ? [] : result.problems) {
    const place = path ? parsePath(path) : [];
    const field = only(
      !isPatched(patchOf(holder), place),
      fieldAt(cloud.karpenter?.poolFields ?? [], within, place),
    );
    // A message of the rules names its subject, and one about a type or a range needs the place.
    const isBare = /^(Must|Required|Needs|Unknown)/.test(message);
    yield {
      path: field
        ? inKarpenterPool(
            pool,
            ...(valueAt(pool, field) === undefined && typeof field.at(-1) === "number"
              ? field.slice(0, -1)
              : field),
          )
        : at("configuration"),
      message: `${subject}${isBare ? `, ${formatPath(["spec", ...place])}` : ""}: ${message}`,
      severity: only(mayBeNewer && message.startsWith("Unknown"), "warning"),
    };
  }
}

/** Checks, costs and impact read the fields, so they would miss a value that `configuration` overrides. */
function* overriddenHits({ cloud }: CheckContext, pool: KarpenterPool): Iterable<Hit> {
  for (const { label, path, sets: [set = ""] = [] } of cloud.karpenter?.poolFields ?? []) {
    const value =
      path[0] !== "nodeClass" && set.startsWith("spec.")
        ? valueAt(patchOf(pool), parsePath(set).slice(1))
        : null;
    if (value !== undefined && value !== null && !equal(value, []) && path[0] !== "limits")
      yield {
        path: inKarpenterPool(pool, "configuration"),
        severity: "warning",
        message: `The other settings of ${pool.name} override ${set}, but checks and estimates use “${label}”. Move the value to that field.`,
      };
  }
}

interface CrdKnowledge<D extends Design> {
  classSchema(pool: PoolOf<D>): z.ZodType;
  /** The parts of a pool's node class that `classSchema` does not look into. */
  uncheckedParts(pool: PoolOf<D>): string[];
  /** Whether the cluster's CRDs may have keys that the catalog does not know. */
  mayBeNewer(design: D, pool: PoolOf<D>): boolean;
}

export const objectRules = <D extends Design>(cloud: KarpenterCloud<D>, crds: CrdKnowledge<D>): Rule<D>[] => [
  {
    id: "karpenter-node-pool",
    severity: "error",
    title: "A Karpenter pool must be a valid NodePool",
    source: KARPENTER_SOURCES.nodePools,
    *check(context) {
      const { design, surviving } = context;
      for (const pool of poolsOf(design)) {
        yield* nameProblems(design, [{ path: inKarpenterPool(pool, "name"), noun: "pool name", form: NAME }]);
        const [spec, schema] = [poolSpec(cloud, design, pool), nodePoolSchema(cloud.providerOf(pool))];
        yield* objectHits(context, {
          pool,
          within: [],
          spec,
          schema,
          mayBeNewer: crds.mayBeNewer(design, pool),
        });
        if (pool.configuration) yield* overriddenHits(context, pool);
        const old = itemNamed(surviving?.karpenterPools, pool.name);
        if (surviving && old && (old.replicas === undefined) !== (pool.replicas === undefined))
          yield {
            ...undoAt(surviving, inKarpenterPool(pool, "replicas")),
            message: `${pool.name} already exists, so it cannot switch between a fixed node count and scaling with pods. Add a new pool instead.`,
          };
      }
    },
  },
  {
    id: "karpenter-node-class",
    severity: "error",
    title: "A node class must be valid, and the same in every pool that shares it",
    source: KARPENTER_SOURCES.nodeClasses,
    *check(context) {
      const { design } = context;
      for (const pools of poolsByClass(cloud, design).values()) {
        yield* nameProblems(design, [
          { path: inKarpenterPool(pools[0], "nodeClass", "name"), noun: "node class name", form: NAME },
        ]);
        const [pool, ...others] = pools.filter(({ nodeClass }) => !nodeClass.existing);
        const spec = pool && classSpec(cloud, design, pool);
        if (!spec) continue;
        const schema = crds.classSchema(pool);
        const mayBeNewer = crds.mayBeNewer(design, pool);
        yield* objectHits(context, { pool, within: ["nodeClass"], spec, schema, mayBeNewer });
        const unchecked = crds.uncheckedParts(pool);
        if (unchecked.length > 0)
          yield {
            path: inKarpenterPool(pool, "nodeClass", "configuration"),
            severity: "note",
            message: `Slipway does not check ${listOf(unchecked)} in the node class ${nodeClassName(pool)}. Use kubectl apply --dry-run=server to check the file.`,
          };
        for (const other of others) {
          if (
            equal(classSpec(cloud, design, other), spec) &&
            equal(other.nodeClass.metadata, pool.nodeClass.metadata)
          )
            continue;
          const path = inKarpenterPool(other, "nodeClass");
          yield {
            path: [...path, "name"],
            message: `${pool.name} and ${other.name} share the node class ${quoted(nodeClassName(pool))}, but give it different settings. Make them the same, or use two names.`,
            fix: fixTo(`Use the settings of ${pool.name}`, path, {
              ...pool.nodeClass,
              name: other.nodeClass.name,
            }),
          };
        }
      }
    },
  },
];
