/** Which machine types meet a list of requirements, as Karpenter's scheduler decides it. */
import { ownValue } from "../../design/collections";
import type { Requirement } from "../../design/karpenter-pool";
import type { Machine } from "../../engine/model";
import { ARCH, INSTANCE_TYPE, OS, REGION, ZONE } from "../../kubernetes/labels";
import type { Labels, Provider } from "./provider";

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

/** Whether a label's value meets a requirement. It is undefined for a node that lacks the label. */
export function meets(value: string | undefined, { operator, values }: Requirement): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  const difference = (/^\d+$/.test(value) ? Number(value) : NaN) - Number(values[0]);
  switch (operator) {
    case "In":
      return values.includes(value);
    case "NotIn":
      return !values.includes(value);
    case "Exists":
      return true;
    case "DoesNotExist":
      return false;
    case "Gt":
      return difference > 0;
    case "Lt":
      return difference < 0;
    case "Gte":
      return difference >= 0;
    case "Lte":
      return difference <= 0;
  }
}

export const requirementsOn = (requirements: Requirement[], key: string) =>
  requirements.filter((requirement) => currentKey(requirement.key) === key);

/** The candidates for one label's value that the requirements allow. */
export function allowedValues(requirements: Requirement[], key: string, candidates: string[]): string[] {
  const own = requirementsOn(requirements, key);
  return candidates.filter((value) => own.every((requirement) => meets(value, requirement)));
}

/** A node label restricts a pool as a requirement with one value does. */
export const labelRequirements = (labels: Labels): Requirement[] =>
  Object.entries(labels).map(([key, value]) => ({ key, operator: "In", values: [value] }));

export interface Match {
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
