/** Makes random edits of designed fields that leave a design valid: one with no error finding. */
import { dequal as equal } from "dequal";
import type { CloudId } from "../../lib/clouds/registry";
import type { Design, Pool } from "../../lib/design/design";
import { addPool, editField } from "../../lib/design/edit";
import { defaultOf, type Field } from "../../lib/design/fields";
import {
  applyEdits,
  parsePath,
  startsWith,
  valueAt,
  withPoolIndex,
  type Edit,
  type Path,
} from "../../lib/design/path";
import type { Cloud } from "../../lib/engine/cloud";
import { blocking, review } from "../../lib/engine/review";
import type { Random } from "./random";
import { SAMPLES } from "./samples";

/** Fixed, so that a seed gives the same designs on any day. */
export const TODAY = "2026-08-10";

const MAX_POOLS = 3;
const MAX_FIXES = 6;

export interface FieldTarget {
  field: Field;
  /** The pool's index, for a pool's field. */
  pool?: number;
}

export const targetName = ({ field, pool }: FieldTarget) =>
  [...(pool === undefined ? [] : ["pool"]), ...field.path].join(".");

/** By index, so that it still leads to the field after an edit renames the pool. */
export const pathOf = ({ field, pool }: FieldTarget): Path =>
  pool === undefined ? field.path : ["pools", pool, ...field.path];

export class FieldEditor {
  constructor(
    readonly cloud: Cloud,
    readonly random: Random,
  ) {}

  targets(design: Design): FieldTarget[] {
    const { fields, poolFields } = this.cloud;
    const pool = this.random.pick(design.pools.map((_, i) => i));
    return [
      ...fields.map((field) => ({ field })),
      ...(pool === undefined ? [] : poolFields.map((field) => ({ field, pool }))),
    ];
  }

  applies(design: Design, { field, pool }: FieldTarget): boolean {
    return (
      (pool === undefined || pool < design.pools.length) &&
      field.when?.({ design, pool: design.pools[pool ?? -1] as Pool }) !== false
    );
  }

  private values(design: Design, target: FieldTarget): unknown[] {
    const { field, pool } = target;
    const sampled = SAMPLES[this.cloud.id as CloudId][targetName(target)];
    const suggested = (field.suggest?.({ design, pool: design.pools[pool ?? -1] as Pool }) ?? []).map(
      ({ value }) => value,
    );
    const some = <T>(items: T[]) => items.filter(() => this.random.percent(50));
    const present = Number(valueAt(design, pathOf(target)) ?? defaultOf(field) ?? 32);
    if (sampled) return [undefined, ...sampled];
    switch (field.kind) {
      case "toggle":
        return [true, false];
      case "choice":
        return field.options.map(({ value }) => value);
      case "choices":
        return [
          [],
          some(field.options.map(({ value }) => value)),
          some(field.options.map(({ value }) => value)),
        ];
      case "number":
        return [undefined, field.min, present - 1, present + 1, present * 2];
      case "list":
        return [[], some(suggested), suggested.slice(0, 1)];
      default:
        return [undefined, ...suggested.slice(0, 4)];
    }
  }

  /** Another value for a field, whether or not the design is then valid. */
  set(design: Design, target: FieldTarget): Design | undefined {
    const present = valueAt(design, pathOf(target)) ?? defaultOf(target.field);
    const read = this.values(design, target).map((value) => target.field.schema.safeParse(value));
    const chosen = this.random.pick(read.filter(({ success, data }) => success && !equal(data, present)));
    return (
      chosen &&
      this.apply(design, editField(design, target.field, chosen.data, design.pools[target.pool ?? -1]))
    );
  }

  apply(design: Design, edits: Edit[]): Design | undefined {
    return this.cloud.schema.safeParse(applyEdits(design, edits)).data;
  }

  private targetAt(path: Path): FieldTarget | undefined {
    const pool = path[0] === "pools" && typeof path[1] === "number" ? path[1] : undefined;
    const field = (pool === undefined ? this.cloud.fields : this.cloud.poolFields).find((own) =>
      startsWith(path, pathOf({ field: own, pool })),
    );
    return field && { field, pool };
  }

  /** Clears errors as a user would: by a finding's fix, or by filling in its field. The value at `kept` must not change. */
  fixErrors(start: Design | undefined, kept?: Path): Design | undefined {
    let design = start;
    for (let round = 0; design && round < MAX_FIXES; round++) {
      if (kept && !equal(valueAt(design, kept), valueAt(start, kept))) return undefined;
      const [error] = blocking(review({ cloud: this.cloud, design, today: TODAY }).findings);
      if (!error) return design;
      const target = this.targetAt(withPoolIndex(design, parsePath(error.path)));
      design = error.fix ? this.apply(design, error.fix.edits) : target && this.set(design, target);
    }
    return undefined;
  }

  edit(design: Design, target: FieldTarget): Design | undefined {
    return this.fixErrors(this.set(design, target), pathOf(target));
  }

  /** Edits one or two other fields so that the hidden target field applies. */
  reveal(design: Design, target: FieldTarget): Design | undefined {
    const others = this.targets(design).map((other) =>
      other.pool === undefined || target.pool === undefined ? other : { ...other, pool: target.pool },
    );
    const candidates = others.filter(({ field }) => !["number", "map"].includes(field.kind));
    for (let attempt = 0; attempt < 150; attempt++) {
      let next: Design | undefined = design;
      for (let edits = attempt < 50 ? 1 : 2; edits > 0 && next; edits--) {
        const toggled = this.random.pick(candidates);
        next = toggled && this.set(next, toggled);
      }
      next = next && this.applies(next, target) ? this.fixErrors(next) : undefined;
      if (next && this.applies(next, target)) return next;
    }
    return undefined;
  }

  /** Adds or removes a Karpenter pool. Its node class decides which roles the Terraform has. */
  reshapeKarpenter(design: Design): Design | undefined {
    const { karpenter } = this.cloud;
    const pools = design.karpenterPools ?? [];
    const added = karpenter?.manager(design) && this.random.pick(karpenter.presets)?.pool(design);
    if (!added) return undefined;
    const others = pools.filter(({ name }) => name !== added.name);
    const value = others.length < pools.length ? others : [...pools, added];
    return this.fixErrors(this.apply(design, [{ path: ["karpenterPools"], value }]));
  }

  /** Adds a pool, removes one, or puts them in another order. */
  reshape(design: Design): Design | undefined {
    const { pools } = design;
    const preset = this.random.pick(this.cloud.presets);
    const shapes = [
      ...(pools.length < MAX_POOLS && preset ? [addPool(design, preset.pool(design)).pools] : []),
      ...(pools.length > 1
        ? [pools.toSpliced(this.random.between(0, pools.length - 1), 1), pools.toReversed()]
        : []),
    ];
    return this.fixErrors(
      this.apply(design, [{ path: ["pools"], value: this.random.pick(shapes) ?? pools }]),
    );
  }
}
