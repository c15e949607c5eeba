/** The fields of a Karpenter pool that are the same on every cloud. */
import * as z from "zod";
import {
  fieldBuilders,
  optional,
  optionalSection,
  section,
  type FieldOptions,
  type Option,
} from "../../design/fields";
import { nodeClassName } from "../../design/karpenter-pool";
import { inKarpenterPool, type Edit, type Path } from "../../design/path";
import { nodeLabels, nodeTaints, TAINT_EFFECTS } from "../../design/pool-fields";
import { freeText, lowerWord, numberAsText, pattern, word } from "../../design/scalars";
import { poolList } from "../../design/shared-fields";
import { QUANTITY } from "../../kubernetes/snapshot/quantity";

const quantity = () => z.preprocess(numberAsText, pattern(QUANTITY, "a quantity such as 100 or 400Gi"));
const durationOrNever = () => pattern(/^((\d+[smh])+|Never)$/, "a duration such as 30s, 1h30m or Never");

interface ScopedPool {
  name: string;
  nodeClass: { name?: string | undefined; existing: boolean; kind?: string };
}

/** What the callbacks of a Karpenter pool's fields read. */
export interface KarpenterScope {
  design: { cluster: { region: string }; karpenterPools?: ScopedPool[] | undefined };
  pool: ScopedPool;
}

type Options = FieldOptions<KarpenterScope>;

export const field = fieldBuilders<KarpenterScope>();

const OPERATORS = {
  In: "In",
  NotIn: "NotIn",
  Exists: "Exists",
  DoesNotExist: "DoesNotExist",
  Gt: "Gt",
  Lt: "Lt",
  Gte: "Gte",
  Lte: "Lte",
};

const budgets = () =>
  field.rows(
    "budget",
    {
      nodes: field.text(
        z.preprocess(numberAsText, pattern(/^((100|\d{1,2})%|\d+)$/, "a count or a percentage such as 10%")),
        { label: "Nodes", placeholder: "10%" },
      ),
      reasons: field.choices(
        [],
        { Drifted: "Drifted", Underutilized: "Underutilized", Empty: "Empty" },
        { label: "Reasons", help: "If no reason is selected, the budget applies to all of them." },
      ),
      schedule: field.text(
        optional(
          pattern(
            /^(@(annually|yearly|monthly|weekly|daily|midnight|hourly)|\S+(\s+\S+){4})$/,
            "a cron schedule such as 0 9 * * mon-fri",
          ),
        ),
        { label: "Schedule (UTC)", placeholder: "Always" },
      ),
      duration: field.text(
        optional(
          pattern(/^(\d+[hm]|\d+h\d+m)(0s)?$/, "a duration in hours and minutes, such as 8h or 1h30m"),
        ),
        { label: "Duration" },
      ),
    },
    {
      label: "Disruption budgets",
      help: "How many nodes can be consolidated or replaced at once. The strictest active budget applies. Without a budget, the limit is 10%.",
    },
  );

const PATCH_HELP = "It is merged into spec. A list replaces the list that is there, and null removes a key.";

export function karpenterPoolFields(suggest: Record<"keys" | "zones", (scope: KarpenterScope) => Option[]>) {
  return {
    name: field.text(word(63), { label: "Name", group: "Instances" }),
    requirements: field.rows(
      "requirement",
      {
        key: field.text(word(316), { label: "Key", suggest: suggest.keys }),
        operator: field.choice("In", OPERATORS, { label: "Operator" }),
        values: field.list(z.preprocess(numberAsText, word(63)), { label: "Values" }),
        minValues: field.optionalNumber([1, 50], { label: "Minimum distinct values" }),
      },
      { label: "Requirements", help: "A node can have any machine type that meets every requirement." },
    ),
    capacityTypes: field.choices(
      ["on-demand"],
      { "on-demand": "On-demand", spot: "Spot", reserved: "Reserved" },
      {
        label: "Capacity types",
        help: "Reserved capacity is used first, then Spot, then on-demand. If none is selected, all are allowed.",
      },
    ),
    zones: field.list(z.preprocess(numberAsText, lowerWord(50)), {
      label: "Zones",
      placeholder: "All zones",
      suggest: suggest.zones,
    }),
    limits: section({
      cpu: field.text(optional(quantity()), {
        label: "CPU limit",
        help: "The pool stops adding nodes when they have this many vCPUs in total.",
        placeholder: "No limit",
        group: "Limits",
      }),
      memory: field.text(optional(quantity()), { label: "Memory limit", placeholder: "No limit" }),
      other: field.map(
        { label: "Other limits", help: "Such as nvidia.com/gpu or nodes." },
        "Resource",
        "Quantity",
      ),
    }),
    replicas: field.optionalNumber([0, 100_000], {
      label: "Fixed node count",
      help: "Makes this a static pool, which keeps this many nodes whatever the pods need.",
      placeholder: "Scales with pods",
    }),
    labels: nodeLabels("spec.template.metadata.labels"),
    taints: nodeTaints([]),
    startupTaints: field.rows(
      "startup taint",
      {
        key: field.text(word(320), { label: "Key" }),
        value: field.text(freeText().trim().default(""), { label: "Value" }),
        effect: field.choice("NO_SCHEDULE", TAINT_EFFECTS, { label: "Effect" }),
      },
      {
        label: "Startup taints",
        help: "A DaemonSet removes these once the node is ready. Pods need not tolerate them.",
      },
    ),
    annotations: field.map({ label: "Node annotations" }),
    weight: field.optionalNumber([1, 100], {
      label: "Weight",
      help: "If a pod fits several pools, the pool with the highest weight is tried first.",
    }),
    disruption: section({
      consolidationPolicy: field.choice(
        "WhenEmptyOrUnderutilized",
        {
          WhenEmptyOrUnderutilized: "When empty or underutilized",
          WhenEmpty: "When empty",
          Balanced: "Balanced",
        },
        { label: "Consolidation", group: "Disruption" },
      ),
      consolidateAfter: field.text(durationOrNever().default("0s"), {
        label: "Consolidate after",
        help: "How long a node must go without a pod being added or removed. Never turns consolidation off.",
      }),
      budgets: budgets(),
    }),
    expireAfter: field.text(optional(durationOrNever()), {
      label: "Expire nodes after",
      help: "Expiry ignores disruption budgets.",
      placeholder: "720h, or 336h in Auto Mode",
    }),
    terminationGracePeriod: field.text(optional(pattern(/^(\d+[smh])+$/, "a duration such as 48h")), {
      label: "Termination grace period",
      help: "After this long, a draining node's pods are deleted even if a PodDisruptionBudget protects them.",
      placeholder: "No limit, or 24h in Auto Mode",
    }),
    metadata: optionalSection({
      labels: field.map({ label: "NodePool labels", group: "Advanced" }),
      annotations: field.map({ label: "NodePool annotations" }),
    }),
    configuration: field.code(20_000, {
      label: "Other NodePool settings",
      help: PATCH_HELP,
      placeholder: "JSON or YAML",
    }),
  };
}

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
    labels: field.map(ofClass(["metadata", "labels"], { label: "Node class labels", group: "Advanced" })),
    annotations: field.map(ofClass(["metadata", "annotations"], { label: "Node class annotations" })),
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

/** A design with no such pools does not have the key, so that stored designs keep their bytes. */
export const karpenterPoolList = <P extends { name: string }>(pool: z.ZodType<P>) =>
  poolList(pool)
    .unwrap()
    .optional()
    .overwrite((pools) => (pools?.length ? pools : undefined));
