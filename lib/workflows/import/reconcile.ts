/** Makes a design's bundle match the cloud, with "All arguments" where possible and with imported values otherwise. */
import { dequal as equal } from "dequal";
import { argumentName, tableKey, valuePath, VARIABLE } from "../../design/arguments";
import { groupBy, mapValues } from "../../design/collections";
import type { Design } from "../../design/design";
import type { Json } from "../../design/json-value";
import { applyEdits, formatPath, valueAt, type Edit, type Path } from "../../design/path";
import { parseOrThrow } from "../../design/problems";
import { hashOfResource } from "../../engine/adoption/imported-values";
import { blockIdentity } from "../../engine/adoption/merge-blocks";
import { memberAt, valuesFrom } from "../../engine/adoption/values";
import { variableText } from "../../engine/adoption/variables";
import { argumentsOf, holderOf } from "../../engine/arguments/catalog";
import { isReferable } from "../../engine/arguments/values";
import { ARGUMENT_RULES } from "../../engine/checks/arguments";
import { checkContext } from "../../engine/checks/context";
import type { Cloud } from "../../engine/cloud";
import type { ImportedCluster, Importer, Note } from "../../engine/import/importer";
import { compileDesign } from "../../engine/predict/compile";
import { predict } from "../../engine/predict/predict";
import { cloudValue, evaluateBody } from "../../terraform/evaluate";
import { kindsIn, leavesOf, toJson } from "../../terraform/leaves";
import { entriesOf, type Entry } from "../../terraform/provider-table";
import type { Resource } from "../../terraform/resources";
import { shapeOf, type Shape, type ShapeMember } from "../../terraform/shape";
import type { StoredResource, Value, Values } from "../../terraform/state";
import { blocksIn, hasOpaque, isMap, isOpaque, plain, sameValue } from "../../terraform/values";
import { existingResources } from "../adoption/baseline";
import { keepImportedValues, type Place } from "../adoption/keep-values";
import { withoutIncompleteBlocks } from "./incomplete-blocks";
import { argumentsIn, configOf, configValue, leaveUnusable, type Pruning } from "./minimal-config";

interface Gap {
  path: Path;
  member: ShapeMember;
  /** What the bundle must write there. */
  value: Value | undefined;
  /** The design writes nothing there. */
  unwritten: boolean;
}

const CLOUD_CHOSEN = "The cloud chose this value. Terraform leaves it unchanged.";

/** Whether repeated blocks can be matched by position. In a different order, an edit would reach the wrong block. */
function pairUp(
  { entry, shape }: ShapeMember & { kind: "block" },
  mines: Values[],
  reals: Values[],
  blockNames: string[] = [],
) {
  if (mines.length !== reals.length || entry.block === "set") return false;
  const required = [...shape.members].flatMap(([name, own]) => (own.entry.required ? name : []));
  return mines.every(
    (mine, i) =>
      blockIdentity(blockNames, mine) === blockIdentity(blockNames, reals[i] ?? {}) &&
      (mines.length === 1 || required.every((name) => equal(mine[name], reals[i]?.[name]))),
  );
}

function gapsIn(cloud: Cloud, type: string, written: Values, real: Values, pruning: Pruning): Gap[] {
  const kinds = kindsIn(entriesOf(cloud.providerModel.table, type));
  const flat = ({ key }: ShapeMember, value?: Value) =>
    JSON.stringify(leavesOf({ [key]: toJson(value) }, kinds));
  const walk = (shape: Shape, at: Path, mine: Values, theirs: Values): Gap[] =>
    [...shape.members].flatMap(([name, member]) => {
      const [path, own, initial] = [[...at, name], mine[name], shape.defaults[name]];
      const value = configValue(member, theirs[name], initial, path, pruning);
      if (own === undefined) return value === undefined ? [] : { path, member, value, unwritten: true };
      if (member.entry.required && theirs[name] === undefined) return [];
      if (member.kind === "attribute") {
        if (member.entry.sensitive || sameValue(theirs[name] ?? initial, own, member.entry.type)) return [];
        // An omitted computed boolean or number takes whatever value the cloud has, so false and 0 are written.
        const explicit =
          member.entry.computed && !member.entry.conflicts && (theirs[name] === false || theirs[name] === 0);
        return { path, member, value: explicit ? theirs[name] : value, unwritten: false };
      }
      const [mines, reals] = [blocksIn(mine, name), blocksIn(theirs, name)];
      if (
        pairUp(member, mines, reals, cloud.adoption.blockNames?.[type]) &&
        !(member.key in pruning.neverWritten)
      )
        return mines.flatMap((block, i) => walk(member.shape, [...path, i], block, reals[i] ?? {}));
      const least = mines.map((block, i) =>
        configOf(member.shape, block, [...path, i], { ...pruning, leave() {} }),
      );
      return mines.length === reals.length && flat(member, least) === flat(member, value)
        ? []
        : { path, member, value, unwritten: false };
    });
  return walk(shapeOf(cloud.providerModel.table, type), [], written, real);
}

/** Splits a block that only groups others, such as add-ons, so that one rejected part does not lose the rest. */
function partsOf(gap: Gap): Gap[] {
  const { path, member, value } = gap;
  if (member.kind !== "block" || !member.entry.computed || member.entry.max !== 1) return [gap];
  const [block] = (value ?? []) as Values[];
  const inner = [...member.shape.members];
  return block && inner.every(([, own]) => own.kind === "block" && own.entry.computed)
    ? inner.map(([name, own]) => ({ ...gap, path: [...path, 0, name], member: own, value: block[name] }))
    : [gap];
}

/** Converts a value for "All arguments". Returns undefined for a variable that cannot be written there. */
function argumentFor(value: Value, entry: Entry | undefined): Json | undefined {
  if (!hasOpaque("external", value)) return plain(value);
  if (isMap(value)) {
    const text = (inner: Value) =>
      isOpaque(inner) && inner.$ === "external" ? variableText(inner) : plain(inner);
    return mapValues(value.entries, text);
  }
  const ref = isOpaque(value) && value.$ === "external" ? /var\.\w+/.exec(value.of)?.[0] : undefined;
  return ref && entry && isReferable(entry) ? { ref } : undefined;
}

/** Finds which "All arguments" map in the design covers a path in a resource, and how keys are named in it. */
function placeOf(cloud: Cloud, resource: Resource, path: Path) {
  const { inner, pool = "Cluster" } = resource.source;
  if (!inner || inner.block !== path[0] || path.length <= 2)
    return { owner: pool, held: holderOf(cloud, resource), name: argumentName };
  return {
    owner: inner.pool,
    held: { holder: { part: "pool", block: inner.block } as const, at: ["pools", inner.pool, "arguments"] },
    name: (own: Path) => argumentName(own.slice(2)),
  };
}

export function reconcile(cloud: Cloud, importer: Importer, read: Design, { adopts }: ImportedCluster) {
  const { table } = cloud.providerModel;
  const leftOut = new Map<string, Note>();
  const undescribed = { ...read.adopted?.undescribed };
  const reals = new Map(
    Object.entries(adopts).map(([address, { type, values }]) => {
      const shape = shapeOf(table, type);
      const ignore = (path: Path) => {
        undescribed[address] = [...(undescribed[address] ?? []), argumentName(path)];
      };
      return [address, withoutIncompleteBlocks(shape, valuesFrom(shape, values), ignore)];
    }),
  );
  const start: Design = { ...read, adopted: read.adopted && { ...read.adopted, undescribed } };

  function findGaps(design: Design, prior: (address: string) => Values | undefined) {
    return compileDesign(cloud, design, prior).resources.flatMap((resource) => {
      const { address, type, body } = resource;
      const [real, found] = [reals.get(address), adopts[address]];
      if (!real || !found) return [];
      const pruning: Pruning = {
        neverWritten: importer.neverWritten[type] ?? {},
        leave(path, text) {
          const { owner, name } = placeOf(cloud, resource, path);
          leftOut.set(`${address} ${argumentName(path)}`, { owner, subject: name(path), text });
        },
      };
      leaveUnusable(shapeOf(table, type), found.values, [], pruning);
      const written = evaluateBody(
        body,
        (reference) =>
          (valueAt(adopts[reference.address]?.values, reference.path) as Value | undefined) ??
          cloudValue(reference),
      );
      return gapsIn(cloud, type, written, real, pruning).map((gap) => ({ ...gap, resource, pruning }));
    });
  }

  // First, all that the design does not write goes under "All arguments".
  const found = findGaps(start, () => undefined).flatMap((gap) =>
    partsOf(gap).map((part) => ({ ...gap, ...part })),
  );
  const offers = found.flatMap(({ resource, path, member, value, unwritten }) => {
    const { held, name } = placeOf(cloud, resource, path);
    if (!held || value === undefined) return [];
    const { at, holder } = held;
    // A launch template's fields also write defaults that no field owns, and arguments can override those.
    const isTemplate = holder.part === "template";
    if (!unwritten && !(isTemplate && member.kind === "attribute")) return [];
    const catalogue = argumentsOf(cloud, holder);
    const secrets =
      member.kind === "block" && !member.entry.computed
        ? [...member.shape.members].filter(([, own]) => "sensitive" in own.entry && own.entry.required)
        : [];
    const edits: Edit[] = [
      ...argumentsIn(member, value, path).flatMap(([own, real]): Edit[] => {
        const { entry, owner } = catalogue.get(tableKey(name(own))) ?? {};
        const argument = isTemplate && owner ? undefined : argumentFor(real, entry);
        if (argument !== undefined) return [{ path: [...at, name(own)], value: argument }];
        // This value becomes an imported value later, which needs the enclosing block to exist.
        return own.length > path.length ? [{ path: [...at, name(own.slice(0, -1))], value: true }] : [];
      }),
      ...secrets.map(([secret]) => ({ path: [...at, name([...path, 0, secret])], value: VARIABLE })),
    ];
    const isFree = (key: string) => catalogue.has(key) && !catalogue.get(key)?.owner;
    return isFree(tableKey(name(path))) ? [{ edits, computed: member.entry.computed === true }] : [];
  });
  const offered = (some: typeof offers) =>
    applyEdits(
      start,
      some.flatMap(({ edits }) => edits),
    );

  // Arguments that the provider would reject are removed again, starting with the computed ones.
  let accepted = offers;
  for (let round = 0; round < 8; round++) {
    const design = offered(accepted);
    const context = checkContext({ cloud, design, today: "", ...predict(cloud, design) });
    const faults = new Set(
      ARGUMENT_RULES.filter(({ severity }) => severity === "error").flatMap((rule) =>
        [...rule.check(context)].map(({ path }) => formatPath(path)),
      ),
    );
    const blamed = accepted.filter(({ edits }) => edits.some(({ path }) => faults.has(formatPath(path))));
    if (blamed.length === 0) break;
    const computed = blamed.filter((offer) => offer.computed);
    const withdrawn = new Set(computed.length > 0 ? computed : blamed);
    accepted = accepted.filter((offer) => !withdrawn.has(offer));
  }
  let design = parseOrThrow(cloud.schema, offered(accepted));

  // The remaining differences become imported values. A bundle depends on the prior state, so this runs without and
  // with it.
  let resources: StoredResource[] = [];
  for (const withPrior of [false, true]) {
    const prior = new Map(withPrior ? resources.map(({ address, values }) => [address, values]) : []);
    const gaps = findGaps(design, (address) => prior.get(address)).filter(
      ({ member, unwritten, path, value, pruning }) => {
        const isCloudChosen = unwritten && member.entry.computed && !hasOpaque("external", value);
        if (isCloudChosen) pruning.leave(path, CLOUD_CHOSEN);
        return !isCloudChosen;
      },
    );
    const places: Place[] = gaps.map(({ resource, path }) => ({ address: resource.address, path }));
    const compiled = compileDesign(cloud, design, (address) => prior.get(address)).resources;
    const outside = compiled
      .filter(({ address }) => !adopts[address])
      .map((resource) => [resource.address, hashOfResource(resource)] as const);
    design = {
      ...design,
      adopted: design.adopted && { ...design.adopted, outside: Object.fromEntries(outside) },
    };
    const edits = groupBy(gaps, ({ resource }) => resource.address);
    const wanted = existingResources(cloud, design).map((own) => ({
      ...own,
      values: applyEdits(
        own.values,
        (edits.get(own.address) ?? []).filter(({ path }) => memberAt(shapeOf(table, own.type), path)),
      ),
    }));
    design = keepImportedValues(cloud, design, wanted, places);
    resources = existingResources(cloud, design);
  }
  const unread = resources.flatMap(({ address, type }) =>
    (start.adopted?.by === "state" ? (cloud.adoption.stateOnly[type] ?? []) : []).flatMap((key) => {
      const path = valuePath(key);
      const member = memberAt(shapeOf(table, type), path);
      return member && !member.entry.required && !("readOnly" in member.entry) ? { address, path } : [];
    }),
  );
  return { design: keepImportedValues(cloud, design, resources, unread), leftOut: [...leftOut.values()] };
}
