/** Reads the node classes of node auto-provisioning. */
import { karpenterImporter } from "../../karpenter/import";
import { textMap } from "../../karpenter/import/pool";
import { aksKarpenter } from "../karpenter/pools";
import type { AksDesign } from "../schema";
import { karpenterPool } from "../schema/karpenter-pool";

export const readKarpenterYaml = karpenterImporter<AksDesign>({
  cloud: aksKarpenter,
  schema: karpenterPool,
  kindFields: () => ({}),
  classFields: {
    AKSNodeClass: [
      ["imageFamily", "imageFamily"],
      ["diskSizeGb", "osDiskSizeGB"],
      ["maxPods", "maxPods"],
      ["subnetId", "vnetSubnetID"],
      ["tags", "tags", textMap],
    ],
  },
  // A team can replace AKS's default pools with its own of the same names, so only their annotations tell them apart.
  builtIn: () => [],
  // Turning node auto-provisioning on changes the cluster, so a check asks for that.
  enable: (design) => design,
});
