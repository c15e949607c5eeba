/** What the simulation cannot judge. */
import { listOf } from "../../design/words";
import { HOSTNAME } from "../labels";
import type { PodSpec } from "../snapshot/objects";
import { budgetsOf } from "./budgets";
import type { Catalog } from "./catalog";
import type { Misfit } from "./fit";
import type { Move } from "./moves";
import { NAME } from "./node-filters";
import type { Scenario, WorkloadImpact } from "./scenario";

export type Words = Pick<WorkloadImpact, "reason" | "remedy">;

const COLLECT_AGAIN = "Collect the snapshot again, with permission to list them.";

const incomplete = ({ snapshot }: Catalog, part: "nodes" | "pods" | "budgets", what: string) =>
  snapshot.notChecked[part] === undefined
    ? undefined
    : {
        reason: `The snapshot does not have all the ${what}. ${snapshot.notChecked[part]}`,
        remedy: COLLECT_AGAIN,
      };

/** Why it is not known where the pod can run. */
export function unknownPlacement(catalog: Catalog, { template, pod }: Move): Words | undefined {
  const { unmodeled } = template.spec;
  if (unmodeled)
    return {
      reason: `Its pods use ${listOf(unmodeled)}, which the simulation does not model.`,
      remedy: "Evict one of its pods, and check that the replacement is scheduled on a node that remains.",
    };
  const volume = pod.volumes
    ?.map((i) => catalog.snapshot.volumes[i]!)
    .find(({ state }) => state === "unknown");
  if (volume)
    return {
      reason: `The snapshot does not have the volume of the claim ${volume.claim}, so its zone is not known.`,
      remedy: "Collect the snapshot again, with permission to list PersistentVolumes and their claims.",
    };
  return incomplete(catalog, "nodes", "nodes") ?? incomplete(catalog, "pods", "pods");
}

/** Why it is not known whether the pod can be evicted. */
export function unknownEviction(catalog: Catalog, { template, drain }: Move): Words | undefined {
  if (drain.taints) return undefined;
  const state = budgetsOf(catalog)
    .get(template)
    ?.find(({ unknownOwner }) => unknownOwner);
  if (!state) return incomplete(catalog, "budgets", "PodDisruptionBudgets");
  const { kind, name } = state.unknownOwner!;
  return {
    reason: `The PodDisruptionBudget ${state.budget.name} depends on the replicas of the ${kind} ${name}, which are not in the snapshot.`,
    remedy: `Check that \`kubectl get pdb -n ${state.budget.namespace} ${state.budget.name}\` shows an allowed disruption.`,
  };
}

export const namesNodes = ({ nodeTerms = [] }: Pick<PodSpec, "nodeTerms">) =>
  nodeTerms.length > 0 &&
  nodeTerms.every((term) =>
    term.some(({ key, operator }) => operator === "In" && [HOSTNAME, NAME].includes(key)),
  );

/** Whether something that is not simulated may add a node for the pods. None can add a node that is named. */
export function mayBeProvisioned({ provisioner }: Scenario, { group, provision }: Misfit): boolean {
  if (provision?.launches === "maybe") return true;
  if (provisioner === undefined) return false;
  return (
    ![group.template.spec, ...group.volumes].some(namesNodes) && !group.volumes.some(({ local }) => local)
  );
}
