/** The fields of a Karpenter pool that are the same on every cloud. */
import * as z from "zod";
import { fieldBuilders, optional, section, type Option } from "../../design/fields";
import { nodeLabels, nodeTaints } from "../../design/pool-fields";
import { lowerWord, numberAsText, pattern, word } from "../../design/scalars";
import { poolList } from "../../design/shared-fields";
import { QUANTITY } from "../../kubernetes/snapshot/quantity";

const quantity = () => z.preprocess(numberAsText, pattern(QUANTITY, "a quantity such as 100 or 400Gi"));
const duration = () => pattern(/^(([0-9]+[smh])+|Never)$/, "a duration such as 30s, 1h30m or Never");

interface Suggestions<S> {
  keys(scope: S): Option[];
  zones(scope: S): Option[];
}

export function karpenterPoolFields<S>(suggest: Suggestions<S>) {
  const field = fieldBuilders<S>();
  return {
    name: field.text(word(63), { label: "Name", group: "Instances" }),
    requirements: field.rows(
      "requirement",
      {
        key: field.text(word(316), { label: "Key", suggest: suggest.keys }),
        operator: field.choice(
          "In",
          {
            In: "In",
            NotIn: "NotIn",
            Exists: "Exists",
            DoesNotExist: "DoesNotExist",
            Gt: "Gt",
            Lt: "Lt",
            Gte: "Gte",
            Lte: "Lte",
          },
          { label: "Operator" },
        ),
        values: field.list(z.preprocess(numberAsText, word(63)), { label: "Values" }),
        minValues: field.optionalNumber([1, 50], { label: "Minimum distinct values" }),
      },
      { label: "Requirements" },
    ),
    capacityTypes: field.choices(
      ["on-demand"],
      { "on-demand": "On-demand", spot: "Spot", reserved: "Reserved" },
      { label: "Capacity types" },
    ),
    zones: field.list(lowerWord(50), { label: "Zones", placeholder: "All zones", suggest: suggest.zones }),
    limits: section({
      cpu: field.text(optional(quantity()), { label: "CPU limit", placeholder: "No limit", group: "Limits" }),
      memory: field.text(optional(quantity()), { label: "Memory limit", placeholder: "No limit" }),
      other: field.map({ label: "Other limits" }, "Resource", "Quantity"),
    }),
    weight: field.optionalNumber([1, 100], { label: "Weight" }),
    labels: nodeLabels("spec.template.metadata.labels"),
    taints: nodeTaints([]),
    startupTaints: nodeTaints([]),
    disruption: section({
      consolidationPolicy: field.choice(
        "WhenEmptyOrUnderutilized",
        { WhenEmptyOrUnderutilized: "When empty or underutilized", WhenEmpty: "When empty" },
        { label: "Consolidation", group: "Disruption" },
      ),
      consolidateAfter: field.text(duration().default("0s"), { label: "Consolidate after" }),
      budgets: field.rows(
        "budget",
        {
          nodes: field.text(
            z.preprocess(
              numberAsText,
              pattern(/^((100|\d{1,2})%|\d+)$/, "a count or a percentage such as 10%"),
            ),
            { label: "Nodes" },
          ),
          reasons: field.choices(
            [],
            { Drifted: "Drifted", Underutilized: "Underutilized", Empty: "Empty" },
            { label: "Reasons" },
          ),
          schedule: field.text(optional(word()), { label: "Schedule (UTC)" }),
          duration: field.text(optional(word()), { label: "Duration" }),
        },
        { label: "Disruption budgets" },
      ),
    }),
    expireAfter: field.text(optional(duration()), { label: "Expire nodes after" }),
    terminationGracePeriod: field.text(optional(duration()), { label: "Termination grace period" }),
    configuration: field.code(20_000, { label: "Other NodePool settings", placeholder: "JSON or YAML" }),
  };
}

/** A design with no such pools does not have the key, so that stored designs keep their bytes. */
export const karpenterPoolList = <P extends { name: string }>(pool: z.ZodType<P>) =>
  poolList(pool)
    .unwrap()
    .optional()
    .overwrite((pools) => (pools?.length ? pools : undefined));
