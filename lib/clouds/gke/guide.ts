import { knownRange } from "../../design/assumed";
import { only } from "../../terraform/resources";
import type { Guide } from "../cloud";
import { code, present, rangeInBrackets } from "../kit";
import { ALLOW_PRIORITY, neededEgress } from "./compile/firewall";
import { NODE_ROLE } from "./compile/identity";
import {
  GOOGLE_APIS,
  gpuOf,
  hasLegacyTpu,
  hasPrivateEndpoint,
  locationOf,
  networkName,
  networkProject,
  nodeTag,
  poolsOf,
  subnetName,
} from "./resolve";
import type { GkeDesign } from "./schema";
import { tpuChipsOf } from "./machines";
import { resourceManagerTagsOf } from "./tags";

type Lines = (string | undefined)[];

function existingNetwork(design: GkeDesign): Lines {
  const { network, cluster } = design;
  if (network.mode === "new") return [];
  const host = code(networkProject(design));
  return [
    `The VPC ${code(networkName(design))} in ${host}, with the subnet ${code(subnetName(design))}${rangeInBrackets(design, "nodeRange")} in ${code(cluster.region)} and its secondary ranges ${code(network.podRangeName)}${rangeInBrackets(design, "podRange")} and ${code(network.serviceRangeName)}${rangeInBrackets(design, "serviceRange")}.`,
    only(
      network.mode === "shared",
      `The project attached to the host ${host}, with the Kubernetes Engine API on in both. Its GKE service agent needs \`roles/container.hostServiceAgentUser\` on the host; that agent and its Google APIs service agent need \`roles/compute.networkUser\` on the subnet.`,
    ),
    only(
      network.mode === "shared" && network.manageFirewall,
      `The right to write firewall rules in ${host}, such as \`roles/compute.securityAdmin\`.`,
    ),
    only(
      network.denyEgress,
      `Private Google Access on the subnet, with a route to ${GOOGLE_APIS[network.googleApis].range} and DNS that sends googleapis.com, gcr.io and pkg.dev there.`,
    ),
    only(
      network.denyEgress && network.manageFirewall,
      `The rule that denies egress must have a priority number above ${ALLOW_PRIORITY}, or it beats this bundle's rules.`,
    ),
  ];
}

function othersFirewall(design: GkeDesign): Lines {
  const { manageFirewall, denyEgress } = design.network;
  if (manageFirewall || !denyEgress) return [];
  const assumed = new Map(
    (["node", "pod"] as const)
      .filter((kind) => !knownRange(design, `${kind}Range`))
      .map((kind) => [design.network[`${kind}Range`], `the ${kind} range`]),
  );
  return [
    ...neededEgress(design).map(
      ({ to, ranges, ports }) =>
        `Egress from nodes tagged ${code(nodeTag(design))} to ${to}, before the cluster is created: ${ranges.map((range) => assumed.get(range) ?? range).join(" and ")}${ports ? `, TCP ${ports.join(" and ")}` : ""}.`,
    ),
    only(hasLegacyTpu(design), "Egress to the cluster's `tpu_ipv4_cidr_block`, once it is created."),
  ];
}

export function guide(design: GkeDesign): Guide {
  const { project, nodeAccount } = design.cluster;
  const { type, bucket } = design.backend;
  const pools = poolsOf(design);
  const accounts = [
    only(nodeAccount.mode === "existing", nodeAccount.email),
    ...pools.map((pool) => pool.serviceAccount),
  ];
  const prerequisites: Lines = [
    `The project ${code(project)}, with billing and with the Service Usage and Cloud Resource Manager APIs on. The bundle turns on the others.`,
    only(type === "gcs", `The bucket ${code(bucket ?? "")} for Terraform's state, best with versioning on.`),
    ...existingNetwork(design),
    ...othersFirewall(design),
    ...[...new Set(accounts)].map(
      (email) =>
        email && `The service account ${code(email)}, with \`${NODE_ROLE}\`, and the right to act as it.`,
    ),
    only(
      resourceManagerTagsOf(design).some(({ tags }) => tags.length > 0),
      "The resource manager tags' keys and values, each key with the purpose `GCE_FIREWALL`. You, the GKE service agent and the Google APIs service agent need `roles/resourcemanager.tagUser` on them; the GKE agent also needs `roles/resourcemanager.tagHoldAdmin`.",
    ),
    only(
      pools.some((pool) => gpuOf(pool) ?? tpuChipsOf(pool.machineType)),
      "Quota for the GPUs or TPUs, and zones that offer them.",
    ),
  ];
  return {
    signIn: "gcloud auth application-default login",
    prerequisites: present(prerequisites),
    connect: [
      ...["gcloud", "container", "clusters", "get-credentials", design.name],
      ...["--project", project, "--location", locationOf(design)],
      ...(hasPrivateEndpoint(design) ? ["--internal-ip"] : []),
    ],
  };
}
