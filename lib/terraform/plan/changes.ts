import { dequal as equal } from "dequal";
import { argumentName, tableKey } from "../../design/arguments";
import { applyEdits, valueAt, type Path } from "../../design/path";
import { cloudValue, dependenciesOf, evaluateBody } from "../evaluate";
import type { ProviderModel } from "../provider-model";
import { fullBody, writtenAt, type Reference, type Resource } from "../resources";
import { shapeOf } from "../shape";
import type { Prior, StoredResource, Value, Values } from "../state";
import { identical, isUnknown, UNKNOWN } from "../values";
import { valuesOnCreate, withUnknowns } from "./create";
import { diffResource, type ArgumentOutcome } from "./differ";
import type { Cause, Doubt, IndirectCause, ResourceChange } from "./plan";

interface PlannedResource {
  resource: Resource;
  /** The references in its body. */
  references: Reference[];
  change: ResourceChange;
}

/** By address, in the module's order. */
export type Planned = Map<string, PlannedResource>;

const isNew = ({ action }: ResourceChange) => action === "create" || action === "replace";

function unchanged(
  { address, type, name, source }: Resource | StoredResource,
  before?: Values,
  after?: Values,
): ResourceChange {
  return {
    address,
    type,
    name,
    source,
    action: "no-op",
    causes: [],
    doubts: [],
    changedPaths: [],
    kept: [],
    createFirst: false,
    fromRelease: false,
    before,
    after,
  };
}

/** Reads an attribute of a resource that exists. */
function read(providerModel: ProviderModel, type: string, values: Values, reference: Reference): Value {
  const stated = valueAt(values, reference.path) as Value | undefined;
  return stated ?? providerModel.derived[type]?.(values)[reference.path.join(".")] ?? cloudValue(reference);
}

/** Reads an attribute of a resource as it is planned. */
export function readPlanned(
  providerModel: ProviderModel,
  target: ResourceChange | undefined,
  reference: Reference,
): Value {
  if (!target?.after) return cloudValue(reference);
  if (!isNew(target)) return read(providerModel, target.type, target.after, reference);
  return (valueAt(target.after, reference.path) as Value | undefined) ?? UNKNOWN;
}

/** Applies `ignore_changes`: each ignored path takes its value from the state. */
function withIgnored(config: Values, before: Values, ignored: Path[] = []): Values {
  const edits = ignored
    .map((path) => ({ path, value: valueAt(before, path) }))
    .filter(({ path, value }) => value !== valueAt(config, path) && valueAt(config, path.slice(0, -1)));
  return edits.length > 0 ? applyEdits(config, edits) : config;
}

/** Whether an entry of `replace_triggered_by` causes a replacement. */
function isTriggered({ address, path }: Reference, planned: Planned): boolean {
  const target = planned.get(address)?.change;
  if (target?.action !== "replace" && target?.action !== "update") return false;
  if (path.length === 0) return true;
  const after = valueAt(target.after, path) ?? (target.action === "replace" ? UNKNOWN : undefined);
  return !equal(valueAt(target.before, path), after);
}

function doubtsIn(outcomes: ArgumentOutcome[]): Doubt[] {
  return outcomes.flatMap(({ path, outcome, cloudChosen, viaReference }): Doubt[] => {
    if (outcome === "unknown") return [{ path, reason: "unmeasured" }];
    if (outcome === "replace" && viaReference) return [{ path, reason: "reference" }];
    return outcome === "replace" && cloudChosen ? [{ path, reason: "cloud-value" }] : [];
  });
}

/** The changed arguments that are unknown because they refer to a resource that the same plan updates. */
function indirectCausesOf({ body }: Resource, changedPaths: Path[], planned: Planned): IndirectCause[] {
  return changedPaths.flatMap((path) => {
    const written = writtenAt(body, path);
    if (typeof written !== "object" || Array.isArray(written) || written.$ !== "ref") return [];
    const target = planned.get(written.address)?.change;
    if (target?.action !== "update" || !isUnknown(valueAt(target.after, written.path) as Value)) return [];
    const names = target.changedPaths.map((own) => tableKey(argumentName(own)));
    const innermost = names.filter((name) => !names.some((other) => other.startsWith(`${name}.`)));
    return { path, address: target.address, arguments: [...new Set(innermost)] };
  });
}

function planResource(
  providerModel: ProviderModel,
  resource: Resource,
  planned: Planned,
  before: Values | undefined,
  references: Reference[],
): ResourceChange {
  const config = evaluateBody(fullBody(resource), (reference) => {
    const target = planned.get(reference.address);
    if (!target) throw new Error(`${resource.address} comes before ${reference.address}, which it reads.`);
    references.push(reference);
    return readPlanned(providerModel, target.change, reference);
  });
  const deriveAtPlanTime = providerModel.derivedEarly?.includes(resource.type)
    ? providerModel.derived[resource.type]
    : undefined;
  const fresh = () => ({
    ...valuesOnCreate(providerModel, resource.type, config),
    ...deriveAtPlanTime?.(config),
  });
  if (!before) return { ...unchanged(resource, undefined, fresh()), action: "create" };

  const wanted = withIgnored(config, before, resource.lifecycle?.ignoreChanges);
  const { after, outcomes } = diffResource(providerModel, resource.type, before, wanted);
  const pathsOf = (outcome: ArgumentOutcome["outcome"]) =>
    outcomes.filter((v) => v.outcome === outcome).map((v) => v.path);
  const causes: Cause[] = [
    ...pathsOf("replace").map((path) => ({ kind: "argument" as const, path })),
    ...(resource.lifecycle?.replaceTriggeredBy ?? [])
      .filter((trigger) => isTriggered(trigger, planned))
      .map(({ address }) => ({ kind: "trigger" as const, address })),
  ];
  const change = unchanged(resource, before, after);
  if (outcomes.length === 0 && causes.length === 0) return change;
  change.doubts = doubtsIn(outcomes);
  if (causes.length > 0) return { ...change, action: "replace", causes, after: fresh() };
  const kept = pathsOf("none");
  if (kept.length === outcomes.length) return { ...change, kept };
  const changedPaths = outcomes.filter(({ outcome }) => outcome !== "none").map(({ path }) => path);
  const changedNames = changedPaths.map(([name]) => String(name));
  for (const name of providerModel.recomputed?.[resource.type]?.(changedNames, after) ?? [])
    after[name] = UNKNOWN;
  const indirectCauses = indirectCausesOf(resource, changedPaths, planned);
  if (indirectCauses.length > 0) change.indirectCauses = indirectCauses;
  return {
    ...change,
    action: "update",
    changedPaths,
    kept,
    after: withUnknowns(shapeOf(providerModel.table, resource.type), before, after),
  };
}

/** Terraform propagates `create_before_destroy` to every dependency of a resource that has it. */
function createdFirst(resources: Resource[]): Set<string> {
  const addresses = new Set<string>();
  for (const resource of resources.toReversed()) {
    if (!resource.lifecycle?.createBeforeDestroy && !addresses.has(resource.address)) continue;
    addresses.add(resource.address);
    for (const address of dependenciesOf(resource)) addresses.add(address);
  }
  return addresses;
}

/** Whether two resources are equal in everything that planning them reads. */
const plansAlike = (a: Resource, b: Resource) =>
  identical(a.body, b.body) &&
  identical(a.timeouts, b.timeouts) &&
  identical(a.lifecycle, b.lifecycle) &&
  identical(a.source, b.source);

/** Whether each reference has the same value in both plans. */
function resolveAlike(providerModel: ProviderModel, references: Reference[], a: Planned, b: Planned) {
  for (const reference of references) {
    const one = a.get(reference.address)?.change;
    const other = b.get(reference.address)?.change;
    if (one === other) continue;
    if (!identical(readPlanned(providerModel, one, reference), readPlanned(providerModel, other, reference)))
      return false;
  }
  return true;
}

/**
 * Plans each resource of a module. `earlier` is a plan of a similar module against a similar state. An edit leaves most
 * resources untouched, and comparing one with its earlier self is far cheaper than planning it.
 */
export function planResources(
  providerModel: ProviderModel,
  resources: Resource[],
  prior: Prior,
  earlier?: Planned,
): Planned {
  const planned: Planned = new Map();
  const fires = (trigger: Reference) => isTriggered(trigger, planned);
  let createFirst: Set<string> | undefined;
  for (const resource of resources) {
    const { address } = resource;
    const old = earlier?.get(address);
    if (
      earlier &&
      old?.change.action === "no-op" &&
      old.change.before === prior(address) &&
      plansAlike(resource, old.resource) &&
      resolveAlike(providerModel, old.references, planned, earlier) &&
      !resource.lifecycle?.replaceTriggeredBy?.some(fires)
    ) {
      planned.set(address, old);
      continue;
    }
    const references: Reference[] = [];
    const change = planResource(providerModel, resource, planned, prior(address), references);
    if (change.action === "replace")
      change.createFirst = (createFirst ??= createdFirst(resources)).has(address);
    planned.set(address, { resource, references, change });
  }
  return planned;
}

/** What Terraform does to each address: the planned resources in their order, and then the removed ones. */
export function changesIn(planned: Planned, stored: StoredResource[]): ResourceChange[] {
  const changes = [...planned.values()].map(({ change }) => change);
  for (const resource of stored)
    if (!planned.has(resource.address))
      changes.push({ ...unchanged(resource, resource.values), action: "delete" });
  return changes;
}

/** The state after the changes are applied, in which no value is unknown any more. */
export function applyChanges(
  providerModel: ProviderModel,
  resources: Resource[],
  changes: ResourceChange[],
): StoredResource[] {
  const survivors = new Map(changes.filter((c) => !isNew(c)).map((change) => [change.address, change]));
  const applied = new Map<string, StoredResource>();
  for (const resource of resources) {
    const { address, type, name, source, lifecycle } = resource;
    const { action, before } = survivors.get(address) ?? {};
    if (action === "no-op" && before) {
      applied.set(address, { address, type, name, source, values: before });
      continue;
    }
    const config = evaluateBody(fullBody(resource), (reference) => {
      const target = applied.get(reference.address);
      return target ? read(providerModel, target.type, target.values, reference) : cloudValue(reference);
    });
    const values = before
      ? diffResource(providerModel, type, before, withIgnored(config, before, lifecycle?.ignoreChanges)).after
      : valuesOnCreate(providerModel, type, config);
    // An update stores its timeouts even if its only edit was a value known after apply, which looks unchanged here.
    if (config.timeouts) values.timeouts = config.timeouts;
    else delete values.timeouts;
    applied.set(address, { address, type, name, source, values });
  }
  return [...applied.values()];
}
