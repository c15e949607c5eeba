/** What the provider accepts in a launch template, and EKS refuses for a node group. */
import { ARGUMENTS_AT, tableKey } from "../../../design/arguments";
import type { PROHIBITED_IN_TEMPLATE } from "../provider-model";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

const LIFECYCLE = "EKS decides when a node stops.";

/** By argument or block, with what to do instead. */
const PROHIBITED = Object.entries({
  iam_instance_profile: "Use “Node IAM role ARN” instead.",
  "network_interfaces.subnet_id": "Choose the node group's zones or subnets instead.",
  "instance_market_options.spot_options": "Turn on “Spot Instances” instead.",
  instance_initiated_shutdown_behavior: LIFECYCLE,
  hibernation_options: LIFECYCLE,
} satisfies Record<(typeof PROHIBITED_IN_TEMPLATE)[number], string>);

export const prohibitedTemplateArgument: EksRule = {
  id: "eks.launch-template-argument",
  severity: "error",
  title: "A node group's launch template must not set what EKS controls",
  source: SOURCES.launchTemplateSpecification,
  designOnly: true,
  *check({ plannedPools }) {
    for (const [pool, at] of plannedPools) {
      const keys = pool.launchTemplate.mode === "new" ? Object.keys(pool.launchTemplate.arguments ?? {}) : [];
      for (const [name, advice] of keys.length > 0 ? PROHIBITED : []) {
        const [first, ...rest] = keys
          .filter((key) => `${tableKey(key)}.`.startsWith(`${name}.`))
          .map((key) => at(...ARGUMENTS_AT.template, key));
        if (first)
          yield {
            path: first,
            message: `EKS cannot create or update node group ${pool.name} while its launch template has ${name}. ${advice}`,
            fix: { label: `Remove ${name}`, edits: [first, ...rest].map((path) => ({ path })) },
          };
      }
    }
  },
};
