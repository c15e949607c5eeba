/** A bulk edit is data, which a round stores and applies to each of its clusters. */
import * as z from "zod";
import { POOL_LISTS } from "../../design/path";
import { oneOf, word } from "../../design/scalars";

export const TRAITS = {
  spot: "Spot",
  "on-demand": "On-demand",
  gpu: "GPU",
  tpu: "TPU",
  arm: "Arm",
  windows: "Windows",
  autoscaled: "Autoscaled",
  fixed: "Fixed size",
  tainted: "Tainted",
};
export type Trait = keyof typeof TRAITS;

const PATTERN = "`*` stands for any text, and a comma separates alternatives.";

export const poolSelector = z.strictObject({
  name: word(500).optional().describe(`A pattern such as \`nb-*\`. ${PATTERN}`),
  label: word(500)
    .optional()
    .describe(
      "Node labels, each as `key`, `key=value` or `key!=value`, with commas between them. A value is a pattern.",
    ),
  machineType: word(500)
    .optional()
    .describe("A pattern such as `n2-*`. All the machine types of a Karpenter pool must match it."),
  trait: oneOf(Object.keys(TRAITS) as Trait[]).optional(),
});
export type PoolSelector = z.infer<typeof poolSelector>;

const MAX_FIELDS = 200;

const shape = z.strictObject({
  list: z
    .enum(POOL_LISTS)
    .optional()
    .describe("The list that `pools` and `add` are about. The default is `pools`."),
  pools: poolSelector
    .optional()
    .describe("Selects the pools that meet every condition. An empty object selects all pools."),
  set: z
    .record(word(500), z.unknown())
    .optional()
    .describe(
      "New values by field, such as `size.max` or `labels.team`. Null unsets a field. Without `pools` or `add`, the fields are the cluster's, such as `cluster.deletionProtection`.",
    ),
  add: z
    .record(z.string(), z.unknown())
    .optional()
    .describe(
      "A pool to add, as a design file has it, or only its `name` and a `preset` such as `spot`. With `template`, it has only a `name`. `set` then applies to the new pool.",
    ),
  remove: z.literal(true).optional().describe("Removes the pools that `pools` selects."),
  sizes: z
    .literal("total")
    .optional()
    .describe(
      "Node counts in `set` are totals, even for a pool that counts its nodes per zone. It is always set in a round across clouds.",
    ),
  template: word()
    .optional()
    .describe("The ID of a template. Without `add` or `link`, whatever is linked to it is updated."),
  link: z
    .literal(true)
    .optional()
    .describe(
      "Links the pools that `pools` selects, or else the cluster, to `template`. No value changes, so differences become overrides.",
    ),
  templateVersion: z
    .int()
    .min(1)
    .optional()
    .describe("The default is the template's latest version when the round is created."),
  templateName: word().optional().describe("Slipway fills this in."),
});
export type BulkEdit = z.infer<typeof shape>;

export const isTemplateUpdate = ({ template, add, link }: BulkEdit) =>
  template !== undefined && !add && !link;

/** The key that is out of place, and why. */
function misuseIn(edit: BulkEdit): [key: keyof BulkEdit | undefined, message: string] | undefined {
  const { pools, set, add, remove, link, list, template } = edit;
  const givenOf = (...keys: (keyof BulkEdit)[]) => keys.find((key) => edit[key] !== undefined);
  if (isTemplateUpdate(edit)) {
    const other = givenOf("pools", "list", "set", "remove", "sizes");
    const advice = other === "pools" ? ' To link these pools to it, add "link": true.' : "";
    return other && [other, `An edit that updates from a template cannot also have "${other}".${advice}`];
  }
  const ofTemplate = !template && givenOf("link", "templateVersion", "templateName");
  if (ofTemplate) return [ofTemplate, 'Give the template\'s ID in "template" too.'];
  const ofValues = link && givenOf("set", "add", "remove", "sizes");
  if (ofValues) return [ofValues, `An edit that links to a template cannot also have "${ofValues}".`];
  if (!set && !add && !remove && !link)
    return [undefined, 'The edit needs "set", "add", "remove" or "template".'];
  if (remove && !pools) return ["pools", 'Say which pools to remove, such as { "name": "old-*" }.'];
  const clash = remove ? givenOf("set", "add") : add && givenOf("pools");
  if (clash)
    return [clash, `An edit that ${remove ? "removes pools" : "adds a pool"} cannot also have "${clash}".`];
  if (list && !pools && !add)
    return ["pools", "Say which pools to edit. An empty object selects all of them."];
  const count = set && Object.keys(set).length;
  if (count === 0) return ["set", "Set at least one field."];
  if (count && count > MAX_FIELDS)
    return ["set", `An edit can set at most ${MAX_FIELDS} fields, but this edit sets ${count}.`];
}

/** Checks only the edit's form. `checkBulkEdit` checks its fields and values against the clouds. */
export const bulkEdit = shape.superRefine((edit, context) => {
  const [key, message] = misuseIn(edit) ?? [];
  if (message) context.addIssue({ code: "custom", path: key ? [key] : [], message });
});

/** The list of pools that an edit is about. It is undefined for an edit of the cluster, and for an update from a template. */
export const listOfEdit = ({ list = "pools", pools, add }: BulkEdit) => (pools || add ? list : undefined);
