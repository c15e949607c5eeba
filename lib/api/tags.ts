import * as z from "zod";
import { freeText, word } from "../design/scalars";
import { operation } from "./operation";

export const MAX_TAGS = 20;
export const MAX_TAGGED_CLUSTERS = 2000;

const TAG_TEXT = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.:/@-]{0,62}$/u;

/** Tags are stored in lower case, so that `Prod` and `prod` cannot end up in different waves. */
const tagText = (part: "key" | "value") =>
  z
    .string()
    .trim()
    .toLowerCase()
    .normalize()
    .regex(TAG_TEXT, {
      error: ({ input }) =>
        input === ""
          ? `A tag needs a ${part}, as in environment=production.`
          : `${JSON.stringify(String(input).slice(0, 80))} cannot be a tag's ${part}. Use up to 63 letters, digits and _ . : / @ -, and start with a letter or a digit.`,
    });

export const [tagKey, tagValue] = [tagText("key"), tagText("value")];

export type Tags = Record<string, string>;

export const tagTexts = (tags: Tags) => Object.entries(tags).map((tag) => tag.join("="));

export function splitTag(text: string): [key: string, value: string] {
  const [key = "", ...value] = text.split("=");
  return [key, value.join("=")];
}

export const tagFilter = freeText(4000)
  .transform((text) => text.split(",").map(splitTag))
  .pipe(z.array(z.tuple([tagKey, tagValue])))
  .describe(
    "Tags separated by commas, such as `environment=staging,team=data`. A cluster must have every key, with one of the values given for that key.",
  );
export type TagFilter = z.infer<typeof tagFilter>;

/** Rejects the keys that a record would silently drop. */
function refuseLostKeys(input: unknown, context: z.RefinementCtx) {
  const keys = Object.keys(input ?? {}).map((key) => key.trim().toLowerCase().normalize());
  const refuse = (message: string) => context.addIssue({ code: "custom", message });
  if (keys.length > 2 * MAX_TAGS) refuse(`One request can set or remove at most ${2 * MAX_TAGS} tags.`);
  else if (keys.includes("__proto__")) refuse("__proto__ cannot be a tag's key.");
  else if (new Set(keys).size < keys.length)
    refuse("Two keys differ only in letter case or spaces. Remove one of the two.");
  return input;
}

const tagsBody = z.strictObject({
  clusterIds: z.array(word()).min(1).max(MAX_TAGGED_CLUSTERS),
  tags: z
    .preprocess(refuseLostKeys, z.record(tagKey, tagValue.nullable()))
    .describe("The tags to set. Null removes a tag, and tags that are not listed stay as they are."),
});
export type TagsBody = z.infer<typeof tagsBody>;

const tagsInUse = z.object({
  items: z.array(z.object({ key: z.string(), value: z.string(), clusters: z.int() })),
});
export type TagsInUse = z.infer<typeof tagsInUse>;

export const TAGS = {
  tags: operation({
    route: "GET /tags",
    summary: "List the tags of the team's clusters, with the number of clusters that have each",
    access: "viewer",
    response: tagsInUse,
  }),
  setTags: operation({
    route: "PATCH /tags",
    summary: "Set or remove tags on one or more clusters. This needs no review",
    access: "editor",
    body: tagsBody,
    response: z.object({ changed: z.int().describe("The number of clusters whose tags changed.") }),
  }),
};
