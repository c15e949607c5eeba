/**
 * A node group's user data. With an EKS AMI, EKS merges it with its own, which joins the node to the cluster. With a
 * custom AMI, EKS adds nothing.
 */
import { knownRange } from "../../../design/assumed";
import { taintText } from "../../../design/taints";
import { base64encode, only, present, ref, template, type Module } from "../../../terraform/resources";
import { TEMPLATE } from "../provider-model";
import type { EksDesign, EksPool } from "../schema";
import { familyOf, type AmiFamily } from "../schema/node-scope";
import { CLUSTER_ADDRESS } from "./cluster";
import { bottlerocket } from "./user-data-bottlerocket";
import type { Join, Parts, Writer } from "./user-data-formats";
import { al2, al2023, other } from "./user-data-linux";
import { windows } from "./user-data-windows";

function joinOf(design: EksDesign, { labels, taints }: EksPool): Join {
  const cluster = { address: CLUSTER_ADDRESS };
  const ipFamily =
    design.cluster.arguments["kubernetes_network_config.ip_family"] === "ipv6" ? "ipv6" : "ipv4";
  const pairs = Object.entries(labels).map((pair) => pair.join("="));
  return {
    name: ref(cluster, "name"),
    endpoint: ref(cluster, "endpoint"),
    certificate: ref(cluster, "certificate_authority", 0, "data"),
    ipFamily,
    serviceRange: ref(cluster, "kubernetes_network_config", 0, `service_${ipFamily}_cidr`),
    dnsAddress: only(ipFamily === "ipv4", knownRange(design, "serviceRange")?.replace(/\d+\/\d+$/, "10")),
    flags: present([
      only(pairs.length > 0, `--node-labels=${pairs.join()}`),
      only(taints.length > 0, `--register-with-taints=${taints.map(taintText).sort().join()}`),
    ]),
  };
}

const WRITERS: Record<AmiFamily, Writer> = {
  AL2023: al2023,
  AL2: al2,
  BOTTLEROCKET: bottlerocket,
  WINDOWS: windows,
  OTHER: other,
};

/** It is empty for a group that needs no user data. */
export function generatedUserData(design: EksDesign, pool: EksPool): Parts {
  const isCustom = pool.amiType === "CUSTOM";
  if (!isCustom && !pool.kubelet && !pool.userData) return [];
  return WRITERS[familyOf(pool)](pool, isCustom ? joinOf(design, pool) : undefined);
}

/** Writes the generated user data into the launch templates. */
export function withGeneratedUserData(design: EksDesign, compiled: Module): Module {
  const texts = new Map(
    design.pools.flatMap((pool) => {
      const parts =
        (pool.userData?.mode ?? "generated") === "generated" ? generatedUserData(design, pool) : [];
      return parts.length > 0 ? [[pool.name, base64encode(template(...parts.filter(Boolean)))]] : [];
    }),
  );
  if (texts.size === 0) return compiled;
  const resources = compiled.resources.map((own) => {
    const text = own.type === TEMPLATE && texts.get(own.source.pool ?? "");
    return text ? { ...own, body: { ...own.body, user_data: text } } : own;
  });
  return { ...compiled, resources };
}
