import * as z from "zod";
import { optional, section } from "../../../design/fields";
import { word } from "../../../design/scalars";
import { templateLink } from "../../../design/template-link";
import { nodeClassExtras, nodeClassIdentity, ofClass } from "../../karpenter/node-class-fields";
import { field, karpenterPoolFields } from "../../karpenter/schema";
import { AUTO_PROVISIONING } from "../karpenter/provider";
import { zonesIn } from "../regions";

export const karpenterPool = z.strictObject({
  ...karpenterPoolFields(
    () => AUTO_PROVISIONING,
    (region) => zonesIn(region).map((value) => ({ value, label: `Zone ${value}` })),
  ),
  nodeClass: section({
    ...nodeClassIdentity(),
    imageFamily: field.choice(
      "unset",
      {
        unset: "Azure's default",
        Ubuntu: "Ubuntu",
        Ubuntu2204: "Ubuntu 22.04",
        Ubuntu2404: "Ubuntu 24.04",
        AzureLinux: "Azure Linux",
      },
      ofClass(["imageFamily"], { label: "Image family", sets: ["spec.imageFamily"] }),
    ),
    diskSizeGb: field.optionalNumber(
      [30, 2048],
      ofClass(["diskSizeGb"], {
        label: "OS disk size",
        sets: ["spec.osDiskSizeGB"],
        unit: "GB",
        placeholder: "128",
      }),
    ),
    maxPods: field.optionalNumber(
      [10, 250],
      ofClass(["maxPods"], {
        label: "Max pods per node",
        sets: ["spec.maxPods"],
        placeholder: "By network plugin",
      }),
    ),
    subnetId: field.text(
      optional(word(1024)),
      ofClass(["subnetId"], {
        label: "Subnet ID",
        sets: ["spec.vnetSubnetID"],
        placeholder: "The cluster's node subnet",
      }),
    ),
    tags: field.map(ofClass(["tags"], { label: "VM tags", sets: ["spec.tags"] })),
    ...nodeClassExtras(),
  }),
  template: templateLink,
});
