import * as z from "zod";
import { designJsonSchema } from "../clouds/json-schema";
import { ACCOUNTS } from "./accounts";
import { AUDIT } from "./audit";
import { CHANGES } from "./changes";
import { CLUSTERS } from "./clusters";
import { TEAM_HEADER } from "./current-team";
import { DRIFT } from "./drift";
import { ERROR_STATUS } from "./errors";
import { opaqueObject, operation, type Operation } from "./operation";
import { PLAN } from "./plan";
import { PLANS } from "./plans";
import { REVIEWS } from "./reviews";
import { REVISIONS } from "./revisions";
import { ROUND_REVIEWS } from "./round-reviews";
import { ROUNDS } from "./rounds";
import { SNAPSHOTS } from "./snapshots";
import { TAGS } from "./tags";
import { TEAMS } from "./teams";
import { TEMPLATES } from "./templates";
import { UPGRADES } from "./upgrades";
import { WORK } from "./work";

const state = z.object({ status: z.literal("ok") });

export const SERVER = {
  openApi: operation({
    route: "GET /openapi.json",
    summary: "Get this OpenAPI document",
    access: "anyone",
    response: opaqueObject<object>("OpenAPI 3.1."),
  }),
  designSchema: operation({
    route: "GET /design.schema.json",
    summary: "Get the JSON Schema of a design file",
    access: "anyone",
    response: opaqueObject<object>("JSON Schema."),
  }),
  health: operation({
    route: "GET /health",
    summary: "Check that the server is running (liveness)",
    access: "anyone",
    response: state,
  }),
  ready: operation({
    route: "GET /ready",
    summary: "Check that the server can reach its database (readiness)",
    access: "anyone",
    response: state,
  }),
};

const GROUPS: Record<string, Record<string, Operation>> = {
  accounts: ACCOUNTS,
  teams: TEAMS,
  clusters: { ...CLUSTERS, ...DRIFT, ...TAGS },
  revisions: REVISIONS,
  changes: { ...CHANGES, plan: PLAN, work: WORK.list },
  plans: PLANS,
  snapshots: SNAPSHOTS,
  reviews: REVIEWS,
  // Generated clients name their methods after these groups, and rounds were released in this one.
  upgrades: { ...UPGRADES, ...ROUNDS, ...ROUND_REVIEWS },
  templates: TEMPLATES,
  audit: AUDIT,
  server: SERVER,
};

const errorBody = z.object({
  error: z.object({
    code: z.enum(Object.keys(ERROR_STATUS)),
    message: z.string(),
    fields: z.array(z.object({ path: z.string(), message: z.string() })),
  }),
});

/** Answers may gain fields in any release, so they are described as inputs are: open, unless strict. */
function schemaOf(schema: z.ZodType) {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

const json = (schema: object) => ({ "application/json": { schema } });

function parametersOf({ route, access, query }: Operation) {
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  const ofTeam = access !== "anyone" && access !== "signed-in";
  return [
    ...(route.includes("{id}")
      ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }]
      : ofTeam
        ? [
            {
              name: TEAM_HEADER,
              in: "header",
              description: "The team's ID. Defaults to the token's team, or the user's first team.",
              schema: { type: "string" },
            },
          ]
        : []),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      schema,
      ...(required.includes(name) && { required: true }),
    })),
  ];
}

function describe(group: string, name: string, spec: Operation) {
  const { summary, access, sessionOnly, body, response, file, status = 200 } = spec;
  const content = file ? { [file]: {} } : response && json(schemaOf(response));
  return {
    operationId: `${group}.${name}`,
    tags: [group],
    summary,
    "x-access": access,
    security: access === "anyone" ? [] : [{ session: [] }, ...(sessionOnly ? [] : [{ token: [] }])],
    parameters: parametersOf(spec),
    requestBody: body && { required: true, content: json(schemaOf(body)) },
    responses: {
      [content ? status : 204]: { description: "The request succeeded.", content },
      default: { description: "The request failed.", content: json({ $ref: "#/components/schemas/Error" }) },
    },
  };
}

export async function openApiDocument() {
  const paths: Record<string, Record<string, object>> = {};
  for (const [group, operations] of Object.entries(GROUPS))
    for (const [name, spec] of Object.entries(operations)) {
      const [method = "", path = ""] = spec.route.split(" ");
      paths[path] = { ...paths[path], [method.toLowerCase()]: describe(group, name, spec) };
    }
  const { $schema: _, ...design } = await designJsonSchema();
  return {
    openapi: "3.1.0",
    info: { title: "Slipway", version: "1", license: { name: "Apache-2.0", identifier: "Apache-2.0" } },
    servers: [{ url: "/api/v1" }],
    paths,
    components: {
      schemas: { Design: design, Error: schemaOf(errorBody) },
      securitySchemes: {
        token: { type: "http", scheme: "bearer" },
        session: {
          type: "apiKey",
          in: "header",
          name: "Cookie",
          description: "The session cookie that POST /session sets.",
        },
      },
    },
  };
}
