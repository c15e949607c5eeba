import type { Design } from "../../design/design";
import { isPoolList, valueAt, type Path } from "../../design/path";
import { only, present } from "../../terraform/resources";
import { fixTo, quoted } from "./hits";
import type { Hit } from "./rule";

export interface NameForm {
  maxLength: number;
  /** Completes "The name …", if it is not valid. */
  problem(text: string, maxLength: number): string | undefined;
  /** The nearest name of this form, before it is cut to length. */
  tidy(text: string): string;
}

export const tooLong = ({ length }: string, maxLength: number) =>
  only(length > maxLength, `has ${length} characters, but the maximum is ${maxLength}`);

export const hyphenated = (text: string) => text.replace(/[^\w-]+/g, "-").replace(/^[_-]+/, "");

/** `expected` completes "The name must be …". */
export const nameForm = (
  maxLength: number,
  pattern: RegExp,
  expected: string,
  tidy = hyphenated,
): NameForm => ({
  maxLength,
  problem: (text, max) => (pattern.test(text) ? tooLong(text, max) : `must be ${expected}`),
  tidy,
});

export interface Name {
  path: Path;
  noun: string;
  form: NameForm;
}

/** Reads each name from its path in the design. One that is unset or a reference passes. */
export function* nameProblems(design: Design, names: (Name | undefined)[]): Iterable<Hit> {
  for (const { path, noun, form } of present(names)) {
    const text = valueAt(design, path);
    const problem = typeof text === "string" && form.problem(text, form.maxLength);
    if (!problem) continue;
    const better = form
      .tidy(text)
      .slice(0, form.maxLength)
      .replace(/[^a-z\d]+$/i, "");
    const isTaken = isPoolList(path[0]) && path[2] === "name" && valueAt(design, [path[0], better]);
    const free = !form.problem(better, form.maxLength) && !isTaken;
    yield {
      path,
      message: `The ${noun} ${quoted(text)} ${problem}.`,
      fix: only(free, fixTo(`Use ${better}`, path, better)),
    };
  }
}

export interface IdForm {
  pattern: RegExp;
  example: string;
}

export interface IdField {
  path: Path;
  /** Such as `the node subnet`. */
  noun: string;
  /** The column that holds the ID, where `path` is a row. */
  column?: string;
  form: IdForm;
  required?: boolean;
}

/** A reference passes, because only Terraform can see its value. */
export function* idProblems(design: Design, fields: (IdField | undefined)[]): Iterable<Hit> {
  for (const { path, noun, column, form, required } of present(fields)) {
    const texts = [valueAt(design, column ? [...path, column] : path) ?? []].flat();
    if (texts.length === 0 && required)
      yield { path, message: `Specify ${noun}, in the format ${form.example}.` };
    for (const text of texts)
      if (typeof text === "string" && !form.pattern.test(text))
        yield {
          path,
          message: `${quoted(text)} is not a valid value for ${noun}. Use the format ${form.example}.`,
        };
  }
}
