import {
  identifier,
  only,
  present,
  ref,
  template,
  type Module,
  type Output,
  type Resource,
} from "../../../terraform/resources";
import type { Prior } from "../../../terraform/state";
import { blocksIn } from "../../../terraform/values";
import { connectionOutputs, output } from "../../outputs";
import { defaultPoolOf } from "../effective-values";
import { stateKey } from "../identity";
import { poolDocuments } from "../karpenter/pools";
import { POOL } from "../provider-model";
import type { AksDesign } from "../schema";
import { compileCluster } from "./cluster";
import { argumentRoles, clusterRoles, compileIdentity, registryRoles } from "./identity";
import { compileInsights } from "./insights";
import { compileNetwork, type Network } from "./network";
import { compilePool, poolInputs } from "./pools";
import { compileGroup } from "./resource-group";

function outputs(design: AksDesign, cluster: Resource, { subnetId }: Network, prior: Prior): Output[] {
  // With a service principal, kubelet_identity is empty until after the apply that replaces the principal.
  const hasKubeletIdentity =
    design.cluster.identity.mode !== "principal" &&
    blocksIn(prior(cluster.address), "service_principal").length === 0;
  const kubelet = only(hasKubeletIdentity, ref(cluster, "kubelet_identity", 0, "object_id"));
  return present([
    output("cluster_name", "The cluster's name.", ref(cluster, "name")),
    output("location", "The cluster's location.", ref(cluster, "location")),
    output("resource_group", "The cluster's resource group.", ref(cluster, "resource_group_name")),
    output(
      "node_resource_group",
      "The resource group that contains the nodes.",
      ref(cluster, "node_resource_group"),
    ),
    ...connectionOutputs({
      endpoint: template("https://", ref(cluster, design.cluster.privateCluster ? "private_fqdn" : "fqdn")),
      certificate: ref(cluster, "kube_config", 0, "cluster_ca_certificate"),
      issuer: ref(cluster, "oidc_issuer_url"),
    }),
    output("node_identity", "The object ID of the kubelet identity.", kubelet),
    output("subnet_id", "The resource ID of the node subnet.", subnetId),
  ]);
}

export function compile(design: AksDesign, prior: Prior): Module {
  const group = compileGroup(design);
  const network = compileNetwork(design, group);
  const identity = compileIdentity(design, group);
  const insights = compileInsights(design, group);
  const rolesFirst =
    identity.principal === undefined
      ? []
      : [
          ...clusterRoles(design, network, identity.principal),
          ...argumentRoles(design, identity.principal, prior),
        ];
  const names = new Set(design.pools.map(({ name }) => name));
  const waitsFor = [...network.prerequisites, ...rolesFirst];
  const cluster = compileCluster(design, { group, network, identity, insights, names, waitsFor }, prior);
  const rolesAfter =
    identity.block && identity.principal === undefined
      ? clusterRoles(design, network, ref(cluster, "identity", 0, "principal_id"))
      : [];
  const defaultPool = defaultPoolOf(design);
  const clusterId = ref(cluster, "id");
  const pools = design.pools
    .filter((pool) => pool !== defaultPool)
    .map((pool) =>
      compilePool(
        design,
        pool,
        clusterId,
        poolInputs(pool, network, names, prior(`${POOL}.${identifier(pool.name)}`)),
      ),
    );
  const { backend } = design;
  return {
    providerBody: { subscription_id: design.cluster.subscription, features: {} },
    backend: only(backend.type === "azurerm", {
      type: "azurerm",
      body: {
        storage_account_name: backend.storageAccount,
        container_name: backend.container,
        key: stateKey(design),
        use_azuread_auth: true,
      },
    }),
    resources: [
      ...present([group.resource, identity.resource]),
      ...network.resources,
      ...rolesFirst,
      ...insights.resources,
      cluster,
      ...rolesAfter,
      ...registryRoles(design, cluster),
      ...insights.link(cluster),
      ...pools,
    ],
    outputs: outputs(design, cluster, network, prior),
    ...(design.karpenterPools && { documents: poolDocuments(design) }),
  };
}
