import { nodeLabelRule, poolSizeRule } from "../../../engine/checks/pools";
import { rangeRules } from "../../../engine/checks/ranges";
import { offeredVersionRule, versionRules } from "../../../engine/checks/versions";
import type { EksDesign } from "../schema";
import { SOURCES } from "../sources";
import { upgrades } from "../upgrade-policy";
import { ACCESS_RULES } from "./access";
import { ADDON_CATALOG_RULES } from "./addon-catalog";
import { ADDON_PLACEMENT_RULES } from "./addon-placement";
import { ADDON_ROLE_RULES } from "./addon-roles";
import { ADDON_RULES } from "./addons";
import { CLUSTER_RULES } from "./cluster-arguments";
import { fargateReplacement } from "./fargate";
import { GROUP_UPDATE_RULES } from "./group-updates";
import { PRINCIPAL_RULES } from "./iam-principals";
import { templateInUse } from "./imported-template";
import { INEFFECTIVE_SETTING_RULES } from "./ineffective-settings";
import { LIMIT_RULES } from "./limits";
import { MACHINE_RULES } from "./machines";
import { NAME_RULES } from "./names";
import { NETWORK_RULES } from "./network";
import { podLosses } from "./pod-losses";
import { POOL_RULES } from "./pools";
import { PREREQUISITE_RULES } from "./prerequisites";
import { RECOMMENDATION_RULES } from "./recommendations";
import { RUNNING_CLUSTER_RULES } from "./running-cluster";
import { prohibitedTemplateArgument } from "./template-arguments";
import type { EksRule } from "./types";
import { unconfirmedGroup } from "./unconfirmed-groups";
import { downgrade, VERSION_RULES } from "./versions";
import { VPC_CNI_RULES } from "./vpc-cni";

export const rules: EksRule[] = [
  ...NAME_RULES,
  ...versionRules<EksDesign>({ source: SOURCES.updateCluster, ...upgrades }).filter(
    ({ id }) => id !== downgrade.id,
  ),
  offeredVersionRule(SOURCES.versions),
  ...VERSION_RULES,
  ...rangeRules(SOURCES.network),
  ...NETWORK_RULES,
  ...ACCESS_RULES,
  ...PRINCIPAL_RULES,
  ...ADDON_RULES,
  ...ADDON_CATALOG_RULES,
  ...ADDON_PLACEMENT_RULES,
  ...ADDON_ROLE_RULES,
  ...VPC_CNI_RULES,
  ...INEFFECTIVE_SETTING_RULES,
  fargateReplacement,
  ...CLUSTER_RULES,
  poolSizeRule(SOURCES.scaling),
  nodeLabelRule(),
  ...MACHINE_RULES,
  ...POOL_RULES,
  prohibitedTemplateArgument,
  ...GROUP_UPDATE_RULES,
  ...RUNNING_CLUSTER_RULES,
  podLosses,
  unconfirmedGroup,
  templateInUse,
  ...PREREQUISITE_RULES,
  ...LIMIT_RULES,
  ...RECOMMENDATION_RULES,
];
