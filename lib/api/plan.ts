/** The plan's route. It is not in `changes.ts` because pages import that file, and they do not need this schema. */
import * as z from "zod";
import type { Json } from "../design/json-value";
import { oneOf } from "../design/scalars";
import { LEVELS } from "../engine/impact/rule";
import type { PlanJson } from "../engine/plan-json";
import { OUTCOMES } from "../kubernetes/drain/scenario";
import { DOCUMENT_FILES } from "../terraform/documents";
import { chartSchema } from "../terraform/state";
import { changeSummary } from "./changes";
import { operation, timestamp } from "./operation";

const { counts, headline } = changeSummary.shape;
const strings = z.array(z.string());
const json = z.custom<Json>();
const path = z.array(z.union([z.string(), z.int()])).readonly();
const fromTo = z.object({ from: z.string(), to: z.string() });
const bounds = <T extends z.ZodType>(value: T) => z.object({ min: value, max: value });

const resourceChange = z.object({
  address: z.string(),
  mode: z.literal("managed"),
  type: z.string(),
  name: z.string(),
  provider_name: z.string(),
  change: z.object({
    actions: strings,
    before: json,
    after: json.describe("A value that is known only after apply is null."),
    after_unknown: json,
    replace_paths: z.array(path).optional(),
    importing: z.object({ id: z.string() }).optional(),
  }),
  action_reason: z.string().optional(),
  doubts: z
    .array(z.object({ path, reason: z.enum(["unmeasured", "cloud-value", "reference"]) }))
    .optional()
    .describe(
      "The changed arguments for which Slipway cannot tell whether Terraform will replace the resource. Slipway adds this field to Terraform's plan format.",
    ),
});

const documentChange = z.object({
  address: z.string().describe("Such as `NodePool/general`, or `HelmRelease/karpenter` for Helm values."),
  file: z.enum(DOCUMENT_FILES),
  pools: strings.describe("The addresses of the Karpenter pools that it configures."),
  action: z.enum(["no-op", "create", "update", "replace", "delete"]),
  forgotten: z
    .literal(true)
    .optional()
    .describe("True if a deleted object only leaves the bundle, and stays in the cluster."),
  before: json,
  after: json,
  changedPaths: z.array(path),
  chart: z.object({ before: chartSchema.optional(), after: chartSchema.optional() }).optional(),
});

const fix = z.object({
  label: z.string(),
  edits: z
    .array(z.object({ path, value: z.unknown().optional() }))
    .describe("The edits that the fix makes to the design. An edit without a value removes the field."),
});

const finding = z.object({
  rule: z.string(),
  severity: z.enum(["error", "warning", "note"]),
  path: z.string().describe("The design's field, such as `pools[2].version`."),
  message: z.string(),
  source: z.string(),
  fix: fix.optional(),
  otherFix: fix
    .optional()
    .describe(
      "An alternative to `fix` when two settings conflict. It changes the setting that `fix` leaves alone.",
    ),
  inherited: z
    .boolean()
    .optional()
    .describe(
      "True if the cluster already had this error before the change. The error is then reported as a warning.",
    ),
  waived: z.string().optional().describe("The reason that someone gave for waiving (accepting) the finding."),
  binding: z
    .boolean()
    .optional()
    .describe("True if the finding cannot be waived (accepted with a reason), and must be fixed."),
});

const impact = z.object({
  address: z.string(),
  pool: z.string().optional(),
  level: z.enum(LEVELS),
  reason: z.string(),
  source: z.string().optional(),
  arguments: strings.describe("The arguments that cause the impact, or that force the replacement."),
  nodes: bounds(z.number()).optional().describe("How many running nodes are affected."),
  outsidePools: z.literal(true).optional().describe("True if it affects only nodes that no pool describes."),
  someNodes: z
    .literal(true)
    .optional()
    .describe("True if only the pool's nodes that `reason` describes are affected."),
  surge: z
    .number()
    .optional()
    .describe("The maximum number of surge nodes (extra nodes that are added temporarily)."),
  leadsTo: z
    .object({ address: z.string(), level: z.enum(LEVELS) })
    .optional()
    .describe(
      "On a harmless impact, the worst impact that this resource's change causes in another resource.",
    ),
  safer: fix.optional(),
});

const capacity = bounds(z.record(z.enum(["nodes", "cpus", "memoryGib", "gpus", "pods"]), z.number()));

const cost = bounds(z.number())
  .extend({
    expected: z
      .number()
      .optional()
      .describe("The cost at the node pools' expected node counts. Absent if no pool sets `size.expected`."),
    running: z.literal(true).optional().describe("True if `expected` uses the node counts of a snapshot."),
    leftOut: strings,
    assumed: strings,
  })
  .describe("In US dollars per month, without the items in `leftOut`, which have no known price.");

const estimate = z.object({
  pools: z.array(
    z.object({
      name: z.string(),
      capacity,
      sized: z.boolean(),
      uncounted: z.array(z.enum(["nodes", "cpus", "memoryGib", "gpus", "pods"])).optional(),
      expectedNodes: z
        .number()
        .optional()
        .describe("The pool's `size.expected`, limited to the pool's minimum and maximum size."),
      cost,
    }),
  ),
  capacity,
  cost,
  poolsWithoutExpectedNodes: strings
    .optional()
    .describe(
      "Autoscaled pools that have no `size.expected`. The expected cost counts them at their minimum.",
    ),
  lines: z.array(
    cost.extend({
      kind: z.enum([
        "Machines",
        "Accelerators",
        "Disks",
        "Licences",
        "Control plane",
        "Extended support",
        "NAT",
      ]),
    }),
  ),
  quotas: z.array(z.object({ quota: z.string(), vcpus: z.number() })),
});

const workload = z.object({
  namespace: z.string(),
  name: z.string(),
  kind: z.string().describe("The pods' controller, such as Deployment. It is Pod for a pod that has none."),
  pool: z.string(),
  outcome: z.enum(OUTCOMES),
  reason: z.string(),
  remedy: z.string(),
  risk: z
    .enum(["blocked", "unschedulable", "lost", "downtime"])
    .optional()
    .describe("With the outcome at-risk, the outcome that is possible."),
  shortfall: z
    .string()
    .optional()
    .describe(
      "What the nodes lack, such as 3 CPUs, if pods of one of these workloads are sure to stay pending.",
    ),
  system: z.literal(true).optional().describe("True if Kubernetes or the cloud runs the workload."),
  budgetIgnored: z
    .literal(true)
    .optional()
    .describe("True if the workload is blocked, and the cloud deletes its pods at once even so."),
  later: z.literal(true).optional().describe("True if the cloud drains the pool by itself after the apply."),
});

const readinessLine = z.object({
  rule: z.string(),
  title: z.string(),
  status: z.enum(["passed", "failed", "not-checked"]),
  severity: finding.shape.severity.optional().describe("The severity of a failed line's worst finding."),
  evidence: strings,
});

const actions = z.object({
  resource_changes: z
    .array(resourceChange)
    .describe("The planned resource changes, in the format of `terraform show -json`."),
  documents: z
    .array(documentChange)
    .optional()
    .describe(
      "The YAML that kubectl and Helm apply. It is not included in `counts`, and is absent if there is none.",
    ),
  impacts: z.array(impact),
  counts,
});

const unreviewed = z.object({
  records: z.array(z.object({ title: z.string(), by: z.string().optional(), at: timestamp.optional() })),
  differences: strings,
  ifWrong: actions.describe(
    "The extra actions that Terraform would take if Slipway's record of the cluster is wrong, because the unreviewed updates never happened in the cloud.",
  ),
});

/** `satisfies` checks that every value of this schema is a `PlanJson`, and the route's handler checks the reverse. */
export const planResponse = actions.extend({
  findings: z.array(finding),
  unseenNodes: strings
    .optional()
    .describe(
      "A sentence for each kind of node that the design does not describe, and that `impacts` leaves out.",
    ),
  workloads: z
    .array(workload)
    .optional()
    .describe("The workloads that the change harms, the worst first. Absent if no drain was simulated."),
  notSimulated: strings.optional().describe("Why some pods that the change may move were not simulated."),
  readiness: z
    .array(readinessLine)
    .optional()
    .describe("The lines of the checklist that apply to the change."),
  snapshot: z
    .object({ collectedAt: timestamp.optional(), nodes: z.int(), pods: z.int() })
    .optional()
    .describe("The snapshot that the change was checked against."),
  estimate: z.object({ before: estimate.optional(), after: estimate }),
  renames: z
    .array(fromTo)
    .describe("The renamed node pools. Each is replaced by a new node pool with the new name."),
  provider: z.object({ source: z.string(), version: z.string() }),
  headline,
  stateMove: fromTo.optional(),
  unreviewed: unreviewed
    .optional()
    .describe(
      "Updates to Slipway's record of the cluster that nobody reviewed, such as imports and drift. Lists only those since approved Terraform files were last exported.",
    ),
}) satisfies z.ZodType<PlanJson>;

export const PLAN = operation({
  route: "GET /changes/{id}/plan",
  summary: "Get a change's plan, in the same format as slipway plan",
  access: "viewer",
  query: z.strictObject({ format: oneOf(["json", "text"]).default("json") }),
  response: planResponse,
});
