import { dequal as equal } from "dequal";
import { argumentName } from "../../design/arguments";
import type { Path } from "../../design/path";
import { listOf } from "../../design/words";
import { holdsEncodedText } from "../base64";
import { forcingPaths, type Doubt, type Plan, type ResourceChange } from "../plan/plan";
import type { ProviderModel } from "../provider-model";
import type { Value } from "../state";
import { UNKNOWN } from "../values";
import { circumstancesOf, indirectCauseText, namesOf } from "./circumstances";
import type { TextLine } from "./text-diff";
import { encodedLines, inline } from "./text-values";
import { diffTree, type DiffNode } from "./tree";

/** One row of the structured plan. */
export interface ArgumentChange {
  path: Path;
  label: string;
  action: "add" | "remove" | "change";
  before?: string;
  after?: string;
  /** For user data, a diff of its text, in place of `before` and `after`. */
  lines?: TextLine[];
  forces: boolean;
  mayForce: boolean;
}

/** `tags_all` only repeats `tags`. */
const repeatsTags = ({ name }: DiffNode) => name === "tags_all";

function rowsOf(node: DiffNode, changedPaths: Path[]): ArgumentChange[] {
  const { path, changeKind, forces, mayForce } = node;
  if (changeKind === "same") return [];
  const row = { path, label: argumentName(path), action: changeKind, forces, mayForce };
  if (node.kind === "block") {
    if (!node.children && !node.leftToCloud) return [{ ...row, after: inline(UNKNOWN) }];
    const inner = node.children?.flatMap((child) => rowsOf(child, changedPaths)) ?? [];
    const needsOwnRow =
      forces || mayForce || (node.children && changeKind !== "change" && inner.length === 0);
    return needsOwnRow ? [row, ...inner] : inner;
  }
  const isDerived = node.leftToCloud || node.entry.readOnly || repeatsTags(node);
  if (isDerived && !forces && !changedPaths.some((other) => equal(other, path))) return [];
  const lines = holdsEncodedText(node.name) && encodedLines(node.before, node.after);
  if (lines) return [{ ...row, lines }];
  const show = (value?: Value) =>
    value === undefined ? undefined : node.entry.sensitive ? "(sensitive value)" : inline(value);
  return [{ ...row, before: show(node.before), after: show(node.after) }];
}

/** The changed arguments, starting with those that force replacement. Computed values are left out. */
export function argumentChanges(
  cloud: { providerModel: ProviderModel },
  change: ResourceChange,
): ArgumentChange[] {
  const weight = ({ forces, mayForce }: ArgumentChange) => (forces ? 0 : mayForce ? 1 : 2);
  return diffTree(cloud.providerModel, change)
    .flatMap((node) => rowsOf(node, change.changedPaths))
    .sort((a, b) => weight(a) - weight(b));
}

/** Why a resource gets its action, in sentences. They end with `impactReason`, and do not repeat a cause that it gives. */
export function explain(change: ResourceChange, plan: Plan, impactReason?: string): string[] {
  const indirectCauses = change.indirectCauses?.filter(
    (cause) => !impactReason?.includes(indirectCauseText(cause)),
  );
  const forcing = forcingPaths(change);
  const followed = change.causes.flatMap((cause) => (cause.kind === "trigger" ? [cause.address] : []));
  const doubted = (reason: Doubt["reason"]) =>
    change.doubts.filter((d) => d.reason === reason).map((d) => d.path);
  const [unmeasured, cloudChosen, viaReference] = [
    doubted("unmeasured"),
    doubted("cloud-value"),
    doubted("reference"),
  ];
  const { pool, main } = change.source;
  const rename =
    main && !change.deposed ? plan.renames.find(({ from, to }) => pool === from || pool === to) : undefined;
  const sentences = [
    rename &&
      (change.action === "delete"
        ? `Renamed to ${rename.to}. A pool cannot be renamed in place, so the old pool and its nodes are destroyed.`
        : `Renamed from ${rename.from}. The renamed pool starts with new nodes.`),
    plan.terraformVersion !== undefined &&
      plan.imports.some(({ address }) => address === change.address) &&
      "Imported.",
    ...circumstancesOf({ ...change, indirectCauses }),
    forcing.length > 0 && `Replaced because changing ${namesOf(forcing)} forces replacement.`,
    followed.length > 0 && `Replaced together with ${listOf(followed)}.`,
    change.action === "replace" &&
      (change.createFirst
        ? "The new resource is created before the old one is destroyed."
        : "The old resource is destroyed before the new one is created."),
    cloudChosen.length > 0 &&
      `The cloud chose the current value of ${namesOf(cloudChosen)}, which Slipway cannot see. If your new value matches it, this argument does not force replacement.`,
    viaReference.length > 0 &&
      `The value of ${namesOf(viaReference)} comes from your own Terraform, which Slipway cannot see. If the value is unchanged, it does not force replacement.`,
    change.action === "update" &&
      unmeasured.length > 0 &&
      `May be replaced: Slipway does not know whether changing ${namesOf(unmeasured)} forces replacement. Check the output of terraform plan.`,
    change.fromRelease &&
      "This resource changes because Slipway was updated since the last export, and now generates different Terraform for it.",
    impactReason,
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}
