/** The AWS resources that Karpenter and Auto Mode depend on. */
import { dequal as equal } from "dequal";
import { isObject } from "../../../design/json-value";
import { keepsItems } from "../../../engine/impact/conditions";
import { harmlessCreation, rulesFor, type Condition, type ImpactRule } from "../../../engine/impact/rule";
import type { Value } from "../../../terraform/state";
import { isMap } from "../../../terraform/values";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import { AUTO_MODE_ACCESS, GRANT } from "../compile/access";
import { QUEUE, ROLE_POLICY, RULE, TAG, TARGET } from "../provider-model";
import { policyIn } from "../compile/policy-documents";
import { DISCOVERY_TAG } from "../karpenter/settings";
import { SOURCES } from "../sources";
import { TAGS } from "./tags";

const discoveryIn = (tags: Value | undefined) => (isMap(tags) ? tags.entries[DISCOVERY_TAG] : undefined);

function statementsIn(policy: Value | undefined) {
  const document = typeof policy === "string" ? policyIn(policy) : undefined;
  return document && [document.Statement].flat().filter(isObject);
}

/** Every old statement is still there, with at least its actions and resources, and none denies anything. */
const onlyGrantsMore: Condition = ({ was, now }) => {
  const [before, after] = [statementsIn(was), statementsIn(now)];
  if (!before || !after?.every(({ Effect }) => Effect === "Allow")) return false;
  return before.every(({ Action, Resource, ...old }) =>
    after.some(
      ({ Action: actions, Resource: resources, ...rest }) =>
        equal(old, rest) &&
        keepsItems([Action].flat(), [actions].flat()) &&
        keepsItems([Resource].flat(), [resources].flat()),
    ),
  );
};

const DISCOVERY: ImpactRule[] = [
  {
    on: ["aws_subnet"],
    arguments: ["tags", "tags_all"],
    when: (edit) => discoveryIn(edit.was) !== undefined && discoveryIn(edit.was) !== discoveryIn(edit.now),
    level: "unknown",
    reason: `Node classes that select subnets by the old ${DISCOVERY_TAG} tag no longer find this subnet. Karpenter replaces their nodes in it, and launches no nodes if no subnet matches.`,
    source: KARPENTER_SOURCES.disruption,
  },
  ...rulesFor(
    [TAG],
    [
      harmlessCreation(
        "Node classes can select the cluster security group by this tag.",
        KARPENTER_SOURCES.setup,
      ),
      {
        actions: ["update", "replace", "delete"],
        level: "unknown",
        reason:
          "Node classes that select security groups by the old tag no longer find this group. Karpenter replaces their nodes, and launches no nodes if no security group matches.",
        source: KARPENTER_SOURCES.disruption,
      },
    ],
  ),
];

const INTERRUPTIONS = rulesFor(
  [QUEUE, RULE, TARGET],
  [
    TAGS,
    harmlessCreation(
      "This resource tells Karpenter when EC2 is about to interrupt a node. Running nodes are not affected.",
      KARPENTER_SOURCES.disruption,
    ),
    {
      actions: ["update", "replace", "delete"],
      level: "unknown",
      reason:
        "Nodes keep running, but Karpenter may not be told of Spot interruptions and EC2 maintenance. EC2 then stops those nodes without a drain.",
      source: KARPENTER_SOURCES.disruption,
    },
  ],
);

const PERMISSIONS: ImpactRule[] = [
  {
    on: [ROLE_POLICY],
    arguments: ["policy"],
    when: onlyGrantsMore,
    level: "none",
    reason: "The IAM role keeps all its permissions and gains new ones. Running workloads are not affected.",
    source: SOURCES.inlinePolicy,
  },
  {
    on: [ROLE_POLICY],
    level: "unknown",
    reason:
      "The IAM role may lose permissions within seconds. Check that the nodes or pods that use the role no longer need them.",
    source: SOURCES.inlinePolicy,
  },
  {
    on: [GRANT],
    actions: ["update", "replace", "delete"],
    when: ({ change }) => String(change.before?.policy_arn).endsWith(`/${AUTO_MODE_ACCESS}`),
    level: "unknown",
    reason: `Auto Mode nodes that use this IAM role need ${AUTO_MODE_ACCESS} to join the cluster and to keep working.`,
    source: SOURCES.autoModeNodeRole,
  },
];

export const KARPENTER_IMPACTS = [...DISCOVERY, ...INTERRUPTIONS, ...PERMISSIONS];
