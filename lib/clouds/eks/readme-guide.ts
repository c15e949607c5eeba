import { isAssumed } from "../../design/assumed";
import type { Guide } from "../../engine/cloud";
import { idCodeSpan } from "../../terraform/markdown";
import { only, present } from "../../terraform/resources";
import { offeringsCommand } from "./availability";
import { instanceTypes } from "./effective-values";
import { karpenterPoolModels } from "./karpenter/pools";
import { hasAutoMode, hasKarpenter } from "./karpenter/settings";
import { hasNvidia } from "./machines";
import { prerequisitesOf } from "./prerequisites";
import { resizes } from "./resize";
import type { EksDesign } from "./schema";

export function guide(design: EksDesign, before?: EksDesign): Guide {
  const { cluster, backend, pools } = design;
  const typesOf = (own?: EksDesign) =>
    own?.pools.flatMap((pool) => (isAssumed(own, ["machineType"], pool) ? [] : instanceTypes(pool))) ?? [];
  const running = new Set(typesOf(before));
  const newTypes = [...new Set(typesOf(design))].filter((type) => !running.has(type));
  const provisioner = hasKarpenter(design) ? "Karpenter" : only(hasAutoMode(design), "Auto Mode");
  return {
    signIn: "aws sso login   # or any other way to give Terraform credentials",
    prerequisites: present([
      `You need permission to create EKS, EC2 and IAM resources in ${idCodeSpan(cluster.region)}${cluster.account ? `, in the account ${idCodeSpan(cluster.account)}` : ""}.`,
      only(
        backend.type === "s3",
        `The S3 bucket ${idCodeSpan(backend.bucket)} must exist to store the Terraform state. Turn on versioning for it.`,
      ),
      only(
        !before && cluster.logs.length > 0 && cluster.logRetention !== "unmanaged",
        `The CloudWatch log group ${idCodeSpan(`/aws/eks/${design.name}/cluster`)} must not exist yet. If a deleted cluster with the same name left it behind, delete or import the log group.`,
      ),
      ...prerequisitesOf(design, idCodeSpan).map(({ text }) => text),
      only(
        newTypes.length > 0,
        `Every Availability Zone of a node group must offer its instance types. To check, run: ${idCodeSpan(offeringsCommand(cluster.region, newTypes))}`,
      ),
      only(
        !cluster.publicEndpoint,
        "The API server has no public endpoint. To use kubectl, you need a connection to the VPC, such as a VPN, and a cluster security group rule that allows port 443 from that network.",
      ),
      only(
        pools.some((pool) => pool.launchTemplate.mode === "new" && !pool.podsReachMetadata),
        "Pods cannot access instance metadata (IMDS). Configure controllers that use IMDS, such as the AWS Load Balancer Controller, with the region, the VPC ID and a separate IAM role.",
      ),
      only(
        pools.some(({ size }) => size.mode !== "fixed"),
        provisioner
          ? `${provisioner} launches its own nodes when pods need capacity. It does not resize the node groups, so they keep their size.`
          : "Install Cluster Autoscaler after the cluster is created. Until then, each autoscaled node group stays at its minimum size.",
      ),
      only(
        pools.some((pool) => hasNvidia(pool.machineType)) ||
          karpenterPoolModels(design).some(
            // Auto Mode has the device plugin built in.
            ({ manager, machines: [cheapest] }) =>
              manager === "Karpenter" && cheapest && hasNvidia(cheapest.name),
          ),
        "You need EC2 quota for the GPU instances. On Amazon Linux, you must also install the NVIDIA device plugin.",
      ),
      ...resizes(design, before).map(
        ({ pool, limit, command }) =>
          `If node group ${idCodeSpan(pool.name)} currently has ${limit === "min" ? "fewer" : "more"} than ${pool.size[limit]} nodes, EKS rejects the new ${limit}imum size. In that case, run this command first: ${idCodeSpan(command)}`,
      ),
    ]),
    connect: ["aws", "eks", "update-kubeconfig", "--name", design.name, "--region", cluster.region],
  };
}
