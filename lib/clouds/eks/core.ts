import { fieldsOf } from "../../design/fields";
import { memoize } from "../../design/memoize";
import type { Cloud } from "../../engine/cloud";
import { adoption } from "./adoption";
import { rules } from "./checks";
import { compile } from "./compile";
import { estimator } from "./estimator";
import { identity, stateLocation } from "./identity";
import { impacts } from "./impacts";
import { karpenter } from "./karpenter";
import { MACHINES } from "./machines";
import { clusterModel } from "./model";
import { presets, sibling } from "./presets";
import { providerModel } from "./provider-model";
import { networkOf, ranges } from "./ranges";
import { guide } from "./readme-guide";
import { RELEASES } from "./releases";
import { poolSchema, schema, type EksDesign, type EksPool } from "./schema";
import { unsentEdits } from "./unsent-edits";
import { upgrades } from "./upgrade-policy";

const NODE_SECTIONS = [
  "customAmi",
  "userData",
  "kubelet",
  "disks",
  "securityGroups",
  "ssh",
  "capacityReservation",
  "placementGroup",
  "efa",
  "rolePolicies",
] as const;

const hasNodeConfiguration = (pool: EksPool) =>
  pool.amiType === "CUSTOM" || NODE_SECTIONS.some((section) => pool[section]);

export const core: Cloud<EksDesign> = {
  id: "eks",
  label: "EKS",
  poolNoun: "node group",
  schema,
  poolSchema,
  fields: fieldsOf(schema),
  poolFields: fieldsOf(poolSchema),
  karpenter,
  templates: [],
  presets,
  machines: MACHINES,
  releases: RELEASES,
  providerModel,
  unsentEdits,
  rules,
  impacts,
  compile,
  guide,
  clusterModel: memoize(clusterModel),
  estimator,
  ranges,
  networkOf,
  identity,
  stateLocation,
  sibling,
  upgrades,
  adoption,
  extras: [
    {
      id: "documents",
      areNeededFor: ({ cluster, karpenterPools }) => Boolean(karpenterPools ?? cluster.karpenter),
      load: async () => (await import("./extras")).extras,
    },
    {
      id: "nodes",
      areNeededFor: ({ pools }) => pools.some(hasNodeConfiguration),
      load: async () => (await import("./node-extras")).nodeExtras,
    },
  ],
};
