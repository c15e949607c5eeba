import * as z from "zod";
import { argumentsSchema } from "../../../design/arguments";
import { optional } from "../../../design/fields";
import { lowerWord } from "../../../design/scalars";
import { minorOptions } from "../../../kubernetes/releases";
import { CLUSTER, providerModel } from "../provider-model";
import { moveToRegion, regionOptions } from "../regions";
import { RELEASES } from "../releases";
import { access } from "./access";
import { karpenter } from "./karpenter";
import { operations } from "./operations";
import { field, version } from "./scope";

/** The AWS console shows it with hyphens. */
const accountId = lowerWord(40)
  .overwrite((text) => text.replace(/[\s-]/g, ""))
  .regex(/^\d{12}$/, "Must be 12 digits, such as 111122223333.");

export const clusterSchema = z.strictObject({
  account: field.text(optional(accountId), {
    label: "AWS account ID",
    help: "Distinguishes this cluster from a cluster with the same name in another account.",
    placeholder: "The account that Terraform signs in to",
    group: "Basics",
    starter: true,
  }),
  region: field.text(lowerWord(40), {
    label: "Region",
    starter: true,
    suggest: regionOptions,
    follow: (region, { design }) => moveToRegion(design, String(region)),
    sets: ["region", "aws_eks_node_group:region", "aws_launch_template:region", "aws_vpc:region"],
  }),
  deletionProtection: field.toggle(true, {
    label: "Deletion protection",
    help: "The cluster cannot be deleted or replaced until you turn this off and apply that change.",
    sets: ["deletion_protection"],
  }),
  version: field.text(version(), {
    label: "Kubernetes version",
    group: "Versions",
    suggest: () => minorOptions(RELEASES),
    sets: ["version"],
  }),
  nodeVersion: field.text(optional(version()), {
    label: "Default node version",
    help: "The Kubernetes version of every node group that does not set its own version.",
    placeholder: "Same as the control plane",
    suggest: () => minorOptions(RELEASES),
    sets: ["aws_eks_node_group:version"],
  }),
  supportPolicy: field.choice(
    "EXTENDED",
    {
      STANDARD: ["Standard support", "EKS upgrades the cluster automatically when standard support ends."],
      EXTENDED: [
        "Extended support",
        "Adds 12 months after standard support ends, at six times the hourly cluster fee.",
      ],
    },
    { label: "Upgrade policy", sets: ["upgrade_policy.support_type"] },
  ),
  ...access,
  ...operations,
  karpenter,
  arguments: argumentsSchema(providerModel.table.resources[CLUSTER]),
});
