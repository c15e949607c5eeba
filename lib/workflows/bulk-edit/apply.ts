/** Applies a bulk edit to one cluster's design. */
import type { Design } from "../../design/design";
import { poolsIn, removePools, withPools, type AnyPool } from "../../design/edit";
import { formatPath, itemNamed, parsePath, withPoolName, type PoolList } from "../../design/path";
import { describeProblem, validate, type Problem } from "../../design/problems";
import type { Cloud } from "../../engine/cloud";
import { successorOf } from "../../engine/upgrade/superseded";
import { poolFrom } from "../templates/instantiate";
import { pairPools } from "../templates/pair-pools";
import { versionIn, withLinks, type TeamTemplate } from "../templates/template";
import { updateFromTemplate, type TemplateUpdate } from "../templates/update";
import { formatOf } from "./check";
import { isTemplateUpdate, listOfEdit, type BulkEdit } from "./edit";
import { selectPools } from "./select";
import { inapplicableFields, setFields } from "./set-fields";

export interface EditedDesign {
  /** The given design itself if the edit does not alter it, or has problems. */
  design: Design;
  /** The names of the pools that the edit is about, whether or not it alters them. */
  matched: string[];
  /** Why this cluster cannot take the edit. Each message is complete without its path. */
  problems: Problem[];
}

/** The problems as one text. It is null if there are none. */
export const obstacleOf = ({ problems }: Pick<EditedDesign, "problems">) =>
  [...new Set(problems.map(({ message }) => message))].slice(0, 5).join(" ") || null;

const refused = (design: Design, matched: string[], path: string, message: string): EditedDesign => ({
  design,
  matched,
  problems: [{ path, message }],
});

/** Validates the edited design, which also gives unset fields their defaults and drops empty optional sections. */
function finish(cloud: Cloud, original: Design, edited: Design, matched: string[]): EditedDesign {
  const read = edited === original ? undefined : validate(cloud.schema, edited);
  if (read?.ok === false) {
    const problems = read.problems.map(({ path, message }) => ({
      path: "",
      message: describeProblem({ path: formatPath(withPoolName(edited, parsePath(path))), message }),
    }));
    return { design: original, matched, problems };
  }
  const isSame = !read || JSON.stringify(read.value) === JSON.stringify(original);
  return { design: isSame ? original : read.value, matched, problems: [] };
}

function applySet(cloud: Cloud, design: Design, edit: BulkEdit, matched: string[]): EditedDesign {
  const set = setFields(cloud, design, edit, { list: listOfEdit(edit), names: matched });
  const result = finish(cloud, design, set.design, matched);
  const problems = [...set.problems, ...result.problems];
  if (problems.length === 0) problems.push(...inapplicableFields(cloud, result.design, edit, set.target));
  return problems.length > 0 ? { design, matched, problems } : result;
}

function whyNoPools(cloud: Cloud, design: Design, list: PoolList): string | undefined {
  if (list === "karpenterPools")
    return cloud.karpenter?.manager(design) ? undefined : "Nothing in this cluster runs Karpenter pools.";
  const { takesPools, controlPlane } = cloud.clusterModel(design);
  return takesPools ? undefined : `This cluster (${controlPlane.kind}) cannot have ${cloud.poolNoun}s.`;
}

function applyAdd(
  cloud: Cloud,
  design: Design,
  edit: BulkEdit,
  list: PoolList,
  template?: TeamTemplate,
): EditedDesign {
  const why = whyNoPools(cloud, design, list);
  if (why) return refused(design, [], "add", `${why} Leave this cluster out.`);
  const { presets, poolSchema } = formatOf(cloud, list) ?? cloud;
  const preset = presets.find(({ id }) => id === edit.add?.preset);
  const start = template ? poolFrom(cloud, design, template) : preset?.pool(design);
  const read = validate<AnyPool>(poolSchema, start ? { ...start, name: edit.add?.name } : edit.add);
  if (!read.ok) return refused(design, [], "add", read.problems.map(describeProblem).join(" "));
  const { name } = read.value;
  const pools = poolsIn(design, list);
  const old = itemNamed(pools, name);
  const added = old ? pools.with(pools.indexOf(old), read.value) : [...pools, read.value];
  const set = applySet(cloud, withPools(design, list, added), edit, [name]);
  if (set.problems.length > 0) return { ...set, design };
  const result = finish(cloud, design, set.design, [name]);
  // A cluster that already has this very pool needs no change, so the same edit can be made twice.
  if (!old || result.design === design) return result;
  const message = `This cluster already has a pool named ${name}, with other settings. Choose another name, or leave this cluster out.`;
  return refused(design, [name], "add.name", message);
}

function applyTemplate(cloud: Cloud, design: Design, update: TemplateUpdate): EditedDesign {
  const updated = updateFromTemplate(cloud, design, update);
  return {
    design: updated.design,
    matched: updated.matched.flatMap(([, name]) => (name === undefined ? [] : String(name))),
    problems: updated.problems.map((message) => ({ path: "template", message })),
  };
}

/** The version of an edit's template, once it is pinned. */
export const templateOf = ({
  template: id,
  templateName: name = "",
  templateVersion: version = 0,
}: BulkEdit) => (id === undefined ? undefined : { id, name, version });

/** `edit` has passed `checkBulkEdit`. Only an edit with a template needs `versions`. */
export function applyBulkEdit(
  cloud: Cloud,
  design: Design,
  edit: BulkEdit,
  versions: TeamTemplate[] = [],
): EditedDesign {
  const to = templateOf(edit);
  if (to && isTemplateUpdate(edit)) return applyTemplate(cloud, design, { to, versions });
  const template = versionIn(versions, to);
  if (to && !template) return refused(design, [], "template", `The template ${to.name} has been deleted.`);
  const list = listOfEdit(edit);
  if (!list && to) return finish(cloud, design, withLinks(design, [[]], to, versions), []);
  if (!list) return applySet(cloud, design, edit, []);
  if (edit.add) return applyAdd(cloud, design, edit, list, template);
  const matched = selectPools(cloud, design, list, edit.pools ?? {});
  if (matched.length === 0) return { design, matched, problems: [] };
  if (edit.remove) return finish(cloud, design, removePools(design, matched, list), matched);
  if (!to) return applySet(cloud, design, edit, matched);
  const paths = matched.map((name) => [list, name]);
  return finish(cloud, design, withLinks(design, paths, to, versions), matched);
}

/**
 * Why an edit that was planned on `before` cannot be planned again on `now`: a pool that it set or linked has been
 * replaced by one that it does not select. The cluster would otherwise count as done without the edit.
 */
export function lostPoolObstacle(
  cloud: Cloud,
  before: Design,
  now: Design,
  edit: BulkEdit,
): string | undefined {
  const list = listOfEdit(edit);
  if (!list || !edit.pools || edit.remove) return undefined;
  const [was, pools] = [poolsIn(before, list), poolsIn(now, list)];
  const selected = selectPools(cloud, now, list, edit.pools);
  const renamed = pairPools(cloud, list, was, pools);
  for (const name of selectPools(cloud, before, list, edit.pools)) {
    if (itemNamed(pools, name)) continue;
    const old = list === "pools" ? itemNamed(before.pools, name) : undefined;
    const next = (old && successorOf(old)) ?? renamed.get(name)?.name;
    if (!next || selected.includes(next) || !itemNamed(pools, next)) continue;
    const isLinked = itemNamed(pools, next)?.template?.id === edit.template;
    if (edit.link ? isLinked : applySet(cloud, now, edit, [next]).design === now) continue;
    return `${name} has been replaced by ${next}, which this edit does not select. Make the same edit on ${next} in a separate change, or leave this cluster out.`;
  }
}
