import type { Requirement } from "../../design/karpenter-pool";
import type { ApiLabelSelector, ApiNodeSelector } from "./api-objects";
import type { Selector } from "./objects";

export type Labels = Record<string, string>;
type ApiRequirements = NonNullable<ApiLabelSelector>["matchExpressions"];

export const labelOf = (labels: Labels, key: string) =>
  Object.hasOwn(labels, key) ? labels[key] : undefined;

/** `value` is undefined for a label that is missing. Only Karpenter has the operators Gte and Lte. */
export function meets(value: string | undefined, { operator, values }: Requirement): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  if (operator === "In" || operator === "NotIn") return values.includes(value) === (operator === "In");
  if (operator === "Exists" || operator === "DoesNotExist") return operator === "Exists";
  const difference = /^[+-]?\d+$/.test(value) ? Number(value) - Number(values[0]) : NaN;
  if (difference === 0) return operator === "Gte" || operator === "Lte";
  return operator.startsWith("Gt") ? difference > 0 : difference < 0;
}

export const matches = (selector: Selector, labels: Labels) =>
  selector.every((requirement) => meets(labelOf(labels, requirement.key), requirement));

export const equalTo = (labels: Labels | null | undefined): Selector =>
  Object.entries(labels ?? {}).map(([key, value]) => ({ key, operator: "In", values: [value] }));

export const requirementsOf = (requirements: ApiRequirements): Selector =>
  (requirements ?? []).map(({ key, operator, values }) => ({ key, operator, values: values ?? [] }));

export const selectorOf = (selector: ApiLabelSelector): Selector | undefined =>
  selector ? [...equalTo(selector.matchLabels), ...requirementsOf(selector.matchExpressions)] : undefined;

/** A term without any requirement matches no node, so it is dropped. */
export const termsOf = (selector: ApiNodeSelector): Selector[] | undefined =>
  selector
    ? (selector.nodeSelectorTerms ?? [])
        .map((term) => [...requirementsOf(term.matchExpressions), ...requirementsOf(term.matchFields)])
        .filter((term) => term.length > 0)
    : undefined;

/** The terms that match a node if both lists do. A missing list matches every node. */
export const bothTerms = (a: Selector[] | undefined, b: Selector[] | undefined) =>
  a && b ? a.flatMap((first) => b.map((second) => [...first, ...second])) : (a ?? b);
