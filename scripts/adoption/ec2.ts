/** Answers EC2's requests about launch templates from the AWS CLI's output. EC2 speaks XML, with names of its own. */
import { isObject, type Json } from "../../lib/design/json-value";
import type { JsonObject } from "../../lib/engine/import/importer";
import { asText, objectsAt } from "../../lib/engine/import/json-access";

const NAMES: Record<string, string> = { LaunchTemplates: "launchTemplates", Groups: "groupSet" };

function xml(json: Json, name = ""): string {
  const element = (tag: string, inner: Json, own = tag) => `<${tag}>${xml(inner, own)}</${tag}>`;
  if (Array.isArray(json))
    return json.map((item) => element(name === "Groups" ? "groupId" : "item", item)).join("");
  if (!isObject(json)) return asText(json).replace(/[&<>]/g, (own) => `&#${own.charCodeAt(0)};`);
  const tagOf = (key: string, inner: Json) =>
    NAMES[key] ?? (Array.isArray(inner) ? key.replace(/s$/, "Set") : key);
  return Object.entries(json)
    .map(([key, inner]) =>
      inner === null || key === "CreateTime" ? "" : element(tagOf(key, inner), inner, key),
    )
    .join("");
}

/** `path` is `/ec2/ACTION/ID`. */
export function ec2Answer(documents: JsonObject[], path: string): string | undefined {
  const [, , action = "", id] = path.split("/");
  const key = action.replace("Describe", "");
  const found = documents.flatMap((own) => objectsAt(own, key)).filter((own) => own.LaunchTemplateId === id);
  return found.length > 0 ? xml({ [`${action}Response`]: { [key]: found } }) : undefined;
}
