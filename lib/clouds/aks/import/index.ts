import type { Importer } from "../../../engine/import/importer";
import { planRules } from "../checks/plan-rules";
import { CLUSTER } from "../provider-model";
import { describe, recognizes, SHOW } from "./describe";
import { readKarpenterYaml } from "./karpenter-yaml";
import { planReader } from "./planned";
import { planLinks } from "./plan-links";
import { read } from "./read";

const START =
  "Azure sets the maintenance window's start date to the day that the window was created. The exported Terraform does not change that date, so you do not need to act.";

export const importer: Importer = {
  commands: [
    {
      title: "AKS",
      lines: [
        SHOW,
        "az aks maintenanceconfiguration list --resource-group GROUP --cluster-name CLUSTER --output json > maintenance.json",
      ],
    },
    {
      title:
        "If the AKS cluster uses your own virtual network, also run this command so that Slipway can check the subnets",
      lines: [
        "az network vnet subnet list --resource-group NETWORK_GROUP --vnet-name NETWORK --output json > subnets.json",
      ],
    },
    {
      title: "If the AKS cluster uses node auto-provisioning: its NodePools and node classes",
      lines: ["kubectl get nodepools,aksnodeclasses --output yaml > node-pools.yaml"],
    },
  ],
  recognizes,
  describe,
  read,
  planLinks,
  planReader,
  karpenter: readKarpenterYaml,
  planRules,
  neverWritten: {
    [CLUSTER]: {
      windows_profile:
        "The exported Terraform leaves out windows_profile, because that block requires the Windows administrator's password. You do not need to act: the cluster keeps its current settings.",
      "maintenance_window_auto_upgrade.start_date": START,
      "maintenance_window_node_os.start_date": START,
    },
  },
};
