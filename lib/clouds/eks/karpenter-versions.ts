import type { Option } from "../../design/fields";
import { compareVersions } from "../../kubernetes/versions";

/** The last patch of each minor, newest first. */
const PATCHES = [
  "1.14.1",
  "1.13.1",
  "1.12.2",
  "1.11.3",
  "1.10.2",
  "1.9.2",
  "1.8.8",
  "1.7.6",
  "1.6.8",
  "1.5.8",
  "1.4.4",
  "1.3.8",
  "1.2.8",
  "1.1.10",
  "1.0.14",
] as const;

export const [LATEST_KARPENTER] = PATCHES;

/** Earlier releases do not serve the `karpenter.sh/v1` API, which the bundle's YAML uses. */
export const OLDEST_KARPENTER = "1.0.0";

/** Karpenter's compatibility matrix: the first release that supports each Kubernetes minor. */
const FIRST_FOR: [kubernetes: string, karpenter: string][] = [
  ["1.30", OLDEST_KARPENTER],
  ["1.31", "1.0.5"],
  ["1.32", "1.2.0"],
  ["1.33", "1.5.0"],
  ["1.34", "1.6.0"],
  ["1.35", "1.9.0"],
  ["1.36", "1.13.0"],
];

/** The oldest release that supports a Kubernetes minor. It is undefined if the minor is newer than the matrix. */
export const firstKarpenterFor = (minor: string) =>
  FIRST_FOR.find(([kubernetes]) => compareVersions(kubernetes, minor) >= 0)?.[1];

export const karpenterOptions = (): Option[] =>
  PATCHES.map((value) => ({
    value,
    hint: `Up to Kubernetes ${FIRST_FOR.findLast(([, first]) => compareVersions(first, value) <= 0)?.[0]}`,
  }));
