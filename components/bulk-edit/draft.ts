/** What the bulk edit screen holds, and the edit that it stands for. */
import { dequal as equal } from "dequal";
import { fromForm, visibleValue, type FormValue } from "@/components/fields/form-value";
import { pickBy } from "@/lib/design/collections";
import { describeValue } from "@/lib/design/describe-value";
import type { Field } from "@/lib/design/fields";
import { parsePath, type PoolList } from "@/lib/design/path";
import { InputError, type Problem } from "@/lib/design/problems";
import { listOf } from "@/lib/design/words";
import type { Cloud } from "@/lib/engine/cloud";
import { checkBulkEdit } from "@/lib/workflows/bulk-edit/check";
import type { BulkEdit, PoolSelector } from "@/lib/workflows/bulk-edit/edit";
import { settingFor } from "@/lib/workflows/bulk-edit/settings";
import type { TeamTemplate } from "@/lib/workflows/templates/template";

export type Part = PoolList | "cluster";
export type Action = "set" | "add" | "remove" | "link";

/** What was entered for one field. For a map it has only the entries to set, so each pool keeps its others. */
export interface Input {
  /** The field's key in the edit's `set`. */
  key: string;
  form: FormValue;
  /** The keys to remove from a map. */
  removed?: string[];
  /** For a list that differs between the targets: the common items that the form started with. Each keeps its others. */
  common?: FormValue;
}

/** It is plain JSON, so that it can be kept across a reload. */
export interface Draft {
  part: Part;
  action: Action;
  selector: PoolSelector;
  /** `start` is the ID of a preset or a team template. */
  newPool: { name: string; start: string };
  /** The ID of the template to link to. */
  link?: string;
  /** Each part has its own fields, so looking at another part loses nothing. */
  inputs: Record<Part, Input[]>;
}

export const NEW_DRAFT: Draft = {
  part: "pools",
  action: "set",
  selector: {},
  newPool: { name: "", start: "general" },
  inputs: { pools: [], karpenterPools: [], cluster: [] },
};

export const listOfDraft = ({ part }: Pick<Draft, "part">) => (part === "cluster" ? undefined : part);
export const actionOf = ({ part, action }: Draft) =>
  part === "cluster" && action !== "link" ? "set" : action;

/** The one of the offered templates that the draft adds a pool from, or links to. */
export function chosenTemplate<T extends TeamTemplate>(draft: Draft, offered: T[]): T | undefined {
  const action = actionOf(draft);
  const wanted = action === "add" ? draft.newPool.start : action === "link" && draft.link;
  return offered.find(({ id }) => id === wanted);
}

export const selectorOf = (typed: PoolSelector): PoolSelector =>
  pickBy(typed as Record<string, string | undefined>, (text) => text?.trim());

export interface Setting extends Input {
  field: Field;
  /** The field's part of the edit's `set`. */
  set: Record<string, unknown>;
  /** The value that the field takes. It is absent for single entries of a map or a list, and for invalid input. */
  whole?: { value: unknown };
  text: string;
  problems: Problem[];
}

const without = (items: unknown[], others: unknown[]) =>
  items.filter((item) => !others.some((other) => equal(item, other)));

function readInput(input: Input, field: Field): Setting {
  const { removed = [] } = input;
  const form = visibleValue(input.form) ?? "";
  const own = { ...input, field, problems: [] };
  const read = fromForm(field, form);
  if (!read.ok) return { ...own, set: {}, text: "not valid", problems: read.problems };
  const { value } = read;
  if (field.kind === "map" && Array.isArray(form)) {
    const entries = Object.entries(value ?? {});
    const gone = removed.filter((key) => !entries.some(([other]) => other === key));
    const all = [...gone.map((key) => [key, null] as const), ...entries];
    return {
      ...own,
      set: Object.fromEntries(all.map(([key, entry]) => [`${input.key}.${key}`, entry])),
      text: [...entries.map((entry) => entry.join("=")), ...gone.map((key) => `remove ${key}`)].join(", "),
    };
  }
  if (input.common && Array.isArray(value)) {
    const base = fromForm(field, input.common);
    const before = base.ok && Array.isArray(base.value) ? base.value : [];
    const parts = Object.entries({ add: without(value, before), remove: without(before, value) }).filter(
      ([, items]) => items.length > 0,
    );
    return {
      ...own,
      set: parts.length > 0 ? { [own.key]: Object.fromEntries(parts) } : {},
      text: parts.map(([verb, items]) => `${verb} ${describeValue(field, items)}`).join("; ") || "no change",
    };
  }
  // An empty control unsets the field, since its default may differ from cloud to cloud.
  const isBlank = typeof form === "string" && form.trim() === "";
  return {
    ...own,
    set: { [own.key]: isBlank ? null : (value ?? null) },
    whole: { value },
    text: isBlank && value ? "the default" : describeValue(field, value),
  };
}

function check(clouds: Cloud[], edit: BulkEdit): Problem[] {
  try {
    checkBulkEdit(clouds, edit);
    return [];
  } catch (error) {
    if (error instanceof InputError) return error.problems;
    throw error;
  }
}

export interface ReadDraft {
  edit: BulkEdit;
  settings: Setting[];
  /** What the user must still do before the edit can be previewed. */
  missing?: string;
}

/** `template` is the draft's `chosenTemplate`. Input for a field that none of the clouds has is left out. */
export function readDraft(draft: Draft, clouds: Cloud[], template?: TeamTemplate): ReadDraft {
  const [action, list, { name, start }] = [actionOf(draft), listOfDraft(draft), draft.newPool];
  const inputs = (action === "set" || action === "add" ? draft.inputs[draft.part] : []).flatMap((input) => {
    const [setting] = clouds.flatMap((cloud) => settingFor(cloud, list, input.key) ?? []);
    return setting ? readInput(input, setting.control ?? setting.field) : [];
  });
  const add = template ? { name } : { name, preset: start };
  const set = Object.fromEntries(inputs.flatMap((input) => Object.entries(input.set)));
  const hasSet = Object.keys(set).length > 0;
  const edit: BulkEdit = {
    ...(list === "karpenterPools" && { list }),
    ...(list && (action === "add" ? { add } : { pools: selectorOf(draft.selector) })),
    ...(action === "remove" && { remove: true }),
    ...(action === "link" && { link: true }),
    ...(template && {
      template: template.id,
      templateVersion: template.version,
      templateName: template.name,
    }),
    ...(hasSet && { set }),
  };
  // A control knows the limits of only one of the clouds.
  const refused = clouds.length > 0 ? check(clouds, edit) : [];
  const settings = inputs.map((input) => {
    const own = refused.filter(({ path }) => Object.hasOwn(input.set, String(parsePath(path)[2])));
    return { ...input, problems: [...input.problems, ...own.map(({ message }) => ({ path: "", message }))] };
  });
  const invalid = settings.flatMap(({ field, problems }) => (problems.length > 0 ? `“${field.label}”` : []));
  const missing =
    (invalid.length > 0 && `Correct ${listOf(invalid, 2)}`) ||
    (action === "set" && !hasSet && "Set at least one field") ||
    (action === "add" && !name.trim() && "Enter a name for the pool") ||
    (action === "link" && !template && "Choose a template") ||
    (action === "remove" && Object.keys(edit.pools ?? {}).length === 0 && "Choose the pools to remove") ||
    undefined;
  return { edit, settings, missing };
}

/** A name for the round, such as `Set Maximum nodes to 20 for nb-*`. */
export function nameOf(
  { edit: { pools, add, remove, link, templateName = "a template" }, settings }: ReadDraft,
  labelOf: (field: Field) => string,
): string {
  const selected = Object.values(pools ?? {}).join(", ");
  if (add) return `Add the pool ${String(add.name).trim()}`;
  if (remove) return `Remove the pools ${selected}`;
  if (link) return `Link ${pools ? selected || "all pools" : "clusters"} to ${templateName}`;
  const [first, ...others] = settings.filter(({ set }) => Object.keys(set).length > 0);
  if (!first) return "Bulk edit";
  const isShort = others.length === 0 && first.whole && /^.{1,30}$/.test(first.text);
  const labels = listOf(
    [first, ...others].map(({ field }) => labelOf(field)),
    3,
  );
  return `Set ${labels}${isShort ? ` to ${first.text}` : ""}${selected && ` for ${selected}`}`;
}
