import { ACCESS_IMPACTS } from "./access";
import { CLUSTER_IMPACTS } from "./cluster";
import { KARPENTER_IMPACTS } from "./karpenter";
import { LAUNCH_TEMPLATE_IMPACTS } from "./launch-templates";
import { NODE_RESOURCE_IMPACTS } from "./node-resources";
import { POOL_IMPACTS } from "./pools";
import { SUPPORTING_IMPACTS } from "./supporting";

export const impacts = [
  ...ACCESS_IMPACTS,
  ...CLUSTER_IMPACTS,
  ...POOL_IMPACTS,
  ...LAUNCH_TEMPLATE_IMPACTS,
  ...KARPENTER_IMPACTS,
  ...NODE_RESOURCE_IMPACTS,
  ...SUPPORTING_IMPACTS,
];
