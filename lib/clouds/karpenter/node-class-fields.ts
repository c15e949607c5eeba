/** The fields of a node class that are the same on every cloud. */
import { optional, optionalSection, type FieldOptions } from "../../design/fields";
import { nodeClassName } from "../../design/karpenter-pool";
import { inKarpenterPool, type Edit, type Path } from "../../design/path";
import { word } from "../../design/scalars";
import { field, PATCH_HELP, type KarpenterScope } from "./schema";

type Options = FieldOptions<KarpenterScope>;

/** The other pools that use the class of this name and of the pool's kind. */
const poolsOfClass = ({ design, pool }: KarpenterScope, name: string) =>
  (design.karpenterPools ?? []).filter(
    (other) =>
      other.name !== pool.name &&
      nodeClassName(other) === name &&
      other.nodeClass.kind === pool.nodeClass.kind,
  );

/** The options of a field that is written to the node class. An edit also applies to the pools that share the class. */
export const ofClass = (path: Path, options: Options): Options => ({
  ...options,
  when: (scope) => !scope.pool.nodeClass.existing && (options.when?.(scope) ?? true),
  follow: (value, scope) =>
    poolsOfClass(scope, nodeClassName(scope.pool)).map((other) => ({
      path: inKarpenterPool(other, "nodeClass", ...path),
      value,
    })),
});

/** A pool that takes the name of another pool's class takes its settings too. */
function joinClass(name: unknown, scope: KarpenterScope): Edit[] {
  const [other] = poolsOfClass(scope, typeof name === "string" ? name : scope.pool.name);
  return other
    ? [{ path: inKarpenterPool(scope.pool, "nodeClass"), value: { ...other.nodeClass, name } }]
    : [];
}

/** A cloud's own fields go between these two groups. */
export const nodeClassIdentity = () => ({
  name: field.text(optional(word(253)), {
    label: "Node class name",
    sets: ["metadata.name"],
    group: "Node class",
    help: "Pools with the same node class name share one node class.",
    placeholder: "The pool's name",
    suggest: ({ design }) =>
      [...new Set(design.karpenterPools?.map(nodeClassName))].map((value) => ({ value })),
    follow: joinClass,
  }),
  existing: field.toggle(false, {
    ...ofClass(["existing"], {
      label: "Use an existing node class",
      help: "The node class is already in the cluster, so the bundle only refers to it.",
    }),
    when: undefined,
  }),
});

export const nodeClassExtras = () => ({
  metadata: optionalSection({
    labels: field.map(
      ofClass(["metadata", "labels"], {
        label: "Node class labels",
        sets: ["metadata.labels"],
        group: "Advanced",
      }),
    ),
    annotations: field.map(
      ofClass(["metadata", "annotations"], {
        label: "Node class annotations",
        sets: ["metadata.annotations"],
      }),
    ),
  }),
  configuration: field.code(
    100_000,
    ofClass(["configuration"], {
      label: "Other node class settings",
      help: PATCH_HELP,
      placeholder: "JSON or YAML",
    }),
  ),
});
