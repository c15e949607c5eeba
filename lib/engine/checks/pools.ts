/** Rules about pools that every cloud lists among its own. */
import type { Design } from "../../design/design";
import { duplicateIndexes, fixTo, quoted, removalHit } from "./hits";
import type { Rule } from "./rule";
import { SOURCES } from "./sources";

type WithSizes = Design & { pools: { size: { mode: string; min: number; max: number } }[] };

export const poolSizeRule = <D extends WithSizes>(source: string): Rule<D> => ({
  id: "pool-size",
  severity: "error",
  title: "A node pool's minimum node count must not be above its maximum",
  source,
  *check({ plannedPools }) {
    for (const [{ name, size }, at] of plannedPools)
      if (size.mode !== "fixed" && size.min > size.max)
        yield {
          path: at("size", "min"),
          message: `The minimum node count of ${name} (${size.min}) is above its maximum (${size.max}). Lower the minimum or raise the maximum.`,
          fix: fixTo(`Raise the maximum to ${size.min}`, at("size", "max"), size.min),
        };
  },
});

const isKubernetesName = (text: string) => /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/.test(text);

const isDomain = (text: string) =>
  text.length <= 253 && text.split(".").every((part) => /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/.test(part));

export function kubernetesProblem(noun: string, key: string, value: string): string | undefined {
  const FORM =
    "at most 63 letters, digits, hyphens, underscores or periods, and must start and end with a letter or digit";
  const cut = key.indexOf("/");
  if (!isKubernetesName(key.slice(cut + 1)) || (cut >= 0 && !isDomain(key.slice(0, cut))))
    return `The ${noun} key ${quoted(key)} must be ${FORM}. It can also have a prefix such as example.com/.`;
  return value && !isKubernetesName(value)
    ? `The value ${quoted(value)} of the ${noun} ${key} must be ${FORM}.`
    : undefined;
}

interface LabeledPool {
  labels: Record<string, string>;
  taints: { key: string; value: string; effect: string }[];
}

export const nodeLabelRule = <D extends Design & { pools: LabeledPool[] }>(): Rule<D> => ({
  id: "node-label",
  severity: "error",
  title: "Node labels and taints must have a format that Kubernetes accepts",
  source: SOURCES.labels,
  *check({ plannedPools }) {
    for (const [{ labels, taints }, at] of plannedPools) {
      for (const [key, value] of Object.entries(labels)) {
        const message = kubernetesProblem("label", key, value);
        if (message) yield { path: at("labels", key), message };
      }
      for (const [i, { key, value }] of taints.entries()) {
        const message = kubernetesProblem("taint", key, value);
        if (message) yield { path: at("taints", i), message };
      }
      for (const i of duplicateIndexes(taints.map(({ key, effect }) => `${key}:${effect}`)))
        yield removalHit(
          at("taints", i),
          `Another taint already has the key ${taints[i]?.key} with the same effect. Remove one of the two.`,
        );
    }
  },
});
