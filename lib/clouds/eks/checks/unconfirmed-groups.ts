/** Rules about node groups that were imported from an eksctl file, without their descriptions. */
import { valueAt } from "../../../design/path";
import { isCreatedOrReplaced } from "../../../engine/checks/context";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

/** What an import writes where eksctl chose the value itself. Terraform ignores both while the group exists. */
export const [UNKNOWN_ROLE, UNKNOWN_SUBNET] = ["role/unknown-eksctl-role", "subnet-00000000000000000"];

const PLACEHOLDERS = [
  { field: "role", argument: "node_role_arn", text: UNKNOWN_ROLE, noun: "node IAM role" },
  { field: "subnetIds", argument: "subnet_ids", text: UNKNOWN_SUBNET, noun: "subnets" },
];

export const unconfirmedGroup: EksRule = {
  id: "eks.unconfirmed-group",
  severity: "error",
  title:
    "A node group that is known only from an eksctl file must have its real role and subnets to be created",
  source: SOURCES.describeGroup,
  designOnly: true,
  *check({ design, plannedPools }) {
    for (const [pool, at, { change }] of plannedPools) {
      if (!change || !isCreatedOrReplaced(change)) continue;
      for (const { field, argument, text, noun } of PLACEHOLDERS)
        if (String(valueAt(pool, [field])).includes(text))
          yield {
            path: at(field),
            message: `This change creates node group ${pool.name} with a placeholder for its ${noun} (${argument}), because the imported eksctl file did not give the value. Enter the real value, which this command prints: aws eks describe-nodegroup --cluster-name ${design.name} --nodegroup-name NAME`,
          };
    }
  },
};
