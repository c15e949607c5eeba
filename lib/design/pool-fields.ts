import type { Pool } from "./design";
import { fieldBuilders, optional } from "./fields";
import { freeText, word } from "./scalars";
import { TAINT_EFFECTS } from "./taints";

/** Pool fields that are the same on every cloud. */

const field = fieldBuilders<unknown>();

export const nodeLabels = (sets: string) =>
  field.map({ label: "Node labels", group: "Scheduling", sets: [sets] });

export const nodeTaints = (sets: string[], help?: string) =>
  field.rows(
    "taint",
    {
      key: field.text(word(320), { label: "Key", placeholder: "dedicated" }),
      value: field.text(freeText().trim().default(""), { label: "Value" }),
      effect: field.choice("NO_SCHEDULE", TAINT_EFFECTS, { label: "Effect" }),
    },
    { label: "Taints", help, sets },
  );

export const expectedNodes = () =>
  fieldBuilders<{ pool: Pick<Pool, "size"> }>().optionalNumber([0, 100_000], {
    label: "Expected node count",
    help: "The usual total across all zones. It is used only to estimate the cost, and is not written to Terraform.",
    placeholder: "Not set (the minimum is used)",
    when: ({ pool }) => pool.size.mode !== "fixed",
    sets: [],
  });

export const pinReason = () =>
  fieldBuilders<{ pool: Pick<Pool, "version"> }>().text(optional(word(500)), {
    label: "Reason for pinning the version",
    help: "If you give a reason, Slipway's cluster upgrades skip these nodes by default. The reason is shown on the Upgrades screen.",
    when: ({ pool }) => pool.version !== undefined,
  });
