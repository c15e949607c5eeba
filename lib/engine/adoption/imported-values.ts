/** Applies a design's imported values to the compiled resources. */
import { dequal as equal } from "dequal";
import type { Adopted, KeptValue } from "../../design/adoption";
import { tableKey, valuePath } from "../../design/arguments";
import type { Design } from "../../design/design";
import { hashOf } from "../../design/hash";
import { isObject, type Json } from "../../design/json-value";
import { valueAt, type Edit } from "../../design/path";
import { referencedBy } from "../../terraform/evaluate";
import { hasPlaceholder, UNSEEN } from "../../terraform/leaves";
import { canonicalValue } from "../../terraform/normalizations";
import type { Rename } from "../../terraform/plan/plan";
import {
  identifier,
  withEntry,
  writtenAt,
  type Body,
  type Module,
  type Resource,
} from "../../terraform/resources";
import { shapeOf, type ShapeMember } from "../../terraform/shape";
import type { Prior, Value } from "../../terraform/state";
import { isZero } from "../../terraform/values";
import type { Cloud } from "../cloud";
import type { Compiler } from "../cloud-parts";
import { mergeEdit } from "./merge-blocks";
import { includesKey } from "./policy";
import { ignoreUndescribed } from "./undescribed";
import { bodyToJson, memberAt, valueFrom } from "./values";
import { containsVariable, declareVariables, keptJson, variableIn } from "./variables";

/** Applies the user's edit of a list or a map to its imported value, so that the plan shows only that edit. */
function withEdit({ real, designed }: KeptValue, now: Json | undefined): Json | undefined {
  if (hasPlaceholder(UNSEEN, [designed ?? null, now ?? null]) || variableIn(real)) return undefined;
  if (Array.isArray(real)) {
    const [old, wanted] = [designed, now].map((list) => (Array.isArray(list) ? list : [])) as [
      Json[],
      Json[],
    ];
    const staying = real.filter((item) => wanted.includes(item) || !old.includes(item));
    return [...new Set([...staying, ...wanted.filter((item) => !old.includes(item))])];
  }
  if (!isObject(real)) return undefined;
  const [old = {}, wanted = {}] = [designed, now].map((own) => (isObject(own) ? own : {}));
  return Object.fromEntries([
    ...Object.entries(real).filter(([key]) => key in wanted || !(key in old)),
    ...Object.entries(wanted).filter(([key, value]) => old[key] !== value),
  ]);
}

/**
 * `existing` writes every imported value, which gives the resource as it was found. `edited` lets the user's edits
 * override them. A `replaced` resource also gets the design's creation-only arguments, and a `rotated` one some
 * of them. An `updated` resource is written like an edited one, and ends the pins on references to it.
 */
export type WriteMode = "existing" | "edited" | "updated" | "replaced" | "rotated";

const isEditable = ({ kind, entry }: ShapeMember) =>
  kind === "attribute" && entry.computed === true && ![entry.on].flat().includes("replace");

function importedBody(
  cloud: Cloud,
  resource: Resource,
  all: Record<string, KeptValue>,
  prior: Prior,
  modeOf: (address: string) => WriteMode,
  by: Adopted["by"] | undefined,
): Body {
  const { type, address } = resource;
  const mode = modeOf(address);
  const shape = shapeOf(cloud.providerModel.table, type);
  const [json, before] = [bodyToJson(resource.body), prior(address)];
  const blockNames = cloud.adoption.blockNames?.[type];
  let { body } = resource;
  for (const [key, kept] of Object.entries(all)) {
    const path = valuePath(key);
    const member = memberAt(shape, path);
    if (!member) continue;
    const write = (json?: Json) => (body = withEntry(body, path, valueFrom(member, json) as Body[string]));
    // No field can give a variable's value, so a new resource needs the variable too.
    const isVariable = containsVariable(kept.real);
    const now = valueAt(json, path) as Json | undefined;
    const isUnwritten =
      by === "import" &&
      includesKey(cloud.adoption.stateOnly, type, tableKey(key)) &&
      valueAt(before, path) === undefined;
    if (isVariable && isUnwritten && mode !== "replaced" && equal(now, kept.designed)) {
      write(undefined);
      continue;
    }
    if (!isVariable && mode !== "existing" && includesKey(cloud.adoption.creationOnly, type, tableKey(key))) {
      // Once the resource has been replaced, its state no longer has the imported value.
      const [held, real] = [valueAt(before, path) as Value | undefined, valueFrom(member, kept.real)];
      const holds =
        member.kind === "block"
          ? isZero(held) === isZero(real)
          : (isZero(held) && isZero(real)) || equal(keptJson(held), kept.real);
      const needed = mode === "rotated" && includesKey(cloud.adoption.rotation?.needs, type, tableKey(key));
      if (mode === "replaced" || needed || !before || !holds) continue;
      // An imported name conflicts with a name prefix, even if a later release writes that prefix differently.
      if (member.entry.conflicts?.some((rival) => all[rival]?.real !== undefined)) {
        write(kept.real);
        continue;
      }
    }
    if (mode !== "existing" && includesKey(cloud.adoption.pinned, type, key)) {
      const [target] = referencedBy({ value: writtenAt(resource.body, path) });
      if (target && (modeOf(target) !== "edited" || valueAt(before, path) !== kept.real)) continue;
    }
    // Where the import never saw the real value, a replacement gets the value that the form shows.
    if (mode === "replaced" && kept.real === undefined && path.length === 1 && isEditable(member)) continue;
    if (mode === "existing" || equal(now, kept.designed)) write(kept.real);
    else if (member.kind === "attribute") {
      // A list that the cloud does not fill in is known to be empty.
      const isEmpty = Array.isArray(kept.designed) && !member.entry.computed;
      const carried = withEdit({ ...(isEmpty && { real: [] }), ...kept }, now);
      if (carried) write(canonicalValue(cloud.providerModel, type, member.key, carried));
    } else if (blockNames) {
      const merged = mergeEdit(blockNames, kept.real, kept.designed, now);
      // Only the design can write a reference.
      if (!hasPlaceholder(UNSEEN, merged ?? null)) write(merged);
    }
  }
  return body;
}

/** The edits that give a copy of a pool the imported values of the original's launch template, but for its name. */
export function templateValueEdits(
  { providerModel }: Compiler,
  { kept = {} }: Design,
  pools: Rename,
): Edit[] {
  const { templateType: type = "" } = providerModel;
  const [from, to] = [`${type}.${identifier(pools.from)}`, `${type}.${identifier(pools.to)}`];
  return Object.entries(kept[from] ?? {}).flatMap(([key, value]) =>
    kept[to]?.[key] || /^name(_prefix)?$/.test(key) || equal(value.real, value.designed)
      ? []
      : { path: ["kept", to, key], value },
  );
}

export const hashOfResource = ({ body }: Resource) => hashOf(JSON.stringify(bodyToJson(body))).slice(-12);

/** Leaves out the resources that the import did not take over, unless a remaining resource refers to them. */
function withoutOutside(compiled: Module, outside: Record<string, string>, always: boolean): Module {
  const needed = new Set<string>();
  const gone = new Set<string>();
  const grantsToNeeded = (address: string) =>
    referencedBy(compiled.resources.find((resource) => resource.address === address)?.body ?? {}).some(
      (target) => needed.has(target) && target in outside,
    );
  for (const resource of compiled.resources.toReversed()) {
    const { address, body, dependsOn = [] } = resource;
    const hash = outside[address];
    if (hash && !needed.has(address) && (always || hash === hashOfResource(resource))) gone.add(address);
    else {
      for (const target of referencedBy(body)) needed.add(target);
      // Including an IAM role again also includes its bindings.
      for (const other of dependsOn) if (outside[other] && grantsToNeeded(other)) needed.add(other);
    }
  }
  const stays = ({ address }: { address: string }) => !gone.has(address);
  return {
    ...compiled,
    resources: compiled.resources.filter(stays).map((resource) => ({
      ...resource,
      dependsOn: resource.dependsOn?.filter((address) => !gone.has(address)),
      lifecycle: resource.lifecycle && {
        ...resource.lifecycle,
        replaceTriggeredBy: resource.lifecycle.replaceTriggeredBy?.filter(stays),
      },
    })),
    outputs: compiled.outputs.filter(
      ({ value }) => !referencedBy({ value }).some((address) => gone.has(address)),
    ),
  };
}

export function applyImportedValues(
  cloud: Cloud,
  { kept, adopted, variables }: Design,
  compiled: Module,
  prior: Prior,
  modeOf: (address: string) => WriteMode,
): Module {
  if (!kept && !adopted && !variables) return compiled;
  const resources = compiled.resources.map((resource) => {
    const own = kept?.[resource.address];
    if (!own) return resource;
    const body = importedBody(cloud, resource, own, prior, modeOf, adopted?.by);
    // A comment describes what the design's fields write, which imported values may contradict.
    return { ...resource, body, comment: adopted ? undefined : resource.comment };
  });
  const written = adopted ? resources.map((own) => ignoreUndescribed(cloud, adopted, own, prior)) : resources;
  const result = withoutOutside(
    { ...compiled, resources: written },
    adopted?.outside ?? {},
    modeOf("") === "existing",
  );
  return declareVariables(result, variables);
}
