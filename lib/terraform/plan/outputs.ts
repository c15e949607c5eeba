import { dequal as equal } from "dequal";
import { evaluate } from "../evaluate";
import type { ProviderModel } from "../provider-model";
import type { Output } from "../resources";
import { hasUnknown, identical } from "../values";
import { readPlanned } from "./changes";
import type { OutputChange, ResourceChange } from "./plan";

/** The outputs that get another value, by name. */
export function outputChanges(
  providerModel: ProviderModel,
  was: Output[],
  now: Output[],
  changes: ResourceChange[],
): OutputChange[] {
  const read = changes.filter(({ source }) => source.part !== "pool");
  if (read.every(({ action }) => action === "no-op") && identical(was, now)) return [];
  const byAddress = new Map(read.map((change) => [change.address, change]));
  const valuesOf = (outputs: Output[], side: (change?: ResourceChange) => ResourceChange | undefined) =>
    new Map(
      outputs.map(({ name, value }) => [
        name,
        evaluate(value, (to) => readPlanned(providerModel, side(byAddress.get(to.address)), to)),
      ]),
    );
  const before = valuesOf(was, (change) => change && { ...change, action: "no-op", after: change.before });
  const after = valuesOf(now, (change) => change);
  return [...new Map([...was, ...now].map((output) => [output.name, output])).values()]
    .map(({ name, sensitive }) => ({ name, sensitive, before: before.get(name), after: after.get(name) }))
    .filter((output) => hasUnknown(output.after) || !equal(output.before, output.after))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
