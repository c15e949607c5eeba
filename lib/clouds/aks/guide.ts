import { only } from "../../terraform/resources";
import type { Guide } from "../cloud";
import { code, present, rangeInBrackets } from "../kit";
import { hasGpu } from "./machines";
import { authorizedRanges, groupName, ownDnsZone } from "./resolve";
import type { AksDesign } from "./schema";
import { hasPodSubnet } from "./schema/kit";

function networkNeeds(design: AksDesign): (string | undefined)[] {
  const { network } = design;
  const existing = network.mode === "existing";
  const routed = network.outbound === "userDefinedRouting";
  return [
    only(
      existing,
      `The subnet ${code(network.subnetId)}${rangeInBrackets(design, "nodeRange")}, in the cluster's location.`,
    ),
    only(
      existing && hasPodSubnet({ design }),
      `The pod subnet ${code(network.podSubnetId)}${rangeInBrackets(design, "podSubnetRange")}.`,
    ),
    only(existing && network.outbound === "natGateway", "A NAT gateway on the subnet."),
    only(
      existing && routed,
      "A route table on the subnet that sends 0.0.0.0/0 to a virtual appliance or a gateway. AKS refuses a route to `Internet`.",
    ),
    only(
      !existing && routed,
      `A way from the new virtual network to the firewall at ${code(network.firewallAddress)}. Apply the network alone first, with \`-target=azurerm_virtual_network.this\`, and peer it.`,
    ),
    only(
      routed,
      "Firewall rules that let nodes reach what AKS needs. Azure Firewall has these as the tag `AzureKubernetesService`.",
    ),
    only(
      authorizedRanges(design).length > 0 && (routed || (existing && network.outbound === "natGateway")),
      "The public addresses of the firewall or NAT gateway among the authorized ranges, or no node reaches the API server.",
    ),
  ];
}

export function guide(design: AksDesign): Guide {
  const { cluster, backend, pools } = design;
  const { identity } = cluster;
  const zone = ownDnsZone(design);
  return {
    signIn: "az login",
    prerequisites: present([
      `The right to create resources${identity.assignRoles ? " and assign roles" : ""} in ${cluster.subscription ? `the subscription ${code(cluster.subscription)}` : "the subscription that `az` is signed in to"}.`,
      only(cluster.resourceGroup.mode === "existing", `The resource group ${code(groupName(design))}.`),
      only(
        backend.type === "azurerm",
        `The container ${code(backend.container)} in the storage account ${code(backend.storageAccount)}, and the role Storage Blob Data Contributor on it.`,
      ),
      ...networkNeeds(design),
      only(identity.mode === "existing", `The managed identity ${code(identity.id)}.`),
      only(zone, `The private DNS zone ${code(zone)}.`),
      only(
        !identity.assignRoles && design.network.mode !== "managed",
        `Network Contributor for the cluster's identity on its subnets and their route table${zone ? ", and Private DNS Zone Contributor on the zone" : ""}.`,
      ),
      only(
        cluster.insights.mode === "existing",
        `The Log Analytics workspace ${code(cluster.insights.workspace)}.`,
      ),
      only(
        pools.some((pool) => pool.hostEncryption),
        "The feature `EncryptionAtHost` of `Microsoft.Compute`, registered in the subscription.",
      ),
      only(
        pools.some((pool) => hasGpu(pool.machineType)),
        "Quota for the GPU sizes, and NVIDIA's device plugin once the cluster is up.",
      ),
      only(cluster.entra.enabled, "`kubelogin`, for kubectl to sign in with Entra ID."),
    ]),
    connect: [
      ...["az", "aks", "get-credentials", "--name", design.name, "--resource-group", groupName(design)],
      ...(cluster.subscription ? ["--subscription", cluster.subscription] : []),
    ],
  };
}
