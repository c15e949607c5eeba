import { nodeLabelRule, poolSizeRule } from "../../../engine/checks/pools";
import { rangeRules } from "../../../engine/checks/ranges";
import { offeredVersionRule, versionRules } from "../../../engine/checks/versions";
import type { AksDesign } from "../schema";
import { SOURCES } from "../sources";
import { upgrades } from "../upgrade-policy";
import { ACCESS_RULES } from "./access";
import { GATEWAY_RULES } from "./application-gateway";
import { ARGUMENT_FORM_RULES, argumentIdRule } from "./argument-forms";
import { CLUSTER_RULES } from "./cluster-arguments";
import { DATE_RULES } from "./date-arguments";
import { COMBINATION_RULES } from "./feature-combinations";
import { ISTIO_RULES } from "./istio";
import { LIMIT_RULES } from "./limits";
import { MACHINE_RULES } from "./machines";
import { MANUAL_STEP_RULES } from "./manual-steps";
import { NAME_RULES } from "./names";
import { NETWORK_RULES } from "./network";
import { NETWORK_ARGUMENT_RULES } from "./network-arguments";
import { POD_LOSS_RULES } from "./pod-losses";
import { kubeletDiskRule, POOL_ARGUMENT_RULES } from "./pool-arguments";
import { POOL_ADVICE } from "./pool-recommendations";
import { ROTATION_RULES } from "./pool-rotation";
import { POOL_RULES } from "./pools";
import { RECOMMENDATION_RULES } from "./recommendations";
import { RESERVED_RULES } from "./reserved-names";
import { ROLE_RULES } from "./roles";
import { RUNNING_CLUSTER_RULES } from "./running-cluster";
import type { AksRule } from "./types";
import { VERSION_RULES } from "./versions";
import { SIZE_RULES } from "./vm-sizes";

export const rules: AksRule[] = [
  ...NAME_RULES,
  ...versionRules<AksDesign>({ source: SOURCES.controlPlane, ...upgrades }),
  offeredVersionRule<AksDesign>(
    SOURCES.versions,
    ({ cluster }) => cluster.supportPlan === "AKSLongTermSupport",
  ),
  ...VERSION_RULES,
  ...rangeRules(SOURCES.addresses),
  ...NETWORK_RULES,
  ...NETWORK_ARGUMENT_RULES,
  ...ACCESS_RULES,
  ...ROLE_RULES,
  ...CLUSTER_RULES,
  ...COMBINATION_RULES,
  ...ARGUMENT_FORM_RULES,
  poolSizeRule(SOURCES.poolCode),
  nodeLabelRule(),
  ...POOL_RULES,
  ...MACHINE_RULES,
  ...SIZE_RULES,
  ...POOL_ARGUMENT_RULES,
  ...LIMIT_RULES,
  ...RUNNING_CLUSTER_RULES,
  ...ROTATION_RULES,
  ...RESERVED_RULES,
  argumentIdRule,
  kubeletDiskRule,
  ...DATE_RULES,
  ...ISTIO_RULES,
  ...GATEWAY_RULES,
  ...MANUAL_STEP_RULES,
  ...POD_LOSS_RULES,
  ...RECOMMENDATION_RULES,
  ...POOL_ADVICE,
];
