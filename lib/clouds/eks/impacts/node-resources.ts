import { harmlessCreation, rulesFor } from "../../../engine/impact/rule";
import {
  EGRESS_RULE,
  INGRESS_RULE,
  KEY_PAIR,
  OLDER_RULE,
  PLACEMENT_GROUP,
  SECURITY_GROUP,
} from "../compile/node-resources";
import { SOURCES } from "../sources";
import { TAGS } from "./tags";

const RULES = [INGRESS_RULE, EGRESS_RULE, OLDER_RULE];
const REMOTE_ACCESS_PORTS: unknown[] = [22, 3389];

export const NODE_RESOURCE_IMPACTS = [
  ...rulesFor([KEY_PAIR, PLACEMENT_GROUP, SECURITY_GROUP, ...RULES], [TAGS]),
  ...rulesFor(
    [KEY_PAIR, PLACEMENT_GROUP, SECURITY_GROUP],
    [
      harmlessCreation(
        "This resource has no effect until a launch template uses it.",
        SOURCES.launchTemplates,
      ),
    ],
  ),
  ...rulesFor(
    [KEY_PAIR, PLACEMENT_GROUP, SECURITY_GROUP],
    [
      {
        actions: ["replace", "delete"],
        // Otherwise nodes may still use it when Terraform deletes it.
        when: ({ poolChanges }) =>
          poolChanges().some(({ source, action }) => source.main && action !== "no-op"),
        level: "none",
        reason:
          "Terraform deletes this resource after the nodes that use it. The effect on nodes is listed under the node group.",
        source: SOURCES.launchTemplates,
      },
    ],
  ),
  ...rulesFor(RULES, [
    harmlessCreation(
      "This rule only allows more traffic. Running workloads are not affected.",
      SOURCES.securityGroupRules,
    ),
    {
      arguments: ["description"],
      level: "none",
      reason: "A rule's description does not affect traffic.",
      source: SOURCES.securityGroupRules,
    },
    {
      actions: ["update", "replace", "delete"],
      when: ({ change: { type, before } }) =>
        (type === INGRESS_RULE || before?.type === "ingress") &&
        REMOTE_ACCESS_PORTS.includes(before?.from_port) &&
        before?.from_port === before?.to_port,
      level: "none",
      reason: "This rule changes only who can open a remote session on the nodes. Pods are not affected.",
      source: SOURCES.securityGroupRules,
    },
    {
      actions: ["update", "replace", "delete"],
      level: "unknown",
      reason:
        "New connections that only this security group rule allowed are blocked. Nodes, pods or the control plane may depend on them.",
      source: SOURCES.securityGroupRules,
    },
  ]),
];
