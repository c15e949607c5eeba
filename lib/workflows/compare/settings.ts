/** Compares the fields and the provider arguments of two clusters, or of two pools. */
import { dequal as equal } from "dequal";
import { ARGUMENTS_AT } from "../../design/arguments";
import { describeValue } from "../../design/describe-value";
import type { Design, Pool } from "../../design/design";
import { editField, type AnyPool } from "../../design/edit";
import { defaultOf, fieldValue, labelOf, type Field, type Scope } from "../../design/fields";
import { applyEdits, formatPath, valueAt, type Path } from "../../design/path";
import { listOf } from "../../design/words";
import { argumentLabel } from "../../engine/arguments/fields";
import { absent, showTexts, UNKNOWN, type Difference } from "./difference";
import { areAlike, differingParts, wholeField, type FieldPart } from "./field-parts";
import { applies, isUnknown, pathIn, scopeOf, storedArgument, valuesOf, type Holder } from "./holder";
import { anonymized, hasIdentifyingCell, HOLDS_ID, ownKindIn, ownValueWarning } from "./own-values";

const holderIn = (design: Design, holder: Holder) => valueAt(design, pathIn(holder, [])) as AnyPool & Design;

/** Edits the right side as the designer would, so that the fields which follow this one do so. */
const copyPart = (right: Holder, field: Field, part: FieldPart) => (design: Design) => {
  const own = holderIn(design, right);
  const value = part.put(fieldValue(field, own));
  return applyEdits(design, editField(design, field, value, right.pool && own, right.list));
};

interface Pair {
  left: Holder;
  right: Holder;
}

/** Decides the kind of a difference, and whether it can be copied. */
function classify(
  { left, right }: Pair,
  path: Path,
  label: string,
  part: Omit<FieldPart, "put">,
  { copy, isFreeText }: { copy: (design: Design) => Design; isFreeText: boolean },
): Difference {
  const shown = showTexts(part.describe(part.left), part.describe(part.right));
  const row = {
    id: formatPath([...path, ...part.steps]),
    label: [label, ...(part.titles ?? part.steps)].join(" › "),
    ...shown,
  };
  const [isLeftUnknown, isRightUnknown] = [isUnknown(left, path), isUnknown(right, path)];
  if (isLeftUnknown || isRightUnknown)
    return {
      ...row,
      kind: "unknown",
      ...(isLeftUnknown && { left: UNKNOWN }),
      ...(isRightUnknown && { right: UNKNOWN }),
    };
  const own = ownKindIn(left, path) ?? (part.column && ownKindIn(left, [...path, ...part.column.path]));
  if (own === "version" && left.side.cloud.id !== right.side.cloud.id)
    return { ...row, kind: "setting", obstacle: "A version cannot be copied to another cloud." };
  if (own === "version")
    return { ...row, kind: "setting", copy, caution: "Versions are usually changed by an upgrade." };
  if (own) return { ...row, kind: "identity" };
  if (!isFreeText) return { ...row, kind: "setting", copy };
  const differsByName =
    !areAlike(part.left, part.right) &&
    anonymized(left.side, part.left) === anonymized(right.side, part.right);
  if (differsByName) return { ...row, kind: "identity" };
  const caution =
    ownValueWarning(left.side, right.side, [part.steps, part.left]) ??
    ownValueWarning(right.side, left.side, [part.steps, part.right]);
  return { ...row, kind: "setting", copy, caution };
}

const isFreeText = ({ kind }: Field) => ["text", "list", "map", "rows"].includes(kind);

/** Whether a field applies, and what it then means, such as a limit per zone or in total. */
const meaningOf = (field: Field, scope: Scope) => (applies(field, scope) ? labelOf(field, scope) : undefined);

/** Of the `candidates`, those that mean on the right side what they do on the left once `lead` is copied. */
function dependentsOf({ left, right }: Pair, lead: Field, candidates: Field[]): Field[] {
  const take = (values: object, field: Field) =>
    applyEdits(values, [{ path: field.path, value: fieldValue(field, valuesOf(left)) }]);
  let trial = take(valuesOf(right), lead);
  return candidates.filter((field) => {
    const scope = right.pool ? { ...scopeOf(right), pool: trial as Pool } : ({ design: trial } as Scope);
    if (meaningOf(field, scope) !== meaningOf(field, scopeOf(left))) return false;
    trial = take(trial, field);
    return true;
  });
}

const partOf = ({ left, right }: Pair, field: Field) =>
  wholeField(field, fieldValue(field, valuesOf(left)), fieldValue(field, valuesOf(right)));

function differenceOf(pair: Pair, field: Field, part: FieldPart): Difference {
  const label = labelOf(field, ...[pair.left, pair.right].map(scopeOf));
  const difference = classify(pair, field.path, label, part, {
    copy: copyPart(pair.right, field, part),
    isFreeText: isFreeText(part.column ?? field),
  });
  return hasIdentifyingCell(pair.left, field, part.left) ? { ...difference, caution: HOLDS_ID } : difference;
}

/** A field that applies to only one side is no difference while it has its default. It cannot be copied alone. */
function oneSided(pair: Pair, field: Field): Difference[] {
  const part = partOf(pair, field);
  const [own, other] = applies(field, scopeOf(pair.left))
    ? (["left", "right"] as const)
    : (["right", "left"] as const);
  const isOnBoth = applies(field, scopeOf(pair[other]));
  if (areAlike(part[own], isOnBoth ? part[other] : defaultOf(field))) return [];
  const { copy, caution: _, ...difference } = differenceOf(pair, field, part);
  return [
    {
      ...difference,
      ...(!isOnBoth && { [other]: absent("does not apply") }),
      ...(copy && { obstacle: "This depends on another setting that differs." }),
    },
  ];
}

/** A mode may be part of the cluster's identity, as a location type is, or may need IDs that are never copied. */
function identityWarning(
  { left, right }: Pair,
  copy: (design: Design) => Design,
  dependents: (Difference & { field: Field })[],
): string | undefined {
  const { cloud, design } = right.side;
  if (!right.pool && !equal(cloud.identity(copy(design)), cloud.identity(design)))
    return "This changes the cluster's location, which replaces the cluster.";
  const needed = dependents.filter(
    (one) => one.kind === "identity" && applies(one.field, scopeOf(left)) && !one.left.isAbsent,
  );
  if (needed.length === 0) return undefined;
  return `This goes with ${listOf(needed.map(({ label }) => label))}, which you must enter in the designer.`;
}

/** A scaling mode and its limits, say, are one difference: either alone would give a pool that neither cluster has. */
function withDependents(pair: Pair, lead: Difference, fields: Field[]): Difference[] {
  const dependents = fields.map((field) => ({ field, ...differenceOf(pair, field, partOf(pair, field)) }));
  const joined = dependents.filter(({ kind, copy }) => kind === "setting" && copy);
  const show = (side: keyof Pair) => {
    const scope = scopeOf(pair[side]);
    const details = joined
      .filter((one) => applies(one.field, scope) && !one[side].isAbsent)
      .map((one) => `${labelOf(one.field, scope)}: ${one[side].text}`);
    return { ...lead[side], details };
  };
  const others = dependents.filter((one) => !joined.includes(one));
  const isIncomplete = others.some(
    ({ field, left }) => left === UNKNOWN && field.kind === "number" && applies(field, scopeOf(pair.left)),
  );
  const copy = (design: Design) => [lead, ...joined].reduce((own, one) => one.copy?.(own) ?? own, design);
  return [
    {
      ...lead,
      left: show("left"),
      right: show("right"),
      caution:
        [lead, ...joined].find(({ caution }) => caution)?.caution ?? identityWarning(pair, copy, others),
      ...(isIncomplete ? { copy: undefined, obstacle: "A number that goes with it is unknown." } : { copy }),
    },
    ...others.flatMap(({ field }) => oneSided(pair, field)),
  ];
}

export function fieldDifferences(left: Holder, right: Holder, fields: Field[]): Difference[] {
  const pair = { left, right };
  const [own, other] = [scopeOf(left), scopeOf(right)];
  const conditional = new Set(fields.filter((field) => meaningOf(field, own) !== meaningOf(field, other)));
  const found = fields
    .filter((field) => !conditional.has(field) && applies(field, own))
    .flatMap((field) => {
      const whole = partOf(pair, field);
      // Two placeholders may be equal where the real values are not.
      if ([left, right].some((holder) => isUnknown(holder, field.path)))
        return unknownField(pair, field, conditional);
      const differences = differingParts(field, whole.left, whole.right).map((part) =>
        differenceOf(pair, field, part),
      );
      const [lead, another] = differences;
      if (!lead?.copy || another || lead.id !== formatPath(field.path)) return differences;
      const dependents = dependentsOf(pair, field, [...conditional]);
      for (const dependent of dependents) conditional.delete(dependent);
      return withDependents(pair, lead, dependents);
    });
  return [...found, ...[...conditional].flatMap((field) => oneSided(pair, field))];
}

/** A field that seems to apply to one side only because of a placeholder is not compared either. */
function unknownField(pair: Pair, field: Field, conditional: Set<Field>): Difference {
  for (const dependent of dependentsOf(pair, field, [...conditional])) conditional.delete(dependent);
  return differenceOf(pair, field, partOf(pair, field));
}

export function argumentDifferences(left: Holder, right: Holder): Difference[] {
  const parts = left.pool ? (["pool", "template"] as const) : (["cluster"] as const);
  return parts.flatMap((part) => {
    const [own, other] = [left, right].map(
      (holder) => valueAt(valuesOf(holder), ARGUMENTS_AT[part]) as object,
    );
    return Object.keys({ ...own, ...other }).flatMap((key) => {
      const path = [...ARGUMENTS_AT[part], key];
      const values = { left: valueAt(own, [key]), right: valueAt(other, [key]) };
      // A bundle writes some arguments by itself, which a team's own Terraform has to set.
      const real = (holder: Holder, given: unknown) =>
        given ?? (part === "template" ? undefined : storedArgument(holder, key));
      if (equal(real(left, values.left), real(right, values.right))) return [];
      const describe = (value: unknown) => describeValue(undefined, value);
      return classify(
        { left, right },
        path,
        argumentLabel(part, key),
        { ...values, steps: [], describe },
        {
          copy: (design) => applyEdits(design, [{ path: pathIn(right, path), value: values.left }]),
          isFreeText: true,
        },
      );
    });
  });
}
