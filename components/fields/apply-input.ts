import { replaceEqualDeep } from "@tanstack/react-query";
import { dequal as equal } from "dequal";
import type { Design } from "@/lib/design/design";
import { editField } from "@/lib/design/edit";
import { fieldValue, type Field } from "@/lib/design/fields";
import { applyEdits, formatPath, parsePath, startsWith, type Edit, type Path } from "@/lib/design/path";
import { validate, type Problem, type Validated } from "@/lib/design/problems";
import type { Cloud } from "@/lib/engine/cloud";
import { identical } from "@/lib/terraform/values";
import { describeProblemIn } from "./describe";
import { fromForm, replayEdit, sharedForm, toForm, visibleValue, type FormValue } from "./form-value";
import { listOfPart, scopesOf, selectedPools, selectionKey, type Selection } from "./selection";

/** A field of the cluster or the network, or the same field of one or more pools. */
export interface FieldTarget extends Selection {
  field: Field;
}

/** The path of the field, in the first of the pools. */
export const targetPath = ({ field, part, pools: [first] }: FieldTarget): Path =>
  first === undefined ? field.path : [part, first, ...field.path];

export const targetKey = (target: FieldTarget) => `${selectionKey(target)}:${formatPath(target.field.path)}`;

export const targetValues = (design: Design, target: FieldTarget) =>
  (target.pools.length > 0 ? selectedPools(design, target) : [design]).map((holder) =>
    fieldValue(target.field, holder),
  );

export const fieldApplies = (design: Design, target: FieldTarget) =>
  !target.field.when || scopesOf(design, target).every((scope) => target.field.when?.(scope));

/** Drops the keys that a schema or a preset left `undefined`, as storing the value on the server does. */
const asStored = <T>(value: T): T => value && (JSON.parse(JSON.stringify(value)) as T);

/** Validates only the edited parts. Returns undefined if a pool was renamed or a part is invalid. */
function parseEditedParts(cloud: Cloud, design: Design, previous: Design): Validated<Design> | undefined {
  if (!design.pools.every(({ name }, i) => name === previous.pools[i]?.name)) return undefined;
  const rest = { ...design, pools: [] };
  const read = identical(rest, { ...previous, pools: [] })
    ? rest
    : asStored(cloud.schema.safeParse(rest).data);
  const pools = design.pools.map((pool, i) =>
    pool === previous.pools[i] ? pool : asStored(cloud.poolSchema.safeParse(pool).data),
  );
  return read && pools.every((pool) => pool !== undefined)
    ? { ok: true, value: { ...read, pools } }
    : undefined;
}

/** Validates a design. Parts that equal those of `previous` keep their identity, so that they are not re-rendered. */
export function validateEdited(cloud: Cloud, design: Design, previous: Design): Validated<Design> {
  const edited = parseEditedParts(cloud, design, previous);
  const result = edited ?? validate(cloud.schema, design);
  if (!result.ok) return result;
  return { ok: true, value: replaceEqualDeep(previous, edited ? result.value : asStored(result.value)) };
}

function relativeToField(cloud: Cloud, design: Design, target: FieldTarget, problem: Problem): Problem {
  const { path, message } = problem;
  const steps = parsePath(path);
  // A name given twice is reported on the later pool, which need not be the one being renamed.
  const own = target.pools.length > 0 && steps[0] === target.part ? steps.slice(2) : steps;
  return startsWith(own, target.field.path)
    ? { path: formatPath(own.slice(target.field.path.length)), message }
    : { path: "", message: describeProblemIn(cloud, design, problem) };
}

const isBlank = (form: FormValue) => (typeof form === "string" ? form.trim() === "" : equal(form, []));

/** Returns the design with a control's input applied, or the problems, with paths relative to the field. */
export function applyInput(
  cloud: Cloud,
  design: Design,
  target: FieldTarget,
  input: FormValue,
): Validated<Design> {
  const { field } = target;
  const pools = selectedPools(design, target);
  const values = targetValues(design, target);
  const shared = sharedForm(field, values);
  const form = visibleValue(input);
  // An empty control is how "Multiple values" looks, so erasing what was typed gives each pool its own value back.
  if (form === undefined || (shared === undefined && isBlank(form))) return { ok: true, value: design };
  // Validate the input by itself first, so that an error has the row number that the user sees.
  const alone = values.length > 1 && Array.isArray(form) && form.length > 0 && fromForm(field, form);
  if (alone && !alone.ok) return alone;
  const edits: Edit[] = [];
  for (const [i, own] of values.entries()) {
    const read = fromForm(field, replayEdit(field, shared, form, toForm(field, own)));
    if (!read.ok) return read;
    edits.push(...editField(design, field, read.value, pools[i], listOfPart(target)));
  }
  const result = validateEdited(cloud, applyEdits(design, edits), design);
  return result.ok
    ? result
    : {
        ok: false,
        problems: result.problems.map((problem) => relativeToField(cloud, design, target, problem)),
      };
}

/** The design with a field unset in every pool of the target, whatever each of them had. */
export function clearField(design: Design, target: FieldTarget): Design {
  const edits = selectedPools(design, target).flatMap((pool) =>
    editField(design, target.field, undefined, pool, listOfPart(target)),
  );
  return applyEdits(design, edits);
}
