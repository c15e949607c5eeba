/** A pool that only one of the two clusters has. */
import { ARGUMENTS_AT } from "../../design/arguments";
import type { Design } from "../../design/design";
import { addPool, removePools, type AnyPool } from "../../design/edit";
import { defaultOf, fieldValue } from "../../design/fields";
import { applyEdits, itemNamed, poolNamed, valueAt, type PoolList } from "../../design/path";
import { listOf } from "../../design/words";
import { spanText } from "../../engine/estimate/format";
import { editableFields } from "../bulk-edit/shared-fields";
import { absent, UNKNOWN, type Difference, type Shown } from "./difference";
import { areAlike } from "./field-parts";
import { applies, isFromPlan, isUnknown, scopeOf, type Holder, type Side } from "./holder";
import { hasIdentifyingCell, HOLDS_ID, ownKindIn, ownValueWarning } from "./own-values";
import { modelOf } from "./pool-facts";

type PoolHolder = Holder & { list: PoolList; pool: AnyPool };

function summary({ side, list, pool }: PoolHolder): Shown {
  const model = list === "pools" && poolNamed(modelOf(side), pool.name);
  if (!model)
    return { text: itemNamed(modelOf(side).karpenterPools, pool.name)?.capacityTypes.join(", ") ?? "" };
  const nodes = `${spanText(model.nodes)} ${model.nodes.max === 1 ? "node" : "nodes"}`;
  return {
    text: [model.machine, !model.sizeUnknown && nodes, model.spot && "Spot"].filter(Boolean).join(" · "),
  };
}

/** Whether the cluster may have such a pool although its design does not. */
const mayHave = ({ design }: Side, { list, pool }: PoolHolder) =>
  list === "karpenterPools" ? isFromPlan(design) : (design.adopted?.otherPools?.includes(pool.name) ?? false);

/** The pool without the values that belong to its cluster or are placeholders, and the labels of those values. */
function portable(holder: PoolHolder) {
  const { side, list, pool } = holder;
  const fields = editableFields(side.cloud, list).filter(({ path }) => path[0] !== "name");
  const dropped = fields.filter(
    (field) =>
      isUnknown(holder, field.path) ||
      (ownKindIn(holder, field.path) && !areAlike(fieldValue(field, pool), defaultOf(field))),
  );
  const argumentPaths = [ARGUMENTS_AT.pool, ARGUMENTS_AT.template]
    .flatMap((at) => Object.keys(valueAt(pool, at) ?? {}).map((key) => [...at, key]))
    .filter((path) => isUnknown(holder, path) || ownKindIn(holder, path));
  const paths = [...dropped.map(({ path }) => path), ...argumentPaths];
  const listed = dropped.filter((field) => field.sets?.[0] && applies(field, scopeOf(holder)));
  return {
    pool: applyEdits(
      pool,
      paths.map((path) => ({ path })),
    ),
    labels: [...listed.map(({ label }) => label), ...argumentPaths.map((path) => String(path.at(-1)))],
  };
}

function addition(holder: PoolHolder, right: Side): Pick<Difference, "copy" | "obstacle" | "caution"> {
  const { side, list } = holder;
  if (side.cloud.id !== right.cloud.id) return { obstacle: "A pool cannot be copied to another cloud." };
  if (!modelOf(right).takesPools && list === "pools")
    return { obstacle: `${right.cloud.label} manages all the nodes of ${right.design.name}.` };
  if (isUnknown(holder, ["machineType"]) || isUnknown(holder, ["name"]))
    return { obstacle: "The pool's name or machine type is unknown." };
  const { pool, labels } = portable(holder);
  const caution = [
    labels.length > 0 && `The copy gets the defaults for ${listOf(labels)}.`,
    editableFields(side.cloud, list).some((field) =>
      hasIdentifyingCell(holder, field, valueAt(pool, field.path)),
    )
      ? HOLDS_ID
      : ownValueWarning(side, right, pool),
  ].filter(Boolean);
  return { copy: (design: Design) => addPool(design, pool, list), caution: caution.join(" ") || undefined };
}

/** `holder` is on the side that `on` names, and `other` is the cluster that lacks the pool. */
export function lonePool(on: "left" | "right", holder: PoolHolder, other: Side): Difference {
  const { list, pool } = holder;
  const isUncertain = mayHave(other, holder);
  const missing = isUncertain ? UNKNOWN : absent(isFromPlan(other.design) ? "not in its plans" : "none");
  const [left, right] = on === "left" ? [summary(holder), missing] : [missing, summary(holder)];
  const row = { id: "pool", left, right };
  if (isUncertain) return { ...row, kind: "unknown", label: "Whole pool" };
  const label = `Only in ${holder.side.label ?? holder.side.design.name}`;
  if (on === "left") return { ...row, kind: "setting", label, ...addition(holder, other) };
  return {
    ...row,
    kind: "setting",
    label,
    copy: (design) => removePools(design, [pool.name], list),
    caution: `Copying this removes ${pool.name} and its nodes.`,
  };
}
