/** Compares Terraform's own plan with the approved plan. */
import { tableKey } from "../../design/arguments";
import type { Json } from "../../design/json-value";
import { listOf } from "../../design/words";
import { variablePaths } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import { actionsOf } from "../../engine/plan-json";
import { holdsEncodedText } from "../../terraform/base64";
import {
  hasPlaceholder,
  isLeftToCloud,
  KNOWN_AFTER_APPLY,
  leavesMatch,
  predictedLeaves,
  textParts,
  UNSEEN,
} from "../../terraform/leaves";
import { otherForm } from "../../terraform/normalizations";
import type { Plan, ResourceChange } from "../../terraform/plan/plan";
import { entriesOf, type Entry } from "../../terraform/provider-table";
import { leafEdit } from "../../terraform/render/text-diff";
import { addressesOf } from "../../terraform/resources";
import { destroys, SENSITIVE, type RealPlan, type RealPlanResource } from "./real-plan";

const VERBS: Record<string, string> = {
  "no-op": "does not change it",
  create: "creates it",
  update: "updates it in place",
  delete: "destroys it",
  "delete,create": "replaces it",
  "create,delete": "replaces it (create before destroy)",
  forget: "removes it from the state without destroying it",
  "create,forget": "creates a new object and removes the old object from the state",
  move: "moves it to another address",
};

export const verbOf = (actions: string[]) => VERBS[actions.join()] ?? actions.join(" and ");

/** Whether the real action is allowed by the approved one. Doing less than was approved is allowed. */
function covers(approved: ResourceChange, real: string): boolean {
  if (real === "no-op" || real === actionsOf(approved).join()) return true;
  if (approved.action === "replace") return real === "create" || real === "update";
  return approved.action === "update" && approved.doubts.length > 0 && real.includes(",");
}

const isUnknown = (value: Json | undefined) =>
  hasPlaceholder(KNOWN_AFTER_APPLY, value) || (hasPlaceholder(UNSEEN, value) && !textParts(value));

const valueText = (value: Json | undefined) =>
  value === undefined || value === null ? "null" : JSON.stringify(value);

function valueDifferences(
  entries: Record<string, Entry>,
  approved: ResourceChange,
  real: RealPlanResource,
): string[] {
  const [before, after] = [approved.before, approved.after].map((values) => predictedLeaves(entries, values));
  const isUpdate = real.actions.join() === "update";
  const unexpected = real.values.flatMap(({ path, before: was, after: value }) => {
    const wanted = after?.[path];
    if (isUnknown(wanted) || hasPlaceholder(KNOWN_AFTER_APPLY, value)) return [];
    // The cloud fills in a whole block only at creation.
    const clouds = isUpdate ? entries[tableKey(path)]?.computed : isLeftToCloud(entries, path);
    if (wanted === undefined && clouds) return [];
    if (!hasPlaceholder(SENSITIVE, value) && !leavesMatch(wanted, value)) {
      const edit = leafEdit(path, wanted, value);
      return edit
        ? `compared with the expected text, ${path} ${edit}`
        : `${path} becomes ${valueText(value)}, but the expected value is ${valueText(wanted)}`;
    }
    const expected =
      !isUpdate || hasPlaceholder(UNSEEN, before?.[path]) || !leavesMatch(before?.[path], wanted);
    if (expected) return [];
    const how = holdsEncodedText(path) ? "" : ` from ${valueText(was)} to ${valueText(value)}`;
    return `${path} changes${how}, but the expected plan does not change it`;
  });
  if (isUpdate || real.actions.join() === "delete") return unexpected;
  const within = (path: string) =>
    real.values.some((own) => `${path}.`.startsWith(`${own.path}.`) || path.startsWith(`${own.path}[`));
  const dropped = Object.entries(after ?? {}).filter(
    ([path, value]) => !within(path) && !isUnknown(value) && !isLeftToCloud(entries, path),
  );
  return [
    ...unexpected,
    ...dropped.map(([path, value]) =>
      holdsEncodedText(path)
        ? `${path} is not set, but the expected plan sets it`
        : `${path} is not set, but the expected value is ${valueText(value)}`,
    ),
  ];
}

/** Leaves out each update of a timeout, or that only restates a value which the cloud reports in another form. */
function withoutRewrites({ providerModel }: Cloud, { type }: ResourceChange, real: RealPlanResource) {
  if (real.actions.join() !== "update") return real;
  const values = real.values.filter(
    ({ path, before, after }) =>
      !path.startsWith("timeouts[") &&
      !otherForm(providerModel, { type, key: tableKey(path) }, after, before)?.unstable,
  );
  return {
    ...real,
    values,
    actions: values.length === 0 && real.values.length > 0 ? ["no-op"] : real.actions,
  };
}

/**
 * Describes each difference in one sentence. Values known only after apply are ignored, and so are the user's own
 * resources unless they are destroyed.
 */
export function differencesFrom(cloud: Cloud, approved: Plan, real: RealPlan): string[] {
  const changes = new Map(approved.changes.map((change) => [change.address, change]));
  const seen = new Set(real.resources.map(({ address }) => address));
  const missing = approved.changes.filter(({ address, action }) => action !== "delete" && !seen.has(address));
  const differences = real.resources.flatMap((reported) => {
    const change = changes.get(reported.address);
    const resource = change ? withoutRewrites(cloud, change, reported) : reported;
    const { address, actions, own, allowed, forces } = resource;
    if (actions.join() === "no-op" || (own && !destroys(actions))) return [];
    // An import block loses a variable's sensitive mark, and restoring it is an update of no value.
    const isEmptyUpdate = actions.join() === "update" && resource.values.length === 0;
    if (isEmptyUpdate && variablePaths(change?.after).length > 0) return [];
    const because = forces.length > 0 ? `, because of ${listOf(forces)}` : "";
    if (!(allowed && destroys(actions)) && !(change && covers(change, actions.join())))
      return `${address}: Terraform ${verbOf(actions)}${because}. The expected plan ${change ? verbOf(actionsOf(change)) : "does not include it"}.`;
    if (!change) return [];
    const entries = entriesOf(cloud.providerModel.table, change.type);
    return valueDifferences(entries, change, resource).map((text) => `${address}: ${text}.`);
  });
  if (missing.length > 0)
    differences.push(
      `Terraform's plan does not include ${listOf(addressesOf(missing))}. Run terraform plan on all the exported files, as the root module.`,
    );
  return differences;
}
