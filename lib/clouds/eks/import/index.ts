import type { Importer } from "../../../engine/import/importer";
import { planRules } from "../checks/plan-rules";
import { GROUP, TEMPLATE } from "../provider-model";
import { isDescription } from "./describe";
import { draft, isClusterConfig } from "./eksctl";
import { describedCluster, describeWithFiles } from "./eksctl/running";
import { filesOf, withFiles } from "./eksctl/with-files";
import { withKarpenter } from "./karpenter";
import { readKarpenterYaml } from "./karpenter-yaml";
import { copiedTemplatesIn } from "./launch-template";
import { planReader } from "./planned";
import { planLinks } from "./plan-links";
import { read } from "./read";
import { withUnseenNodes } from "./unseen-nodes";

const JSON_IN = "--region REGION --output json";
const TEXT_IN = "--region REGION --output text";

/** A shell loop that describes each item that a list command prints. */
const each = (noun: string, list: string, query: string, flag: string) =>
  `for n in $(aws eks list-${list} --cluster-name CLUSTER --query '${query}' ${TEXT_IN}); do aws eks describe-${noun} --cluster-name CLUSTER --${flag} "$n" ${JSON_IN}; done >> cluster.json`;

/** A group with no launch template prints None. */
const TEMPLATES = `for n in $(aws eks list-nodegroups --cluster-name CLUSTER --query 'nodegroups' ${TEXT_IN}); do aws eks describe-nodegroup --cluster-name CLUSTER --nodegroup-name "$n" --query 'nodegroup.launchTemplate.[id,version]' ${TEXT_IN}; done | sed -n '/^lt-/p' | while read -r id v; do aws ec2 describe-launch-templates --launch-template-ids "$id" ${JSON_IN}; aws ec2 describe-launch-template-versions --launch-template-id "$id" --versions "$v" ${JSON_IN}; done >> cluster.json`;

export const importer: Importer = {
  commands: [
    {
      title: "EKS: the cluster, its node groups, their launch templates and its add-ons (run in bash or zsh)",
      lines: [
        `aws eks describe-cluster --name CLUSTER ${JSON_IN} > cluster.json`,
        `aws eks list-nodegroups --cluster-name CLUSTER ${JSON_IN} >> cluster.json`,
        each("nodegroup", "nodegroups", "nodegroups", "nodegroup-name"),
        TEMPLATES,
        each("addon", "addons", "addons", "addon-name"),
        each(
          "pod-identity-association",
          "pod-identity-associations",
          "associations[].associationId",
          "association-id",
        ),
      ],
    },
    {
      title: "EKS (optional): subnets, and the names of Fargate profiles and access entries",
      lines: [
        `aws ec2 describe-subnets --filters Name=vpc-id,Values=VPC_ID ${JSON_IN} >> cluster.json`,
        `aws eks list-fargate-profiles --cluster-name CLUSTER ${JSON_IN} >> cluster.json`,
        `aws eks list-access-entries --cluster-name CLUSTER ${JSON_IN} >> cluster.json`,
      ],
    },
    {
      title:
        "EKS (optional): the NodePools and node classes of Karpenter. For Auto Mode, get nodeclasses instead",
      lines: ["kubectl get nodepools,ec2nodeclasses --output yaml > node-pools.yaml"],
    },
  ],
  recognizes: (document) => isClusterConfig(document) || isDescription(document),
  describe: describeWithFiles,
  read(cluster, all, knownPools) {
    const files = filesOf(cluster, all);
    const reading = withFiles(read(cluster, all, knownPools), files);
    const copiedTemplates = copiedTemplatesIn(reading);
    return { ...withUnseenNodes(withKarpenter(reading, cluster, all, files)), copiedTemplates };
  },
  planLinks,
  planReader,
  draft: (document, all) =>
    isClusterConfig(document) && !describedCluster(document, all) ? draft(document) : undefined,
  karpenter: readKarpenterYaml,
  planRules,
  neverWritten: {
    // The group follows the latest version, so the default version decides nothing.
    [TEMPLATE]: { name: "", default_version: "" },
    [GROUP]: {
      // These two are kept by `read`, since they conflict with what the design's fields write.
      node_group_name: "",
      "launch_template.name": "",
      release_version:
        "The current AMI release is not written to Terraform, because that would pin the node group to it. The nodes do not change, and no action is needed.",
    },
  },
};
