/** The baseline and the change that follow from the operator's choices about drift. */
import type { Cloud } from "../clouds/cloud";
import { argumentName, tableKey } from "../design/arguments";
import type { Design, Pool } from "../design/envelope";
import { applyEdits, valueAt, type Edit, type Path } from "../design/path";
import { InputError } from "../design/problems";
import type { Baseline, StoredResource } from "../terraform/state";
import { withRunning } from "../upgrade/running";
import { findDrift, VERSION, type Choices, type Found } from "./drift";
import { keeping } from "./keeping";

/** The edits that take an argument's fields, or the argument itself, from the imported design. */
function editsFor(
  cloud: Cloud,
  design: Design,
  imported: Design,
  { pool, path = [], resource }: Found,
): Edit[] {
  const placeIn = (own: Design): Path =>
    pool === undefined ? [] : ["pools", own.pools.findIndex(({ name }) => name === pool)];
  const [to, from] = [placeIn(design), placeIn(imported)];
  const name = argumentName(path[0] === resource.source.inner?.block ? path.slice(2) : path);
  const meets = (a: string, b: string) => a === b || a.startsWith(`${b}.`) || b.startsWith(`${a}.`);
  const fields = (pool === undefined ? cloud.fields : cloud.poolFields).filter(({ sets = [] }) =>
    sets.some((own) => own === tableKey(name) || own.startsWith(`${tableKey(name)}.`)),
  );
  const holder = pool === undefined ? ["cluster", "arguments"] : ["arguments"];
  const given = {
    ...(valueAt(design, [...to, ...holder]) as object),
    ...(valueAt(imported, [...from, ...holder]) as object),
  };
  // An import knows nothing of what the bundle makes for itself, such as its network.
  const paths = [
    ...fields.map((field) => field.path).filter((own) => own[0] !== "network" || own[1] !== "mode"),
    ...Object.keys(given)
      .filter((key) => meets(key, name))
      .map((key) => [...holder, key]),
  ];
  return paths.map((own) => ({ path: [...to, ...own], value: valueAt(imported, [...from, ...own]) }));
}

/** The baseline with these differences taken in. */
function accepting(
  cloud: Cloud,
  baseline: Baseline,
  imported: Design,
  all: Found[],
  taken: Found[],
  today: string,
): Baseline {
  let { design, state } = taken.some(({ key }) => key === VERSION)
    ? withRunning(cloud, baseline, imported.cluster.version, today)
    : baseline;
  for (const found of taken.filter(({ key }) => key !== VERSION)) {
    const { resource, path, value, pool, revertible } = found;
    const { address } = resource;
    if (path) {
      design =
        cloud.schema.safeParse(applyEdits(design, editsFor(cloud, design, imported, found))).data ?? design;
      const edited = (own: StoredResource) =>
        own.address === address ? { ...own, values: applyEdits(own.values, [{ path, value }]) } : own;
      state = { ...state, resources: state.resources.map(edited) };
    } else if (revertible) {
      design = { ...design, pools: design.pools.filter(({ name }) => name !== pool) };
      state = { ...state, resources: state.resources.filter((own) => own.address !== address) };
    } else {
      const own = imported.pools.find(({ name }) => name === pool) as Pool;
      const kept = imported.kept?.[address];
      design = {
        ...design,
        pools: [...design.pools, own],
        ...(kept && { kept: { ...design.kept, [address]: kept } }),
      };
      state = {
        ...state,
        resources: [...state.resources, resource],
        unimported: [...(state.unimported ?? []), address],
      };
    }
  }
  const places = all.flatMap(({ resource, path }) => (path ? { address: resource.address, path } : []));
  return { design: keeping(cloud, design, state.resources, places), state };
}

/** The baseline becomes what the cloud has. `undo` is the design that puts back what is not accepted. */
export function settleDrift(
  cloud: Cloud,
  baseline: Baseline,
  imported: Design,
  choices: Choices,
  today: string,
) {
  const all = findDrift(cloud, baseline, imported);
  const open = all.filter(({ key }) => !choices[key]);
  if (open.length > 0)
    throw new InputError(
      open.map(({ key }) => ({
        path: "choices",
        message: `Choose accept or revert for ${JSON.stringify(key)}.`,
      })),
    );
  const accepted = all.filter(({ key }) => choices[key] === "accept");
  // What no change can put back, and is not accepted, stays out of the baseline.
  const real = all.filter((found) => found.revertible || accepted.includes(found));
  const next = accepting(cloud, baseline, imported, all, real, today);
  return {
    count: real.length,
    baseline: { ...next, state: { ...next.state, apart: true } },
    undo:
      real.length > accepted.length
        ? accepting(cloud, baseline, imported, all, accepted, today).design
        : undefined,
  };
}
