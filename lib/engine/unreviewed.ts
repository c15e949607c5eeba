import { dequal as equal } from "dequal";
import type { Json } from "../design/json-value";
import { documentChanges } from "../terraform/documents";
import { changedLeaves, predictedLeaves } from "../terraform/leaves";
import { entriesOf } from "../terraform/provider-table";
import { leafEdit } from "../terraform/render/text-diff";
import type { Baseline, BaselineRecord } from "../terraform/state";
import type { Cloud } from "./cloud";
import { planAgainst, type PlannedBundle, type PlanWithImpacts } from "./plan-against";

export interface Unreviewed {
  records: BaselineRecord[];
  /** One sentence for each change that the records made to the baseline's resources. */
  differences: string[];
  /** What Terraform does beyond the plan if the cloud is still as the last approved bundle left it. */
  ifWrong: PlanWithImpacts;
}

const valueText = (value: Json | undefined) =>
  value === undefined || value === null ? "unset" : JSON.stringify(value);

const RECORDED = {
  create: "exists",
  delete: "does not exist",
  update: "has other settings",
  replace: "has other settings",
};

function differencesBetween({ providerModel }: Cloud, approved: Baseline, recorded: Baseline): string[] {
  const before = new Map(approved.state.resources.map((resource) => [resource.address, resource]));
  const differences = recorded.state.resources.flatMap(({ address, type, values }) => {
    const old = before.get(address);
    before.delete(address);
    if (!old) return `Slipway now records that ${address} exists.`;
    if (equal(old.values, values)) return [];
    const entries = entriesOf(providerModel.table, type);
    const was = predictedLeaves(entries, old.values);
    return Object.entries(changedLeaves(was, predictedLeaves(entries, values))).map(([path, now]) => {
      const edit = leafEdit(path, was[path], now);
      return edit
        ? `${address}: the record of ${path} ${edit}.`
        : `${address}: ${path} is recorded as ${valueText(now)}, and was ${valueText(was[path])}.`;
    });
  });
  return [
    ...[...before.keys()].map((address) => `Slipway now records that ${address} does not exist.`),
    ...differences,
    ...documentChanges(approved.state.documents, recorded.state.documents).flatMap(({ address, action }) =>
      action === "no-op" ? [] : `Slipway now records that ${address} ${RECORDED[action]}.`,
    ),
  ];
}

/** Plans the same files against the last approved bundle's resources, and keeps what comes out differently. */
export function unreviewedIn(bundle: PlannedBundle & { baseline?: Baseline }): Unreviewed | undefined {
  const { cloud, baseline, plan } = bundle;
  if (!baseline?.unreviewed) return undefined;
  const { records, approved = baseline } = baseline.unreviewed;
  const imported = new Set(plan.imports.map(({ address }) => address));
  const ifWrong = planAgainst(bundle, approved, ({ address, action, before, changedPaths }, shown) => {
    // Terraform never creates what it is told to import: if that is missing, the plan fails.
    if (action === "no-op" || (action === "create" && imported.has(address))) return false;
    if (shown?.action !== action) return true;
    return action === "update" && !(equal(changedPaths, shown.changedPaths) && equal(before, shown.before));
  });
  return { records, differences: differencesBetween(cloud, approved, baseline), ifWrong };
}
