import { applyInput, fieldApplies } from "@/components/fields/apply-input";
import type { FormValue } from "@/components/fields/form-value";
import { selectionAt } from "@/components/fields/selection";
import type { Design } from "@/lib/design/design";
import type { Field } from "@/lib/design/fields";
import type { Problem } from "@/lib/design/problems";
import type { Cloud } from "@/lib/engine/cloud";

export type Answers = ReadonlyMap<string, FormValue>;

/** The name carries over to another cloud. Other answers, such as the region, belong to one cloud. */
export const answerKey = ({ id }: Cloud, { path }: Field) =>
  path[0] === "name" ? "name" : `${id} ${path.join()}`;

/** Applies the form's answers to a template. They are stored separately, so that they survive a change of template. */
export function withAnswers(cloud: Cloud, start: Design, answers: Answers) {
  let design = start;
  const asked: { field: Field; problems: Problem[] }[] = [];
  for (const field of cloud.fields) {
    const target = { ...selectionAt(field.path), field };
    if (!field.starter || !fieldApplies(design, target)) continue;
    const answer = answers.get(answerKey(cloud, field));
    const result = answer === undefined ? undefined : applyInput(cloud, design, target, answer);
    if (result?.ok) design = result.value;
    asked.push({ field, problems: result?.ok === false ? result.problems : [] });
  }
  return { design, asked };
}
