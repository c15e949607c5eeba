/** How much of a cloud's fields and arguments a run has edited. */
import { dequal as equal } from "dequal";
import { fieldValue } from "../../lib/design/fields";
import type { Cloud } from "../../lib/engine/cloud";
import { compileModule } from "../../lib/engine/predict/compile";
import type { ProviderModel } from "../../lib/terraform/provider-model";
import { entriesOf } from "../../lib/terraform/provider-table";
import { blocksOf, fullBody, type Body } from "../../lib/terraform/resources";
import type { Chain } from "./steps";

/** Every argument that a body writes, by dotted path with no indexes. */
function written(body: Body, prefix = "", into = new Map<string, unknown[]>()): Map<string, unknown[]> {
  for (const [name, value] of Object.entries(body)) {
    const blocks = blocksOf(value);
    if (blocks) for (const block of blocks) written(block, `${prefix}${name}.`, into);
    else if (value !== undefined) into.set(prefix + name, [...(into.get(prefix + name) ?? []), value]);
  }
  return into;
}

export const holderTypes = ({ types, templateType }: ProviderModel) =>
  [types.cluster, types.pool].concat(templateType ?? []);

export interface EditCoverage {
  all: number;
  missed: string[];
}

/** An edit counts when it is a chain's last, and is of a cluster or a pool that was there before. */
export function editCoverage(cloud: Cloud, chains: Chain[]): Record<"fields" | "arguments", EditCoverage> {
  const { table } = cloud.providerModel;
  const fields = new Set([
    ...cloud.fields.map(({ path }) => path.join(".")),
    ...cloud.poolFields.map(({ path }) => `pool.${path.join(".")}`),
  ]);
  const settable = new Set(
    holderTypes(cloud.providerModel).flatMap((type) =>
      Object.entries(entriesOf(table, type)).flatMap(([key, entry]) =>
        "block" in entry || entry.readOnly ? [] : `${type} ${key}`,
      ),
    ),
  );
  const [fieldCount, argumentCount] = [fields.size, settable.size];
  for (const [before, after] of chains.map((chain) => chain.slice(-2))) {
    if (!before || !after) continue;
    for (const field of cloud.fields)
      if (!equal(fieldValue(field, before), fieldValue(field, after))) fields.delete(field.path.join("."));
    for (const [i, pool] of after.pools.entries()) {
      const old = before.pools.find(({ name }) => name === pool.name) ?? before.pools[i];
      for (const field of cloud.poolFields)
        if (
          old &&
          !equal(fieldValue(field, old), fieldValue(field, pool)) &&
          (old.name === pool.name || field.path[0] === "name")
        )
          fields.delete(`pool.${field.path.join(".")}`);
    }
    const old = new Map(
      compileModule(cloud, before).resources.map((resource) => [
        resource.address,
        written(fullBody(resource)),
      ]),
    );
    for (const resource of compileModule(cloud, after).resources) {
      const { address, type } = resource;
      const [was, now] = [old.get(address), written(fullBody(resource))];
      for (const key of was ? [...was.keys(), ...now.keys()] : [])
        if (!equal(was?.get(key), now.get(key))) settable.delete(`${type} ${key}`);
    }
  }
  return {
    fields: { all: fieldCount, missed: [...fields] },
    arguments: { all: argumentCount, missed: [...settable] },
  };
}
