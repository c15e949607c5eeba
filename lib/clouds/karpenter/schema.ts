/** The fields of a Karpenter pool that are the same on every cloud. */
import * as z from "zod";
import { BUDGET_NODES } from "../../design/disruption-budgets";
import { fieldBuilders, optional, optionalSection, section, type Option } from "../../design/fields";
import { DISRUPTION_REASONS, OPERATORS } from "../../design/karpenter-pool";
import { TAINT_EFFECTS } from "../../design/taints";
import { nodeLabels, nodeTaints } from "../../design/pool-fields";
import { freeText, lowerWord, numberAsText, pattern, word } from "../../design/scalars";
import { poolList } from "../../design/shared-fields";
import { QUANTITY } from "../../kubernetes/snapshot/quantity";
import { BUDGET_DURATION, DURATION, DURATION_OR_NEVER } from "./durations";
import type { Provider } from "./provider";
import { catalogValues, hasValues } from "./requirements";

const quantity = () => z.preprocess(numberAsText, pattern(QUANTITY, "a quantity such as 100 or 400Gi"));
const durationOrNever = () => pattern(DURATION_OR_NEVER, "a duration such as 30s, 1h30m or Never");

interface ScopedPool {
  name: string;
  nodeClass: { name?: string | undefined; existing: boolean; kind?: string };
}

/** What the callbacks of a Karpenter pool's fields read. */
export interface KarpenterScope {
  design: { cluster: { region: string }; karpenterPools?: ScopedPool[] | undefined };
  pool: ScopedPool;
}

export const field = fieldBuilders<KarpenterScope>();

/** Options that are shown as Karpenter spells them. */
const asOptions = <T extends string>(values: readonly T[]) =>
  Object.fromEntries<string>(values.map((value) => [value, value])) as Record<T, string>;

const budgets = () =>
  field.rows(
    "budget",
    {
      nodes: field.text(
        z.preprocess(numberAsText, pattern(BUDGET_NODES, "a count or a percentage such as 10%")),
        { label: "Nodes", placeholder: "10%" },
      ),
      reasons: field.choices([], asOptions(DISRUPTION_REASONS), {
        label: "Reasons",
        help: "If no reason is selected, the budget applies to all of them.",
      }),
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
        optional(pattern(BUDGET_DURATION, "a duration in hours and minutes, such as 8h or 1h30m")),
        { label: "Duration" },
      ),
    },
    {
      label: "Disruption budgets",
      sets: ["spec.disruption.budgets"],
      help: "How many nodes can be consolidated or replaced at once. The strictest active budget applies. Without a budget, the limit is 10%.",
    },
  );

export const PATCH_HELP =
  "It is merged into spec. A list replaces the list that is there, and null removes a key.";

const takesValues = ({ operator }: Record<string, unknown>) => hasValues(String(operator));

export function karpenterPoolFields(
  providerOf: (pool: ScopedPool) => Provider,
  zonesIn: (region: string) => Option[],
) {
  const keys = ({ pool }: KarpenterScope) => {
    const { machineKeys, uncheckedKeys } = providerOf(pool);
    return [...machineKeys, ...uncheckedKeys].map((value) => ({ value }));
  };
  const values = ({ pool }: KarpenterScope, row?: Record<string, unknown>) =>
    catalogValues(providerOf(pool), String(row?.key)).map((value) => ({ value }));
  return {
    name: field.text(word(63), { label: "Name", sets: ["metadata.name"], group: "Instances" }),
    requirements: field.rows(
      "requirement",
      {
        key: field.text(word(316), { label: "Key", suggest: keys }),
        operator: field.choice("In", asOptions(OPERATORS), { label: "Operator" }),
        values: field.list(z.preprocess(numberAsText, word(63)), {
          label: "Values",
          suggest: values,
          whenRow: takesValues,
        }),
        minValues: field.optionalNumber([1, 50], { label: "Minimum distinct values" }),
      },
      {
        label: "Requirements",
        sets: ["spec.template.spec.requirements"],
        help: "A node can have any machine type that meets every requirement.",
      },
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
      suggest: ({ design }) => zonesIn(design.cluster.region),
    }),
    limits: section({
      cpu: field.text(optional(quantity()), {
        label: "CPU limit",
        sets: ["spec.limits.cpu"],
        help: "The pool stops adding nodes when they have this many vCPUs in total.",
        placeholder: "No limit",
        group: "Limits",
      }),
      memory: field.text(optional(quantity()), {
        label: "Memory limit",
        sets: ["spec.limits.memory"],
        placeholder: "No limit",
      }),
      other: field.map(
        { label: "Other limits", sets: ["spec.limits"], help: "Such as nvidia.com/gpu or nodes." },
        "Resource",
        "Quantity",
      ),
    }),
    replicas: field.optionalNumber([0, 100_000], {
      label: "Fixed node count",
      sets: ["spec.replicas"],
      help: "Makes this a static pool, which keeps this many nodes whatever the pods need.",
      placeholder: "Scales with pods",
    }),
    labels: nodeLabels("spec.template.metadata.labels"),
    taints: nodeTaints(["spec.template.spec.taints"]),
    startupTaints: field.rows(
      "startup taint",
      {
        key: field.text(word(320), { label: "Key" }),
        value: field.text(freeText().trim().default(""), { label: "Value" }),
        effect: field.choice("NO_SCHEDULE", TAINT_EFFECTS, { label: "Effect" }),
      },
      {
        label: "Startup taints",
        sets: ["spec.template.spec.startupTaints"],
        help: "A DaemonSet removes these once the node is ready. Pods need not tolerate them.",
      },
    ),
    annotations: field.map({ label: "Node annotations", sets: ["spec.template.metadata.annotations"] }),
    weight: field.optionalNumber([1, 100], {
      label: "Weight",
      sets: ["spec.weight"],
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
        { label: "Consolidation", sets: ["spec.disruption.consolidationPolicy"], group: "Disruption" },
      ),
      consolidateAfter: field.text(durationOrNever().default("0s"), {
        label: "Consolidate after",
        sets: ["spec.disruption.consolidateAfter"],
        help: "How long a node must go without a pod being added or removed. Never turns consolidation off.",
      }),
      budgets: budgets(),
    }),
    expireAfter: field.text(optional(durationOrNever()), {
      label: "Expire nodes after",
      sets: ["spec.template.spec.expireAfter"],
      help: "Expiry ignores disruption budgets.",
      placeholder: "720h, or 336h in Auto Mode",
    }),
    terminationGracePeriod: field.text(optional(pattern(DURATION, "a duration such as 48h")), {
      label: "Termination grace period",
      sets: ["spec.template.spec.terminationGracePeriod"],
      help: "After this long, a draining node's pods are deleted even if a PodDisruptionBudget protects them.",
      placeholder: "No limit, or 24h in Auto Mode",
    }),
    metadata: optionalSection({
      labels: field.map({ label: "NodePool labels", sets: ["metadata.labels"], group: "Advanced" }),
      annotations: field.map({ label: "NodePool annotations", sets: ["metadata.annotations"] }),
    }),
    configuration: field.code(20_000, {
      label: "Other NodePool settings",
      help: PATCH_HELP,
      placeholder: "JSON or YAML",
    }),
  };
}

/** A design with no such pools does not have the key, so that stored designs keep their bytes. */
export const karpenterPoolList = <P extends { name: string }>(pool: z.ZodType<P>) =>
  poolList(pool)
    .unwrap()
    .optional()
    .overwrite((pools) => (pools?.length ? pools : undefined));
