/** What the API server and the controller accept as a NodePool's `spec`, and parts for describing a node class. */
import * as z from "zod";
import { BUDGET_NODES } from "../../../design/disruption-budgets";
import { DISRUPTION_REASONS, OPERATORS } from "../../../design/karpenter-pool";
import { memoize } from "../../../design/memoize";
import { duplicateIndexes, quoted } from "../../../engine/checks/hits";
import { kubernetesProblem } from "../../../engine/checks/pools";
import { CAPACITY_TYPE, HOSTNAME } from "../../../kubernetes/labels";
import { QUANTITY } from "../../../kubernetes/snapshot/quantity";
import { BUDGET_DURATION, DURATION, DURATION_OR_NEVER } from "../durations";
import type { Provider } from "../provider";
import { parseCron } from "./cron";

/** An object whose keys are all optional, and that has no other keys. */
export const object = <T extends z.ZodRawShape>(shape: T) => z.strictObject(shape).partial();

export const textMap = (value: z.ZodType<string> = z.string()) => z.record(z.string(), value);

export const between = (min: number, max = 2 ** 31 - 1) => z.int().min(min).max(max);

export const textLike = (form: RegExp, expected: string) =>
  z.string().regex(form, { error: ({ input }) => `Must be ${expected}, not ${quoted(String(input))}.` });

type Found = [message: string | false | undefined, ...path: (string | number)[]];

/** Adds rules across a value's parts. Each gives a message if it is broken, and the part that it is about. */
export const withRules = <T extends z.ZodType>(schema: T, rules: (value: z.output<T>) => Found[]) =>
  schema.superRefine((value, context) => {
    for (const [message, ...path] of rules(value))
      if (message) context.addIssue({ code: "custom", message, path });
  });

/** For the `kubelet` of a node class, on any cloud. */
export function imageGcRule(kubelet: {
  imageGCHighThresholdPercent?: number;
  imageGCLowThresholdPercent?: number;
}): Found {
  const { imageGCHighThresholdPercent: high = 101, imageGCLowThresholdPercent: low = -1 } = kubelet;
  return [high <= low && "imageGCHighThresholdPercent must be above imageGCLowThresholdPercent."];
}

const taint = withRules(
  object({
    key: z.string(),
    value: z.string().min(1),
    effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]),
    timeAdded: z.string(),
  }).required({ key: true, effect: true }),
  ({ key, value = "" }) => [[kubernetesProblem("taint", key, value)]],
);

const budget = withRules(
  object({
    nodes: textLike(BUDGET_NODES, "a count or a percentage"),
    reasons: z.array(z.enum(DISRUPTION_REASONS)),
    schedule: z.string(),
    duration: textLike(BUDGET_DURATION, "a duration in hours and minutes"),
  }),
  ({ schedule, duration }) => [
    [!schedule !== !duration && "A budget needs both a schedule and a duration, or neither."],
    [
      !!schedule &&
        !parseCron(schedule) &&
        `${quoted(schedule)} is not a valid cron schedule, so no node would ever be disrupted. Use a schedule such as 0 9 * * mon-fri.`,
    ],
  ],
);

function restrictedKey({ isRestricted, manager }: Provider, key: string): string | false {
  const isKarpenters = /^[^/]*karpenter\.sh(\/|$)/.test(key) && key !== CAPACITY_TYPE;
  return (
    (isKarpenters || key === HOSTNAME || isRestricted(key)) &&
    `${manager} does not let a pool set ${key}. Check the key's spelling, or use a key in your own domain.`
  );
}

const requirement = (provider: Provider) =>
  withRules(
    object({
      key: z.string(),
      operator: z.enum(OPERATORS),
      values: z.array(z.string()),
      minValues: between(1, 50),
    }).required({ key: true, operator: true }),
    ({ key, operator, values = [], minValues = 1 }) => [
      [restrictedKey(provider, key)],
      [["", ...values].map((value) => kubernetesProblem("requirement", key, value)).find(Boolean)],
      [
        operator === "In" &&
          values.length < minValues &&
          `The requirement ${key} needs at least ${minValues === 1 ? "one value" : `${minValues} values, which is its minimum`}, but has ${values.length}.`,
      ],
      [
        /^[GL]t/.test(operator) &&
          !/^\d{1,18}$/.test(values.join()) &&
          `The operator ${operator} of ${key} needs exactly one whole number, not ${quoted(values.join(", "))}.`,
      ],
    ],
  );

const durationOrNever = textLike(DURATION_OR_NEVER, "a duration such as 30s, 1h30m or Never");

const templateSpec = (provider: Provider) =>
  withRules(
    object({
      nodeClassRef: z.strictObject({
        group: z.string().min(1),
        kind: z.string().min(1),
        name: z.string().min(1),
      }),
      requirements: z.array(requirement(provider)).max(100),
      taints: z.array(taint),
      startupTaints: z.array(taint),
      expireAfter: durationOrNever,
      terminationGracePeriod: textLike(DURATION, "a duration such as 48h"),
    }).required({ nodeClassRef: true, requirements: true }),
    ({ taints = [], startupTaints = [] }) => {
      const all = [...taints, ...startupTaints];
      return duplicateIndexes(all.map(({ key, effect }) => `${key}:${effect}`)).map((i) => [
        `Another taint or startup taint already has the key ${all[i]?.key} with the same effect. Remove one of the two.`,
        ...(i < taints.length ? ["taints", i] : ["startupTaints", i - taints.length]),
      ]);
    },
  );

const labels = (provider: Provider) =>
  withRules(textMap(), (own) => [
    [Object.keys(own).length > 100 && "A pool can have at most 100 node labels."],
    ...Object.entries(own).map(([key, value]): Found => [
      kubernetesProblem("label", key, value) ?? restrictedKey(provider, key),
      key,
    ]),
  ]);

const annotations = withRules(textMap(), (own) =>
  Object.keys(own).map((key) => [kubernetesProblem("annotation", key.toLowerCase(), ""), key]),
);

export const metadataSchema = object({
  annotations,
  labels: withRules(textMap(), (own) =>
    Object.entries(own).map(([key, value]) => [kubernetesProblem("label", key, value), key]),
  ),
});

export const quantity = textLike(QUANTITY, "a quantity such as 100 or 400Gi");

export const nodePoolSchema = memoize((provider: Provider) =>
  withRules(
    object({
      replicas: between(0),
      weight: between(1, 100),
      limits: z.record(
        z.string(),
        z.preprocess((value) => (Number.isInteger(value) ? String(value) : value), quantity),
      ),
      disruption: object({
        consolidationPolicy: z.enum(["WhenEmpty", "WhenEmptyOrUnderutilized", "Balanced"]),
        consolidateAfter: durationOrNever,
        budgets: z.array(budget).max(50),
      }).required({ consolidateAfter: true }),
      template: z.strictObject({
        metadata: object({ labels: labels(provider), annotations }).optional(),
        spec: templateSpec(provider),
      }),
    }).required({ template: true }),
    ({ replicas, weight, limits = {} }) =>
      replicas === undefined
        ? []
        : [
            [weight !== undefined && "A pool with a fixed node count cannot have a weight.", "weight"],
            ...Object.keys(limits).map((key): Found => [
              key !== "nodes" &&
                `A pool with a fixed node count can limit only nodes. Remove the limit on ${key}.`,
              "limits",
              key,
            ]),
          ],
  ),
);
