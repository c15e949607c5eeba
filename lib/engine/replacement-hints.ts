import { dequal as equal } from "dequal";
import type { Design, Pool } from "../design/design";
import { editField } from "../design/edit";
import { fieldValue, type Field } from "../design/fields";
import { memoize } from "../design/memoize";
import { applyEdits, poolNamed, valueAt, type Edit } from "../design/path";
import { runningDesign, type Baseline } from "../terraform/state";
import type { Cloud } from "./cloud";
import { trialChanges } from "./predict/predict";
import type { Review } from "./review";

/** What an edit replaces. `ignored` is one that Terraform does not carry out. */
export type ReplacementScope = "cluster" | "pool" | "network" | "ignored";

export interface ReplacementHints {
  /** What any edit of the field replaces. */
  replaces?: ReplacementScope;
  /** Where that depends on the new value: the values that replace something. */
  byValue?: Record<string, ReplacementScope>;
}

const WORST_FIRST: ReplacementScope[] = ["cluster", "pool", "network"];

/** Any text but JSON in such a field would be read as YAML, whose parser the designer may not have loaded. */
const isCode = (field: Field) => field.kind === "text" && field.multiline === "code";

/** Values to try in a field. The caller drops those that are invalid or equal to the current value. */
function trialValues(field: Field, current: unknown, suggested: string[]): unknown[] {
  if (isCode(field)) return ['{"a": "a"}'];
  switch (field.kind) {
    case "toggle":
      return [!current];
    case "choice":
      return field.options.map(({ value }) => value);
    case "choices":
      return [[], field.options.map(({ value }) => value)];
    case "number":
      return [Number(current ?? field.min) + 1, Number(current) - 1];
    case "list":
      return [...suggested, "a", "192.0.2.0/24"].map((item) => [
        ...(Array.isArray(current) ? current : []),
        item,
      ]);
    case "map":
      return [{ ...(current as object), a: "a" }];
    case "rows":
      return [
        [],
        [
          Object.fromEntries(
            field.columns
              .filter((c) => !isCode(c))
              .map((c) => [c.path[0], c.schema.safeParse(undefined).data ?? "a"]),
          ),
        ],
      ];
    default:
      if (isCode(field)) return ["{}"];
      return [...suggested, `${typeof current === "string" ? current : ""}a`, "192.0.2.0/28"];
  }
}

/** An edit in a section that the design left out gives the section only one field, and parsing adds the others. */
function trialDesign(cloud: Cloud, design: Design, edits: Edit[]): Design {
  const edited = applyEdits(design, edits);
  const addsSection = edits.some(({ path }) => valueAt(design, path.slice(0, -1)) === undefined);
  return addsSection ? (cloud.schema.safeParse(edited).data ?? design) : edited;
}

function replacedBy(cloud: Cloud, design: Design, baseline: Baseline): ReplacementScope | undefined {
  const changes = trialChanges(cloud, design, baseline);
  const replaced = changes.filter(({ action, source }) =>
    source.main
      ? action === "replace" || action === "delete"
      : action === "replace" && source.part === "network",
  );
  const ignored =
    changes.every(({ action }) => action === "no-op") && changes.some(({ kept }) => kept.length > 0);
  return ignored
    ? "ignored"
    : WORST_FIRST.find((part) => replaced.some(({ source }) => source.part === part));
}

/** The baseline with only the pools that can matter, so that a trial costs the same for any number of pools. */
const withFewPools = memoize((baseline: Baseline, pool: string): Baseline => {
  const inner = baseline.state.resources.find(({ source }) => source.inner)?.source.inner?.pool;
  const pools = baseline.design.pools.filter(({ name }, i) => i === 0 || name === pool || name === inner);
  const stays = (name?: string) => name === undefined || pools.some((other) => other.name === name);
  return {
    design: { ...baseline.design, pools },
    state: {
      ...baseline.state,
      resources: baseline.state.resources.filter(({ source }) => stays(source.pool)),
    },
  };
});

/** `name` is that of one of the baseline's pools, or empty for a field of the cluster. */
const tryField = memoize((cloud: Cloud, whole: Baseline, field: Field, name: string): ReplacementHints => {
  const baseline = withFewPools(whole, name);
  const { design } = baseline;
  const pool = poolNamed(design, name);
  const current = fieldValue(field, pool ?? design);
  const suggested = field.suggest?.({ design, pool: pool as Pool }) ?? [];
  const machines = field.kind === "machine" ? cloud.machines.slice(0, 2).map(({ name }) => name) : [];
  const values = trialValues(field, current, [
    ...machines,
    ...suggested.slice(0, 2).map(({ value }) => value),
  ])
    .map((value) => field.schema.safeParse(value).data)
    .filter((value) => value !== undefined && !equal(value, current));
  const scopes = (field.kind === "choice" ? values : values.slice(0, 1)).map((value) => {
    const scope = replacedBy(
      cloud,
      trialDesign(cloud, design, editField(design, field, value, pool)),
      baseline,
    );
    // One trial stands for every value of other kinds, and cannot show that all would be ignored.
    return [value, scope === "ignored" && field.kind !== "choice" ? undefined : scope] as const;
  });
  const first = scopes[0]?.[1];
  if (scopes.every(([, scope]) => scope === first)) return first ? { replaces: first } : {};
  return {
    byValue: Object.fromEntries(scopes.flatMap(([value, scope]) => (scope ? [[String(value), scope]] : []))),
  };
});

/**
 * What an edit of a field would replace, before it is made. It plans trial edits of the baseline's design,
 * so it cannot disagree with the plan.
 */
export function findReplacementHints(review: Review, field: Field, name?: string): ReplacementHints {
  const { cloud, baseline } = review;
  if (!baseline || !runningDesign(baseline)) return {};
  if (name !== undefined && !poolNamed(baseline.design, name)) return {};
  return tryField(cloud, baseline, field, name ?? "");
}

/** What an edit of one pool, or else of the cluster's own fields, would replace. */
export function replacedByEdit(
  cloud: Cloud,
  whole: Baseline,
  edit: (design: Design) => Design,
  pool = "",
): ReplacementScope | undefined {
  if (!runningDesign(whole)) return undefined;
  const baseline = withFewPools(whole, pool);
  const { data } = cloud.schema.safeParse(edit(baseline.design));
  return data && replacedBy(cloud, data, baseline);
}
