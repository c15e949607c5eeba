import * as z from "zod";
import { isAddress, rangeProblem } from "./ranges";

/** Text kept exactly as typed. It refuses only what neither PostgreSQL nor a UTF-8 file can hold. */
export const freeText = (max = 1000) =>
  z
    .string()
    .max(max)
    .refine(
      (text) => !text.includes("\0") && text.isWellFormed(),
      "Contains a null or invalid Unicode character. Remove it.",
    );

/** A name or an ID: trimmed, and not empty. */
export const word = (max = 255) => freeText(max).trim().min(1);

/** Text that passes a test. Empty text is reported only as missing. */
const matching = (test: (text: string) => boolean, expected: string, schema = word()) =>
  schema.refine((text) => text === "" || test(text), {
    error: ({ input }) => `${JSON.stringify(input)} is not ${expected}.`,
  });

export const pattern = (form: RegExp, expected: string) => matching((text) => form.test(text), expected);

/** For values that the cloud spells in lower case only, such as regions and machine types. */
export const lowerWord = (max = 255) => word(max).toLowerCase();

export const range = () =>
  word().superRefine((text, context) => {
    const message = text && rangeProblem(text);
    if (message) context.addIssue({ code: "custom", message });
  });

export const address = () => matching(isAddress, "an IPv4 address such as 10.0.0.4");

/** Also accepts kubectl's format, with a leading `v`. */
export function kubernetesVersion(form: RegExp, expected: string) {
  const withoutPrefix = lowerWord().overwrite((text) => text.replace(/^v/, ""));
  return matching((text) => form.test(text), expected, withoutPrefix);
}

/** Lets a file give a number for a text field. */
export const numberAsText = (input: unknown) => (typeof input === "number" ? String(input) : input);

export function countOrPercent(max: number) {
  const isValid = (text: string) =>
    /^[1-9]\d*%?$/.test(text) && parseInt(text) <= (text.endsWith("%") ? 100 : max);
  return z.preprocess(
    numberAsText,
    matching(isValid, `a count from 1 to ${max}, or a percentage such as 33%`),
  );
}

export const timeOfDay = () => pattern(/^([01]\d|2[0-3]):[0-5]\d$/, "a 24-hour time such as 03:00");

const isIsoDate = (text: string) => z.union([z.iso.date(), z.iso.datetime()]).safeParse(text).success;
export const dateOrTime = () => matching(isIsoDate, "a date such as 2027-01-31 or 2027-01-31T08:00:00Z");

const comparable = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");

/** An enum that ignores case, spaces, hyphens and underscores, so `NoSchedule` is read as `NO_SCHEDULE`. */
export function oneOf<const T extends string>(values: readonly T[]) {
  const normalize = (input: unknown) => {
    const text = numberAsText(input);
    if (typeof text !== "string") return input;
    if (values.includes(text as T)) return text;
    return values.find((value) => comparable(value) === comparable(text)) ?? input;
  };
  return z.preprocess(normalize, z.enum(values));
}
