/** Which machine types meet a list of requirements, as Karpenter's scheduler decides it. */
import { ownValue } from "../../design/collections";
import type { Requirement } from "../../design/karpenter-pool";
import type { Machine } from "../../engine/model";
import { ARCH, INSTANCE_TYPE, OS, REGION, ZONE } from "../../kubernetes/labels";
import { meets, type Labels } from "../../kubernetes/snapshot/selectors";
import type { Provider } from "./provider";

/** Karpenter reads these older keys as the current ones. */
const RENAMED = new Map([
  ["beta.kubernetes.io/arch", ARCH],
  ["beta.kubernetes.io/os", OS],
  ["beta.kubernetes.io/instance-type", INSTANCE_TYPE],
  ["failure-domain.beta.kubernetes.io/zone", ZONE],
  ["failure-domain.beta.kubernetes.io/region", REGION],
  ["topology.ebs.csi.aws.com/zone", ZONE],
]);

export const currentKey = (key: string) => RENAMED.get(key) ?? key;

export const hasValues = (operator: string) => operator !== "Exists" && operator !== "DoesNotExist";

/** One value of each kind that requirements on one label can tell apart: those named, their neighbors, any other, and none. */
export function trialValues(requirements: Requirement[]): (string | undefined)[] {
  const named = requirements.flatMap(({ values }) => values);
  const near = named.flatMap((value) => (/^\d+$/.test(value) ? [Math.max(+value - 1, 0), +value + 1] : []));
  return [...named, ...near.map(String), "any other", undefined];
}

export const requirementsOn = (requirements: Requirement[], key: string) =>
  requirements.filter((requirement) => currentKey(requirement.key) === key);

/** The candidates for one label's value that the requirements allow. */
export function allowedValues(requirements: Requirement[], key: string, candidates: string[]): string[] {
  const own = requirementsOn(requirements, key);
  return candidates.filter((value) => own.every((requirement) => meets(value, requirement)));
}

interface Match {
  /** In the order of the candidates. */
  machines: Machine[];
  /** The keys that the catalog cannot decide. Fewer types may match than `machines` has. */
  uncheckedKeys: string[];
}

/** Any key that is not well known is the team's own. Karpenter sets such a label on a node of any type. */
export function matchingMachines(
  provider: Provider,
  requirements: Requirement[],
  candidates = provider.machines,
): Match {
  const current = requirements.map((requirement) => ({ ...requirement, key: currentKey(requirement.key) }));
  const decided = current.filter(({ key }) => provider.machineKeys.includes(key));
  return {
    machines: candidates.filter((machine) => {
      const labels = provider.labelsOf(machine);
      return decided.every((requirement) => meets(labels[requirement.key], requirement));
    }),
    uncheckedKeys: [...new Set(current.map(({ key }) => key))].filter((key) =>
      provider.uncheckedKeys.includes(key),
    ),
  };
}

/** The values that a label has in the catalog, with numbers in numeric order. */
export const catalogValues = (provider: Provider, key: string) =>
  [
    ...new Set(
      provider.machines.flatMap((machine) => ownValue(provider.labelsOf(machine), currentKey(key)) || []),
    ),
  ].sort((a, b) => Number(a) - Number(b) || (a < b ? -1 : 1));

/** The labels that every cloud gives a machine type. */
export const commonLabels = ({ name, arch }: Machine): Labels => ({
  [INSTANCE_TYPE]: name,
  [ARCH]: arch === "arm" ? "arm64" : "amd64",
});

/** A requirement as kubectl prints a selector: `kubernetes.io/arch In arm64, amd64`. */
export const requirementText = ({ key, operator, values }: Requirement) =>
  `${key} ${operator} ${values.join(", ")}`.trimEnd();
