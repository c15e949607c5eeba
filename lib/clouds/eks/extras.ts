import type { CloudExtras } from "../../engine/cloud";
import { documentsIfAny } from "../../terraform/documents";
import { present, type Module } from "../../terraform/resources";
import { KARPENTER_CONTROLLER_RULES } from "./checks/karpenter-controller";
import { KARPENTER_POOL_RULES } from "./checks/karpenter-pools";
import { compileKarpenter } from "./compile/karpenter";
import { helmDocument } from "./compile/karpenter-values";
import { documentImpacts } from "./karpenter/drift";
import { poolDocuments } from "./karpenter/pools";
import { CLUSTER } from "./provider-model";
import type { EksDesign } from "./schema";

function compileWithKarpenter(design: EksDesign, compiled: Module): Module {
  const cluster = compiled.resources.find(({ type }) => type === CLUSTER);
  if (cluster) compiled.resources.push(...compileKarpenter(design, cluster));
  return Object.assign(compiled, documentsIfAny(present([helmDocument(design), ...poolDocuments(design)])));
}

/** These must add nothing to a design for which `areNeededFor` in core.ts is false. */
export const extras: CloudExtras<EksDesign> = {
  rules: [...KARPENTER_CONTROLLER_RULES, ...KARPENTER_POOL_RULES],
  documentImpacts,
  compile: compileWithKarpenter,
};
