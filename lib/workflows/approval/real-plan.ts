/** Reduces Terraform's own plan to the parts that `verify` compares, and removes all sensitive values. */
import * as z from "zod";
import { tableKey } from "../../design/arguments";
import type { Json } from "../../design/json-value";
import { applyEdits, formatPath } from "../../design/path";
import { variablePaths } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import { holdsEncodedText } from "../../terraform/base64";
import {
  changedLeaves,
  kindsIn,
  KNOWN_AFTER_APPLY,
  leavesOf,
  withPlaceholders,
  type Leaves,
} from "../../terraform/leaves";
import type { Plan, ResourceChange } from "../../terraform/plan/plan";
import type { ShownPlan, ShownResource } from "../../terraform/plan/shown";
import { entriesOf, type Entry } from "../../terraform/provider-table";

export const SENSITIVE = "(sensitive value)";

const json = z.custom<Json>().meta({ description: "Any JSON." });

export const realPlanSchema = z.strictObject({
  terraform: z.string().max(100),
  resources: z.array(
    z.strictObject({
      address: z.string(),
      actions: z.array(z.string()),
      own: z
        .boolean()
        .describe(
          "True if the resource is in your own Terraform, not in the files that Slipway exported. Slipway stores its planned action, but not its values.",
        ),
      allowed: z
        .boolean()
        .optional()
        .describe(
          "True if the plan destroys or replaces the resource, and you permitted that with slipway verify --allow.",
        ),
      forces: z.array(z.string()),
      values: z
        .array(z.strictObject({ path: z.string(), before: json, after: json }))
        .describe("For an updated resource, the values that change. For a new resource, all its values."),
    }),
  ),
});
export type RealPlan = z.infer<typeof realPlanSchema>;
export type RealPlanResource = RealPlan["resources"][number];

export const destroys = (actions: string[]) => actions.includes("delete");

function stringsIn(values: Json | undefined, where: Json | undefined): string[] {
  if (typeof values === "string") return where === true && values ? [values] : [];
  if (typeof values !== "object" || values === null || !where) return [];
  return Object.entries(values).flatMap(([step, inner]) =>
    stringsIn(inner, where === true || (where as Leaves)[step]),
  );
}

function valuesOf(
  entries: Record<string, Entry>,
  { change }: ShownResource,
  approved: ResourceChange | undefined,
): RealPlanResource["values"] {
  // Terraform does not mark an imported value that the bundle writes with nonsensitive.
  const variables = applyEdits<Json>(
    {},
    [approved?.before, approved?.after]
      .flatMap((own) => variablePaths(own))
      .sort((a, b) => b.length - a.length)
      .map((path) => ({ path, value: true })),
  );
  const leaves = (values?: Json, ...marks: [Json | undefined, string][]) =>
    leavesOf(
      marks.reduce(
        (own, [where, mark]) => withPlaceholders(own, where, mark),
        withPlaceholders(values, false, ""),
      ),
      kindsIn(entries),
    );
  const known: [Json | undefined, string] = [change.after_unknown, KNOWN_AFTER_APPLY];
  const [before, after] = [leaves(change.before), leaves(change.after, known)];
  // A secret may be marked on one side only, so each side is masked by both.
  const masks: [Json | undefined, string][] = [
    [change.before_sensitive, SENSITIVE],
    [change.after_sensitive, SENSITIVE],
    [variables, SENSITIVE],
  ];
  const [safeBefore, safeAfter] = [leaves(change.before, ...masks), leaves(change.after, known, ...masks)];
  // A provider copies values without their marks, as from tags to tags_all.
  const secrets = new Set([
    ...stringsIn(change.before, change.before_sensitive),
    ...stringsIn(change.after, change.after_sensitive),
    ...[change.before, change.after].flatMap((side) => stringsIn(side, variables)),
  ]);
  const show = (path: string, plain: Leaves, safe: Leaves) => {
    const entry = entries[tableKey(path)];
    if (!(path in plain)) return null;
    const secret =
      (entry && "sensitive" in entry) || stringsIn(safe[path], true).some((text) => secrets.has(text));
    return secret ? SENSITIVE : (safe[path] ?? SENSITIVE);
  };
  const paths = Object.keys(change.actions.join() === "update" ? changedLeaves(before, after) : after);
  return paths.map((path) => ({
    path,
    // The old user data comes from the cloud, where anyone may have put a secret in it.
    before: holdsEncodedText(path) && path in before ? SENSITIVE : show(path, before, safeBefore),
    after: after[path] === KNOWN_AFTER_APPLY ? KNOWN_AFTER_APPLY : show(path, after, safeAfter),
  }));
}

/** `plan` is Terraform's plan of the bundle that `approved` predicts. */
export function readRealPlan(cloud: Cloud, approved: Plan, plan: ShownPlan, allow: string[] = []): RealPlan {
  const { types, table } = cloud.providerModel;
  const addresses = new Map(approved.changes.map((change) => [change.address, change]));
  const resources = plan.resource_changes.flatMap((resource): RealPlanResource[] => {
    const { mode, type, change, previous_address: from } = resource;
    const moves = from !== undefined && addresses.has(from);
    const address = moves ? from : resource.address;
    // A cluster or pool that is in the state and in no file was an earlier bundle's.
    const orphan =
      change.actions.join() === "delete" && !resource.module_address && Object.values(types).includes(type);
    const own = !addresses.has(address) && !orphan;
    const idle = change.actions.join() === "no-op";
    if (mode !== "managed" || (own && idle)) return [];
    return [
      {
        address,
        own,
        ...(destroys(change.actions) && allow.includes(resource.address) && !moves && { allowed: true }),
        actions: moves ? ["move"] : change.actions,
        forces: own ? [] : (change.replace_paths?.map(formatPath) ?? []),
        values: own || idle ? [] : valuesOf(entriesOf(table, type), resource, addresses.get(address)),
      },
    ];
  });
  return { terraform: plan.terraform_version, resources };
}
