/** The title of a change that nobody has named. It says what the change does, the most important edit first. */
import { dequal as equal } from "dequal";
import { isPlanPlaceholder } from "../../design/assumed";
import { groupBy } from "../../design/collections";
import { describeValue } from "../../design/describe-value";
import type { Design, Pool } from "../../design/design";
import { fieldValue, labelOf, type Field } from "../../design/fields";
import { isNodePoolAddress, nodePoolAddress } from "../../design/karpenter-pool";
import { formatPath, itemNamed, poolNamed, type Path } from "../../design/path";
import { capitalize, listOf, plural } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import type { PoolModel } from "../../engine/model";
import type { Review } from "../../engine/review";
import { compareVersions } from "../../kubernetes/versions";
import { changedDocuments } from "../../terraform/documents";
import { clusterChange, isListed, type Action } from "../../terraform/plan/plan";
import { runningDesign } from "../../terraform/state";
import { holderAt, linksOf } from "../templates/template";

type TitleInput = Pick<Review, "cloud" | "design" | "baseline" | "plan">;
type Update = TitleInput & { before: Design };

/** A title with several edits must fit on one line of a list. A title of the API has at most 200 characters. */
const LENGTH = { combined: 90, total: 200 };

/** Labels that start with a name keep their capital letter. */
const STARTS_WITH_NAME =
  /^(\S+[A-Z\d]|\S+ [A-Z][a-z]|Kubernetes|Azure|Windows|Linux|Spot|Terraform|Fargate|Autopilot)/;

const poolsText = ({ poolNoun }: Cloud, names: string[]) =>
  names.length > 2 ? plural(names.length, names.some(isNodePoolAddress) ? "pool" : poolNoun) : listOf(names);

const nodesText = ({ nodes: { min, max } }: PoolModel) => (min === max ? `${max}` : `${min}–${max}`);

const isPlaceholder = ({ before, design }: Update, path: Path, pool?: Pool) =>
  [before, design].some((side) => isPlanPlaceholder(side, path, pool));

const differs = (field: Field, before: object, after: object) =>
  !equal(fieldValue(field, before), fieldValue(field, after));

/** One edit. `subject` is the names of the pools that it applies to, and is empty for the cluster. */
type Wording = (subject: string) => string;

/** Only numbers and options are quoted, since free text can be long or private. */
function fieldWording(field: Field, value: unknown, fullLabel = field.label): Wording {
  const label = fullLabel.replace(/ \(.*\)$/, "");
  const name = STARTS_WITH_NAME.test(label) ? label : label.charAt(0).toLowerCase() + label.slice(1);
  const on = (word: string, subject: string) => subject && ` ${word} ${subject}`;
  if (field.kind === "toggle") return (pools) => `turn ${value ? "on" : "off"} ${name}${on("for", pools)}`;
  const isQuoted = value !== undefined && ["number", "choice", "machine"].includes(field.kind);
  const unit = field.unit ?? /\((.*)\)$/.exec(field.label)?.[1];
  const to = isQuoted
    ? ` to ${describeValue({ ...field, unit: field.kind === "number" ? unit : undefined }, value)}`
    : "";
  return (pools) => `change ${name}${on("of", pools)}${to}`;
}

function argumentWordings(before: Pool["arguments"], after: Pool["arguments"]): Wording[] {
  return Object.keys({ ...before, ...after })
    .filter((key) => !equal(before[key], after[key]))
    .map((key) => (pools) => `change ${key}${pools && ` of ${pools}`}`);
}

const versionVerb = (from: string, to: string) => (compareVersions(to, from) < 0 ? "downgrade" : "upgrade");

function controlPlaneEdits(update: Update): string[] {
  const [from, to] = [update.before.cluster.version, update.design.cluster.version];
  if (from === to || isPlaceholder(update, ["cluster", "version"])) return [];
  return [`${versionVerb(from, to)} the control plane to ${to}`];
}

function poolsWith({ cloud, plan }: Update, verb: string, action: Action): string[] {
  const renamed = new Set(plan.renames.flatMap(({ from, to }) => [from, to]));
  const names = plan.pools
    .flatMap((change) => (change.action === action && !change.deposed ? (change.source.pool ?? []) : []))
    .filter((name) => !renamed.has(name));
  const noun = names.length > 2 ? "" : `${cloud.poolNoun}${names.length > 1 ? "s" : ""} `;
  const addresses = changedDocuments(plan).flatMap((change) =>
    change.action === action && isNodePoolAddress(change.address) ? change.address : [],
  );
  return [
    ...(names.length > 0 ? [`${verb} ${noun}${poolsText(cloud, names)}`] : []),
    ...(addresses.length > 0 ? [`${verb} ${poolsText(cloud, addresses)}`] : []),
  ];
}

function poolWordings(
  update: Update,
  [old, pool]: [Pool, Pool],
  [was, now]: [PoolModel, PoolModel],
): Wording[] {
  const [from, to] = [was.version, now.version];
  const isUpgraded = from && to && from !== to && !isPlaceholder(update, ["version"], pool);
  const isResized = !equal(was.nodes, now.nodes) && !was.sizeUnknown && !now.sizeUnknown;
  const wordings: Wording[] = [];
  if (isUpgraded) wordings.push((pools) => `${versionVerb(from, to)} ${pools} to ${to}`);
  if (isResized)
    wordings.push(
      (pools) =>
        `resize ${pools} from ${nodesText(was)} to ${nodesText(now)} ${nodesText(now) === "1" ? "node" : "nodes"}`,
    );
  if (equal(old, pool)) return wordings;
  const covered = ["name", isUpgraded && "version", isUpgraded && "pinReason", isResized && "size"];
  const fields = update.cloud.poolFields.filter(
    (field) =>
      !covered.includes(String(field.path[0])) &&
      differs(field, old, pool) &&
      !isPlaceholder(update, field.path, pool),
  );
  return [
    ...wordings,
    ...fields.map((field) =>
      fieldWording(field, fieldValue(field, pool), labelOf(field, { design: update.design, pool })),
    ),
    ...argumentWordings(old.arguments, pool.arguments),
  ];
}

/** The same edit of several pools is one edit. */
function poolEdits(update: Update): string[] {
  const { cloud, before, design, plan } = update;
  const [modelBefore, model] = [cloud.clusterModel(before), cloud.clusterModel(design)];
  const edits = design.pools.flatMap((pool) => {
    const { name } = pool;
    const oldName = plan.renames.find(({ to }) => to === name)?.from ?? name;
    const [old, was, now] = [
      poolNamed(before, oldName),
      poolNamed(modelBefore, oldName),
      poolNamed(model, name),
    ];
    if (!old || !was || !now) return [];
    return poolWordings(update, [old, pool], [was, now]).map((wording) => ({ name, wording }));
  });
  const karpenterEdits = (design.karpenterPools ?? []).flatMap((pool) => {
    const old = itemNamed(before.karpenterPools, pool.name);
    const fields = cloud.karpenter?.poolFields.filter((field) => old && differs(field, old, pool)) ?? [];
    return fields.map((field) => ({
      name: nodePoolAddress(pool),
      wording: fieldWording(field, fieldValue(field, pool)),
    }));
  });
  return [...groupBy([...edits, ...karpenterEdits], ({ wording }) => wording("")).values()].map((same) =>
    same[0].wording(
      poolsText(
        cloud,
        same.map(({ name }) => name),
      ),
    ),
  );
}

function clusterEdits(update: Update): string[] {
  const { cloud, before, design } = update;
  // A version is described by what it does to the control plane and the pools.
  const fields = cloud.fields.filter(
    (field) =>
      !["cluster.version", "cluster.nodeVersion"].includes(formatPath(field.path)) &&
      differs(field, before, design) &&
      !isPlaceholder(update, field.path),
  );
  return [
    ...fields.map((field) => fieldWording(field, fieldValue(field, design))),
    ...argumentWordings(before.cluster.arguments, design.cluster.arguments),
  ].map((wording) => wording(""));
}

/** For a plan that changes resources although no setting differs, such as a forced replacement. */
function resourceEdits(update: Update): string[] {
  const pools = [...poolsWith(update, "replace", "replace"), ...poolsWith(update, "update", "update")];
  const [first, ...others] = [...update.plan.changes.filter(isListed), ...changedDocuments(update.plan)];
  if (pools.length > 0 || !first) return pools;
  const verb = {
    create: "create",
    delete: "destroy",
    replace: "replace",
    update: "update",
    "no-op": "update",
  };
  if (others.length === 0) return [`${verb[first.action]} ${first.address}`];
  return [`change ${plural(others.length + 1, "resource")}`];
}

/** For a change that edits only links to templates, which Terraform never sees. */
function linkEdits({ cloud, before, design }: Update): string[] {
  const [old, links] = [linksOf(before), linksOf(design)];
  const edits = [...old, ...links].flatMap(({ at }) => {
    const [was, now] = [before, design].map((side) => holderAt(side, at)?.template);
    if (was?.id === now?.id && was?.version === now?.version) return [];
    const [verb, rest] = !now
      ? ["unlink", `from the template ${was?.name}`]
      : was?.id === now.id
        ? ["update", `to version ${now.version} of the template ${now.name}`]
        : ["link", `to the template ${now.name}`];
    return { verb, rest, name: String(at[1] ?? "the cluster") };
  });
  return [...groupBy(edits, ({ verb, rest }) => `${verb} ${rest}`).values()].map(
    (same) =>
      `${same[0].verb} ${poolsText(cloud, [...new Set(same.map(({ name }) => name))])} ${same[0].rest}`,
  );
}

function updateTitle(update: Update): string {
  const { plan, design } = update;
  const replacesCluster = clusterChange(plan)?.action === "replace";
  const edits = [
    ...(replacesCluster ? ["replace the cluster"] : []),
    ...controlPlaneEdits(update),
    ...plan.renames.map(({ from, to }) => `rename ${from} to ${to}`),
    ...poolsWith(update, "remove", "delete"),
    ...poolsWith(update, "add", "create"),
    ...poolEdits(update),
    ...clusterEdits(update),
  ];
  const [first, ...others] = edits.length > 0 ? edits : [...resourceEdits(update), ...linkEdits(update)];
  if (!first) return `No changes to ${design.name}`;
  if (others.length === 0) return capitalize(first);
  const both = `${first}, and ${others[0]}`;
  if (others.length === 1 && both.length <= LENGTH.combined) return capitalize(both);
  // A pool's replacement must not disappear among the edits that are only counted.
  const [replacement] = replacesCluster ? [] : poolsWith(update, "replace", "replace");
  return capitalize(
    replacement
      ? `${replacement} (${plural(others.length + 1, "edit")} in total)`
      : `${first}, and ${plural(others.length, "more edit")}`,
  );
}

function fullTitle(review: TitleInput): string {
  const { design, baseline, plan } = review;
  if (design.retired) return `Retire ${design.name}`;
  if (!plan.terraformVersion && (baseline?.state.found || plan.imports.length > 0))
    return `Start managing ${design.name} with Slipway`;
  const before = runningDesign(baseline);
  return before ? updateTitle({ ...review, before }) : `Create ${design.name}`;
}

export const defaultTitle = (review: TitleInput) => fullTitle(review).slice(0, LENGTH.total).toWellFormed();

/** The title of the change that continues another. The prefix of an earlier continuation is not repeated. */
export const followUpTitle = (prefix: "Finish" | "Continue", title: string) =>
  `${prefix}: ${title.replace(/^((Finish|Continue): )+/, "")}`.slice(0, LENGTH.total).toWellFormed();
