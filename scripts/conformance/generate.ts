/** Seeded chains of valid designs. They form trees: each applied design is the start of several edits. */
import { dequal as equal } from "dequal";
import type { Design } from "../../lib/design/design";
import type { Cloud } from "../../lib/engine/cloud";
import type { ConfigBuilder } from "../probe/config-builder";
import { ArgumentEditor, type ArgumentTarget } from "./argument-editor";
import { editCoverage } from "./coverage";
import { FieldEditor, targetName, type FieldTarget } from "./field-editor";
import { Random } from "./random";
import type { Chain } from "./steps";

/** How many edits are planned, but not applied, from each applied design. */
const BRANCHES = 5;

type EditTarget = FieldTarget | ArgumentTarget;
const isArgument = (target: EditTarget): target is ArgumentTarget => "argument" in target;
const keyOf = (target: EditTarget) =>
  isArgument(target) ? `${target.type} ${target.fullKey}` : targetName(target);

export class Generator {
  private readonly random: Random;
  private readonly fields: FieldEditor;
  private readonly args: ArgumentEditor;
  private readonly uses = new Map<string, number>();

  constructor(
    private readonly cloud: Cloud,
    seed: number,
    builders: ConfigBuilder[],
    /** Matches the fields and arguments to edit, as `--missed` names them. */
    private readonly only = /./,
  ) {
    this.random = new Random(seed);
    this.fields = new FieldEditor(cloud, this.random);
    this.args = new ArgumentEditor(this.fields, builders);
  }

  private pickTarget(design: Design, among: (target: EditTarget) => boolean): EditTarget | undefined {
    const targets: EditTarget[] = this.random.percent(50)
      ? this.args.targets(design)
      : this.fields.targets(design);
    return this.random.pickRare(
      targets.filter((target) => this.only.test(keyOf(target)) && among(target)),
      (target) => this.uses.get(keyOf(target)) ?? 0,
    );
  }

  private edit(design: Design, target: EditTarget): Design | undefined {
    const next = isArgument(target)
      ? this.args.edit(design, target)
      : this.fields.applies(design, target)
        ? this.fields.edit(design, target)
        : undefined;
    const worked = next && !equal(next, design);
    // A failed edit counts a little, or a target that cannot be edited would always be the rarest.
    this.uses.set(keyOf(target), (this.uses.get(keyOf(target)) ?? 0) + (worked ? 1 : 0.05));
    return worked ? next : undefined;
  }

  /** One edit or several. Recent targets are sometimes edited again, since the state keeps their earlier values. */
  private step(start: Design, recent: EditTarget[]): { design: Design; targets: EditTarget[] } {
    const wanted = this.random.percent(45) ? 1 : this.random.between(2, 7);
    let design = start;
    const targets: EditTarget[] = [];
    for (let attempt = 0; attempt < 60 && (targets.length < wanted || equal(design, start)); attempt++) {
      if (this.random.percent(4)) design = this.fields.reshape(design) ?? design;
      if (this.cloud.karpenter?.manager(design) && this.random.percent(10))
        design = this.fields.reshapeKarpenter(design) ?? design;
      const again = this.random.percent(35) ? this.random.pick(recent) : undefined;
      const target =
        again ?? this.pickTarget(design, (own) => isArgument(own) || this.fields.applies(design, own));
      const next = target && this.edit(design, target);
      if (!next) continue;
      design = next;
      targets.push(target);
    }
    return { design, targets };
  }

  /** Edits the design so that a rarely used field or argument applies, for the edits that follow. */
  private revealRareTarget(start: Design): { design: Design; targets: EditTarget[] } {
    const target = this.pickTarget(start, (own) => isArgument(own) || !this.fields.applies(start, own));
    const design =
      target && (isArgument(target) ? this.args.reveal(start, target) : this.fields.reveal(start, target));
    return design ? { design, targets: [target] } : { design: start, targets: [] };
  }

  private tree(maxDepth: number): Chain[] {
    const template = this.random.pick(this.cloud.templates)!.design;
    let [trunk, recent]: [Chain, EditTarget[]] = [[], []];
    const chains: Chain[] = [];
    for (let depth = 0; depth <= maxDepth; depth++) {
      const from = trunk.at(-1) ?? { ...template, pools: template.pools.slice(0, 2) };
      const wide =
        depth === 0 || this.random.percent(60) ? this.revealRareTarget(from) : { design: from, targets: [] };
      const { design, targets } = this.step(wide.design, recent);
      [trunk, recent] = [[...trunk, design], [...wide.targets, ...targets, ...recent].slice(0, 8)];
      for (let branch = 0; branch < BRANCHES; branch++)
        chains.push([...trunk, this.step(design, recent).design]);
    }
    return chains;
  }

  /** Searches for an edit of a field that applies only after several other fields are edited. */
  private chainThatEdits(name: string): Chain[] {
    for (let attempt = 0; attempt < 200; attempt++) {
      let design = this.random.pick(this.cloud.templates)!.design;
      for (let step = 0; step < 12; step++) {
        const targets = this.fields.targets(design);
        const target = targets.find((own) => targetName(own) === name);
        const next = target && this.edit(design, target);
        if (next) return [[design, next]];
        const toggled = this.random.pick(
          targets.filter(({ field }) => ["choice", "machine"].includes(field.kind)),
        );
        design =
          (target && this.fields.reveal(design, target)) ?? (toggled && this.edit(design, toggled)) ?? design;
      }
    }
    return [];
  }

  /**
   * Enough chains for this many plans of an edit, and for every designed field. Each further apply costs several
   * Terraform runs, so `quick` chains apply only their first design. They also edit only the fields that come up.
   */
  chains(plans: number, { quick = false } = {}): Chain[] {
    const maxDepth = quick ? 0 : 3;
    const inTree = (maxDepth + 1) * BRANCHES + maxDepth;
    // The extra 4% makes up for duplicate chains, which are planned only once.
    const chains = Array.from({ length: Math.ceil((plans * 1.04) / inTree) }, () =>
      this.tree(maxDepth),
    ).flat();
    if (quick) return chains;
    return [
      ...chains,
      ...editCoverage(this.cloud, chains).fields.missed.flatMap((name) =>
        this.only.test(name) ? this.chainThatEdits(name) : [],
      ),
    ];
  }
}
