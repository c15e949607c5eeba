import { isRef } from "../../design/ids";
import { listOf } from "../../design/words";
import { only } from "../../terraform/resources";
import type { Guide } from "../cloud";
import { code, present } from "../kit";
import { NODE_POLICIES } from "./compile/identity";
import { hasNvidia } from "./machines";
import { resizes } from "./resize";
import type { EksDesign } from "./schema";

export function guide(design: EksDesign, before?: EksDesign): Guide {
  const { cluster, network, backend, pools } = design;
  const subnets = isRef(network.subnetIds)
    ? code(network.subnetIds)
    : listOf(network.subnetIds.map(code), 20);
  return {
    signIn: "aws sso login   # or any other way to give Terraform credentials",
    prerequisites: present([
      `The right to create EKS, EC2 and IAM resources in ${code(cluster.region)}${cluster.account ? `, in the account ${code(cluster.account)}` : ""}.`,
      only(
        backend.type === "s3",
        `The bucket ${code(backend.bucket)} for Terraform's state, best with versioning on.`,
      ),
      only(
        network.mode === "existing",
        `The subnets ${subnets}, in a VPC with DNS host names on, each with a way to ECR and EC2. Load balancers need the tag \`kubernetes.io/role/elb\` on public subnets and \`kubernetes.io/role/internal-elb\` on private ones.`,
      ),
      only(
        cluster.clusterRole.mode === "existing",
        `The role ${code(cluster.clusterRole.arn)}, with \`AmazonEKSClusterPolicy\`.`,
      ),
      only(
        cluster.nodeRole.mode === "existing",
        `The role ${code(cluster.nodeRole.arn)}, with ${listOf(Object.values(NODE_POLICIES).map(code))}.`,
      ),
      only(
        cluster.encryption.mode === "existing",
        `The symmetric key ${code(cluster.encryption.keyArn)}, and the right to make a grant on it.`,
      ),
      only(
        !cluster.publicEndpoint,
        "A way into the VPC for kubectl, such as a VPN: the API server has no public endpoint.",
      ),
      only(
        pools.some(({ size }) => size.mode !== "fixed"),
        "Cluster Autoscaler, once the cluster is up. Until then each autoscaled group stays at its minimum.",
      ),
      only(
        pools.some((pool) => hasNvidia(pool.machineType)),
        "Quota for the GPU instances and, on Amazon Linux, NVIDIA's device plugin.",
      ),
      ...resizes(design, before).map(
        ({ pool, limit, command }) =>
          `If ${code(pool.name)} now has ${limit === "min" ? "fewer" : "more"} than ${pool.size[limit]} nodes, run this first, or EKS refuses the new limits: ${code(command)}`,
      ),
    ]),
    connect: ["aws", "eks", "update-kubeconfig", "--name", design.name, "--region", cluster.region],
  };
}
