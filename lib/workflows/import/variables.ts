/** Turns the placeholders in an importer's result into Terraform variables, and removes them from everywhere else. */
import { NOTE_LENGTH } from "../../design/adoption";
import { argumentName } from "../../design/arguments";
import { mapValues } from "../../design/collections";
import type { Design } from "../../design/design";
import type { Field } from "../../design/fields";
import { isObject, type Json } from "../../design/json-value";
import { applyEdits, formatPath, valueAt, type Edit, type Path } from "../../design/path";
import { variableJson } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import type { ImportedCluster, JsonObject, Note } from "../../engine/import/importer";
import { asText, objectsOf } from "../../engine/import/json-access";
import { MARKED, PLACEHOLDER } from "../../engine/import/placeholder";
import { holdsEncodedText } from "../../terraform/base64";
import { shapeOf, type Shape } from "../../terraform/shape";
import type { Place } from "../adoption/keep-values";
import { readableText } from "./encoded-text";
import type { Secret, Secrets } from "./withhold";

/** A value that is stored only if the user chooses to keep it. */
export interface Withheld extends Note {
  /** The variable's name, which the user gives in order to keep the value. */
  name: string;
  kept: boolean;
  /** It cannot be a variable, so the design holds it and must not be used until the user has chosen to keep it. */
  required?: true;
  /** User data as text, for the user to read before they choose. It must not be stored or sent. */
  content?: string;
  /** The state marks that user data as sensitive. */
  sensitive?: boolean;
  /** No Terraform reads the variable yet, because the resource that has the value is not imported. */
  unused?: true;
  /** For a value that cannot be a variable: what happens unless the user keeps it. */
  otherwise?: string;
}

interface ImportVariable extends Secret, Pick<Note, "owner" | "subject"> {
  name: string;
  /** Each argument or map entry that holds the value. */
  places: Place[];
  isBase64: boolean;
  isUsed: boolean;
}

export const ownerAt = (address: string) =>
  address.endsWith(".this") ? "Cluster" : (address.split(".")[1] ?? "");

/** Maps each withheld value's number to its variable, which is named after the first argument with that value. */
export function variablesOf(cloud: Cloud, { adopts, copied }: ImportedCluster, secrets: Secrets) {
  const [variables, names] = [new Map<number, ImportVariable>(), new Set<string>()];
  function add(address: string, path: Path, json: Json, mapKey?: string) {
    const number = Number(typeof json === "string" ? PLACEHOLDER.exec(json)?.[1] : undefined);
    const secret = secrets.all[number];
    if (!secret) return;
    const isEntry = mapKey !== undefined && mapKey !== json;
    const place = { address, path: isEntry ? [...path, mapKey] : path };
    if (variables.get(number)?.places.push(place)) return;
    const [owner, key] = [ownerAt(address), argumentName(path)];
    const subject = isEntry ? `${key}[${JSON.stringify(mapKey)}]` : key;
    const base = `${owner}_${subject}`.toLowerCase().replace(/\W+/g, "_").replace(/_$/, "").slice(0, 150);
    let name = base;
    for (let i = 2; names.has(name); i++) name = `${base}_${i}`;
    names.add(name);
    const isBase64 = holdsEncodedText(key);
    const isUsed = address in adopts;
    variables.set(number, { ...secret, name, owner, subject, places: [place], isBase64, isUsed });
  }
  function walk(address: string, shape: Shape, values: JsonObject, at: Path) {
    for (const [name, member] of shape.members) {
      const [json = null, path] = [values[name], [...at, name]];
      if (member.kind === "block")
        objectsOf(json).forEach((block, i) => walk(address, member.shape, block, [...path, i]));
      else if (member.entry.readOnly) continue;
      else if (isObject(json))
        for (const [key, inner] of Object.entries(json)) add(address, path, inner, key);
      else for (const item of [json].flat()) add(address, path, item);
    }
  }
  if (secrets.all.length > 0)
    for (const [address, { type, values }] of Object.entries({ ...adopts, ...copied }))
      walk(address, shapeOf(cloud.providerModel.table, type), values, []);
  return variables;
}

export function declarationsOf(variables: Iterable<ImportVariable>): Design["variables"] {
  const entries = [...variables].map(({ name, type, owner, subject, isBase64 }) => {
    const text = isBase64
      ? `The user data of the launch template of ${owner}, in base64. Copy it unchanged from user_data in the old state, or from UserData in the output of aws ec2 describe-launch-template-versions.`
      : `The value of ${subject} on ${owner === "Cluster" ? "the cluster" : owner}, as it was imported.`;
    return [name, { type, description: text.slice(0, NOTE_LENGTH) }] as const;
  });
  return Object.fromEntries(entries);
}

const holdsPlaceholder = (json: unknown) => PLACEHOLDER.test(JSON.stringify(json ?? null));

/** The variable that replaces a whole value: a string, or a list or map that was withheld as a unit. */
function variableFor(json: Json | undefined, variables: Map<number, ImportVariable>) {
  const texts = isObject(json) ? Object.keys(json) : [json].flat();
  for (const text of texts) {
    const [, number, end] = (typeof text === "string" && PLACEHOLDER.exec(text)) || [];
    const variable = variables.get(Number(number));
    if (variable && variable.type.includes("(") === (typeof json === "object"))
      return { name: variable.name, marked: end === MARKED };
  }
  return undefined;
}

/** Replaces each placeholder with what `instead` gives for it. One that has no replacement is removed. */
function replaced(json: Json, instead: (json: Json) => Json | undefined = () => undefined): Json | undefined {
  if (!holdsPlaceholder(json)) return json;
  const own = instead(json);
  if (own !== undefined || typeof json !== "object" || json === null) return own;
  if (Array.isArray(json))
    return json.map((item) => replaced(item, instead)).filter((item) => item !== undefined);
  return Object.fromEntries(
    Object.entries(json).flatMap(([key, inner]) => {
      const value = holdsPlaceholder(key) ? undefined : replaced(inner, instead);
      return value === undefined ? [] : [[key, value]];
    }),
  );
}

const masked = (text: string) => text.replace(new RegExp(PLACEHOLDER, "g"), "(sensitive)");
const maskedNote = (note: Note): Note => ({
  ...note,
  subject: masked(note.subject),
  text: masked(note.text),
});

/** Replaces each placeholder with its variable, or removes it and adds a note. */
export function withoutPlaceholders(
  cloud: Cloud,
  reading: ImportedCluster,
  variables: Map<number, ImportVariable>,
): ImportedCluster {
  const expression = (json: Json) => {
    const variable = variableFor(json, variables);
    return variable && variableJson(variable.name, variable.marked);
  };
  const assumed = reading.assumed.map(maskedNote);
  const allAreVariables = (json: Json | undefined) =>
    [...JSON.stringify(json).matchAll(new RegExp(PLACEHOLDER, "g"))].every(([, number]) =>
      variables.has(Number(number)),
    );
  const edits: Edit[] = [];
  function noteFields(fields: Field[], at: Path, pool?: string) {
    for (const { path, label, kind, referable } of fields) {
      const json = valueAt(reading.fields, [...at, ...path]) as Json | undefined;
      if (!holdsPlaceholder(json)) continue;
      const holdsName = path.at(-1) === "variable";
      const variable = (referable || holdsName) && variableFor(json, variables);
      // A pool must have a machine type.
      if (kind === "machine") edits.push({ path: [...at, ...path], value: cloud.machines[0]?.name });
      // A variable takes the place of one entry, and the form shows the others.
      const isPartial = kind === "map" || kind === "rows";
      if (variable)
        edits.push({
          path: [...at, ...path],
          value: holdsName ? variable.name : { ref: `var.${variable.name}` },
        });
      else if (!isPartial || !allAreVariables(json))
        assumed.push({
          owner: pool ?? (path[0] === "network" ? "Network" : "Cluster"),
          subject: label,
          text: "The real value is sensitive and was not imported, so the designer does not show it.",
          field: formatPath(path),
          ...(pool !== undefined && { ofPool: true }),
        });
    }
  }
  noteFields(cloud.fields, []);
  for (const [i, pool] of objectsOf(reading.fields.pools).entries())
    if (holdsPlaceholder(pool)) noteFields(cloud.poolFields, ["pools", i], asText(pool.name));
  const { kept, ...fields } = applyEdits(reading.fields, edits);
  return {
    ...reading,
    fields: { ...(replaced(fields) as JsonObject), ...(kept && { kept: replaced(kept, expression) }) },
    assumed,
    leftOut: reading.leftOut.map(maskedNote),
    adopts: mapValues(reading.adopts, (resource) => ({
      ...resource,
      values: replaced(resource.values, expression) as JsonObject,
    })),
  };
}

/** Lists the values that the user can choose to keep: variables, values already kept, and required values. */
export function withheldFrom(
  design: Design,
  variables: Iterable<ImportVariable>,
  required: string[],
  keep: string[],
): Withheld[] {
  const optional = [...variables]
    .filter(({ name }) => keep.includes(name) || Object.hasOwn(design.variables ?? {}, name))
    .map(({ name, owner, subject, sensitive, isBase64, isUsed, value }): Withheld => ({
      name,
      owner,
      subject,
      text: sensitive
        ? "The state marks this value as sensitive."
        : isBase64
          ? "User data can contain a secret, such as a token or a password."
          : "This value is free-form text, which can contain a secret.",
      kept: keep.includes(name),
      ...(isBase64 && { content: readableText(asText(value)), sensitive }),
      ...(!isUsed && { unused: true }),
    }));
  const text =
    "The state marks this value as sensitive, but Slipway cannot identify or check the cluster without it.";
  return [
    ...[...new Set(required)].map((name): Withheld => ({
      name,
      owner: "Cluster",
      subject: name,
      text,
      kept: keep.includes(name),
      required: true,
    })),
    ...optional,
  ];
}
