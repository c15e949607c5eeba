/** Recognizes the values that belong to one cluster, in fields that could hold anything. */
import { ownKind, RESOURCE_ID } from "../../clouds/own-settings";
import type { Field } from "../../design/fields";
import { memoize } from "../../design/memoize";
import { valueAt, type Path } from "../../design/path";
import type { Holder, Side } from "./holder";

export const ownKindIn = ({ side, list }: Holder, path: Path) => ownKind(side.cloud.id, list, path);

/** Matches the cluster's name, account and location, as whole words. */
const ownWords = memoize(({ cloud, design }: Side) => {
  const { name, account = name, place } = cloud.identity(design);
  const words = [name, account, place, design.cluster.region].sort((a, b) => b.length - a.length);
  const escaped = words.map((word) => word.replace(/\W/g, "\\$&"));
  return new RegExp(`(?<![a-z0-9])(${escaped.join("|")})(?![a-z0-9])`, "gi");
});

/** It is equal for `staging-logs` in the cluster `staging` and `prod-logs` in `prod`. */
export const anonymized = (side: Side, value: unknown) =>
  JSON.stringify(value ?? null).replace(ownWords(side), "\0");

/** An address range, a GUID, or a reference to the team's own Terraform. */
const OTHER_ID = /\b\d+(\.\d+){3}\/\d|\b[\da-f]{8}(-[\da-f]{4}){3}-|\{"ref":/i;

export const HOLDS_ID = "This holds an ID or an address range, which may not suit the other cluster.";

/** A warning, if the value seems to be meant for the cluster of `side` and not for `other`. */
export function ownValueWarning(side: Side, other: Side, value: unknown): string | undefined {
  const text = JSON.stringify(value);
  const word = text.match(ownWords(side))?.find((own) => own.replace(ownWords(other), "") !== "");
  if (word) return `This mentions ${word}, so it may be meant for one cluster.`;
  return RESOURCE_ID.test(text) || OTHER_ID.test(text) ? HOLDS_ID : undefined;
}

/** Whether one of these rows has a value in a column of IDs, such as an add-on's IAM role. */
export const hasIdentifyingCell = (holder: Holder, field: Field, rows: unknown) =>
  field.kind === "rows" &&
  field.columns.some(
    ({ path }) =>
      ownKindIn(holder, [...field.path, ...path]) === "identity" &&
      [rows].flat().some((row) => valueAt(row, path) !== undefined),
  );
