import { ACCESS_IMPACTS } from "./access";
import { CLUSTER_IMPACTS } from "./cluster";
import { KARPENTER_IMPACTS } from "./karpenter";
import { LAUNCH_TEMPLATE_IMPACTS } from "./launch-templates";
import { POOL_IMPACTS } from "./pools";
import { SUPPORTING_IMPACTS } from "./supporting";

export const impacts = [
  ...ACCESS_IMPACTS,
  ...CLUSTER_IMPACTS,
  ...POOL_IMPACTS,
  ...LAUNCH_TEMPLATE_IMPACTS,
  ...KARPENTER_IMPACTS,
  ...SUPPORTING_IMPACTS,
];
