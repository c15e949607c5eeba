import { mapValues, pickBy } from "../../../design/collections";
import { isObject, type Json } from "../../../design/json-value";
import { jsonencode, map, type Expression } from "../../../terraform/resources";

/** IAM's limit for all the inline policies of a role together. White space does not count. */
export const MAX_INLINE_POLICY = 10_240;

/** `names` are separated by spaces. */
export const actionsOf = (service: string, names: string) =>
  names.split(" ").map((name) => `${service}:${name}`);

/** An IAM policy document, or undefined if the text is not a JSON object. */
export function policyIn(text: string | undefined): Record<string, Json> | undefined {
  try {
    const policy: unknown = JSON.parse(text ?? "");
    return isObject(policy) ? policy : undefined;
  } catch {
    return undefined;
  }
}

const entriesOf = (object: object) =>
  mapValues(
    pickBy(object as Record<string, Json>, (value) => value !== null),
    expressionOf,
  );

function expressionOf(value: Json): Expression {
  if (Array.isArray(value)) return value.map(expressionOf);
  return isObject(value) ? map(entriesOf(value)) : (value ?? "");
}

export const policyExpression = (document: object) => jsonencode(entriesOf(document));
