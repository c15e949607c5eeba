import type { Cloud } from "../../engine/cloud";
import { impactText } from "../../engine/impact/words";
import type { Unreviewed } from "../../engine/unreviewed";
import { changedDocuments } from "../../terraform/documents";
import { resourceLines } from "../../terraform/render/text";
import type { BaselineRecord } from "../../terraform/state";

const recordText = ({ title, by, at }: BaselineRecord) =>
  [title, by && `by ${by}`, at && `on ${at.slice(0, 10)}`].filter(Boolean).join(", ");

/** Plain text that goes after the plan. Empty when nothing was recorded. */
export function unreviewedText(cloud: Cloud, unreviewed: Unreviewed | undefined): string {
  if (!unreviewed) return "";
  const { records, differences, ifWrong } = unreviewed;
  const actions = ifWrong.plan.changes.flatMap((change) => resourceLines(cloud, change));
  const lines = [
    "",
    "This plan assumes that the cluster is as someone reported to Slipway. No apply has confirmed these reports:",
    ...[...records.map(recordText), ...differences].map((line) => `  ${line}`),
    ...(actions.length > 0
      ? ["", "If these reports are wrong, Terraform will also perform the following actions:", ""]
      : []),
    ...actions.map(({ text }) => text),
    ...changedDocuments(ifWrong.plan).map(
      ({ address, action }) =>
        `If these reports are wrong, applying the YAML will also ${action} ${address}.`,
    ),
    ...ifWrong.impacts.filter(({ level }) => level !== "none").map((one) => `Impact: ${impactText(one)}`),
  ];
  return lines.map((line) => `${line}\n`).join("");
}
