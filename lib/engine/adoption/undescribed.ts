/** Makes the bundle ignore the settings that the imported files did not describe. */
import type { Adopted } from "../../design/adoption";
import { valuePath } from "../../design/arguments";
import { uniqueBy } from "../../design/collections";
import { hashOf } from "../../design/hash";
import { sortedKeys } from "../../design/json-value";
import { formatPath, valueAt } from "../../design/path";
import { cloudValue, evaluateBody } from "../../terraform/evaluate";
import { valuesOnCreate } from "../../terraform/plan/create";
import type { Resource } from "../../terraform/resources";
import { shapeOf } from "../../terraform/shape";
import type { Prior, Value, Values } from "../../terraform/state";
import { isZero } from "../../terraform/values";
import type { Cloud } from "../cloud";
import { memberAt } from "./values";

export const hashOfArgument = (values: Values | undefined, key: string) =>
  hashOf(JSON.stringify(sortedKeys({ value: valueAt(values, valuePath(key)) }))).slice(-12);

/**
 * The cloud may have another value than a configuration file gave, and writing the file's could replace the resource.
 * So such an argument is ignored while both the design and the baseline have the file's value.
 */
function unconfirmedIn(cloud: Cloud, adopted: Adopted, { address, type, body }: Resource, prior: Prior) {
  const hashes = adopted.unconfirmed?.[address];
  if (!hashes) return [];
  const wanted = valuesOnCreate(cloud.providerModel, type, evaluateBody(body, cloudValue));
  return Object.keys(hashes)
    .filter((key) =>
      [wanted, prior(address) ?? wanted].every((own) => hashOfArgument(own, key) === hashes[key]),
    )
    .map(valuePath);
}

/**
 * Terraform removes a setting that its configuration lacks, so each of these goes under `ignore_changes`. That ends
 * once the design sets it. While the baseline holds it, it is not ignored either, so that removing it is planned.
 */
export function ignoreUndescribed(
  cloud: Cloud,
  adopted: Adopted,
  resource: Resource,
  prior: Prior,
): Resource {
  const { address, type, body, lifecycle } = resource;
  const keys = new Set([
    ...(adopted.by === "import" ? (cloud.adoption.describedSeparately?.[type] ?? []) : []),
    ...(adopted.undescribed?.[address] ?? []),
  ]);
  const unconfirmed = unconfirmedIn(cloud, adopted, resource, prior);
  if (keys.size + unconfirmed.length === 0) return resource;
  const written = evaluateBody(body, cloudValue);
  const ignored = [...keys].map(valuePath).filter((path) => {
    const member = memberAt(shapeOf(cloud.providerModel.table, type), path);
    if (!member || valueAt(written, path) !== undefined || !valueAt(written, path.slice(0, -1))) return false;
    const held = valueAt(prior(address), path) as Value | undefined;
    const initial = member.kind === "attribute" ? member.entry.default : undefined;
    return held === undefined || (initial ? held === initial : isZero(held));
  });
  const ignoreChanges = uniqueBy(
    [...(lifecycle?.ignoreChanges ?? []), ...ignored, ...unconfirmed],
    formatPath,
  );
  return { ...resource, lifecycle: { ...lifecycle, ignoreChanges } };
}
