import * as z from "zod";
import { CLOUD_IDS } from "../clouds/registry";
import { freeText, oneOf, word } from "../design/scalars";
import { TEMPLATE_KINDS, type Holder } from "../workflows/templates/template";
import { opaqueObject, operation, queryFlag, timestamp } from "./operation";
import { pageOf, pageQuery, queryNumber } from "./paging";

const VALUES = "A pool or a Karpenter pool as a design holds it, or a whole design.";

const [name, description] = [word(100), freeText(2000).trim()];
const versionNumber = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

/** Their schema depends on the cloud and the kind, so the service reads them. */
const givenValues = z
  .custom<Holder>((input) => input !== undefined, "Required.")
  .meta({ type: "object", description: `${VALUES} Settings that belong to one cluster are left out.` });

const head = z.object({
  id: z.string().describe("The template's ID."),
  name: z.string(),
  cloud: z.string(),
  kind: z.enum(TEMPLATE_KINDS),
  version: z.int(),
  values: opaqueObject<Holder>(VALUES),
});

const templateVersion = head.extend({ note: z.string(), author: z.string(), createdAt: timestamp });
export type TemplateVersion = z.infer<typeof templateVersion>;

/** `version` and `values` are the latest. */
const template = head.extend({
  teamId: z.string(),
  description: z.string(),
  clusters: z.int().describe("The number of clusters that use the template."),
  behind: z
    .int()
    .describe("The number of those that have been applied or imported, and use an earlier version."),
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type Template = z.infer<typeof template>;

const savedTemplate = template.extend({
  leftOut: z
    .array(z.string())
    .describe("The given settings that the template does not hold, because they belong to one cluster."),
});
export type SavedTemplate = z.infer<typeof savedTemplate>;

const createTemplateBody = z.strictObject({
  cloud: oneOf(CLOUD_IDS),
  kind: oneOf(TEMPLATE_KINDS),
  name,
  description: description.default(""),
  values: givenValues,
});
export type CreateTemplateBody = z.infer<typeof createTemplateBody>;

const updateTemplateBody = z.strictObject({
  version: versionNumber.describe(
    "The version that you edited. If others have saved since, your edits are merged with theirs.",
  ),
  name: name.optional(),
  description: description.optional(),
  values: givenValues.optional(),
  note: freeText(2000).trim().optional().describe("What changed in the new version."),
  choices: z
    .record(z.string(), z.enum(["mine", "theirs", "both"]))
    .optional()
    .describe("The value to keep for each conflict of a 409 response, keyed by the conflict's `key`."),
  revisionId: word()
    .optional()
    .describe("The `revisionId` of that response. If someone has saved again since, `choices` is ignored."),
});
export type UpdateTemplateBody = z.infer<typeof updateTemplateBody>;

const templatesQuery = pageQuery.extend({
  cloud: oneOf(CLOUD_IDS).optional(),
  kind: oneOf(TEMPLATE_KINDS).optional(),
});
export type TemplatesQuery = z.infer<typeof templatesQuery>;

const versionsQuery = pageQuery.extend({
  version: queryNumber(versionNumber).optional().describe("Only include this version."),
});
export type VersionsQuery = z.infer<typeof versionsQuery>;

const override = z.object({
  path: z.string().describe("Such as `pools.apps.size.max`."),
  label: z.string(),
  value: z.string().describe("As the designer shows it."),
  templateValue: z.string(),
});

/** It comes from the baseline or, until there is one, from the last saved draft. */
const templateUse = z.object({
  id: z.string().describe("The cluster's ID."),
  name: z.string(),
  region: z.string(),
  status: z.enum(["new", "live", "retired"]),
  behind: z.boolean().describe("A round can bring it up to date."),
  links: z.array(
    z.object({
      pool: z.string().nullable().describe("Null for a cluster template."),
      version: z.int(),
      overrides: z
        .array(override)
        .nullable()
        .describe("Null if the link names a version that does not exist, or does not fit the template."),
    }),
  ),
});
export type TemplateUse = z.infer<typeof templateUse>;

const usageQuery = pageQuery.extend({
  behind: queryFlag.describe("Only include clusters that a round can bring up to date."),
});
export type UsageQuery = z.infer<typeof usageQuery>;

export const TEMPLATES = {
  list: operation({
    route: "GET /templates",
    summary: "List the team's templates, by name",
    access: "viewer",
    query: templatesQuery,
    response: pageOf(template),
  }),
  create: operation({
    route: "POST /templates",
    summary: "Save a pool or a cluster as a team template",
    access: "editor",
    body: createTemplateBody,
    response: savedTemplate,
    status: 201,
  }),
  get: operation({
    route: "GET /templates/{id}",
    summary: "Read a template, with its latest values",
    access: "viewer",
    response: template,
  }),
  update: operation({
    route: "PATCH /templates/{id}",
    summary: "Edit a template. New values make a new version, and change no cluster",
    access: "editor",
    body: updateTemplateBody,
    response: savedTemplate,
  }),
  remove: operation({
    route: "DELETE /templates/{id}",
    summary:
      "Delete a template and its history. Clusters keep their values. The admin role is required if a cluster uses the template",
    access: "editor",
  }),
  versions: operation({
    route: "GET /templates/{id}/versions",
    summary: "List a template's versions, newest first",
    access: "viewer",
    query: versionsQuery,
    response: pageOf(templateVersion),
  }),
  usage: operation({
    route: "GET /templates/{id}/usage",
    summary: "List the clusters that use a template, with their versions and overrides",
    access: "viewer",
    query: usageQuery,
    response: pageOf(templateUse),
  }),
};
