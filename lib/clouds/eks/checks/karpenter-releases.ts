/** Rules about the releases that a Karpenter pool depends on: its AMI's, and Karpenter's own. */
import { inKarpenterPool } from "../../../design/path";
import { listOf } from "../../../design/words";
import { fixTo } from "../../../engine/checks/hits";
import { compareVersions, minorOf, shortVersion } from "../../../kubernetes/versions";
import { only } from "../../../terraform/resources";
import { classSpec, poolsByClass, poolsOf, poolSpec } from "../../karpenter/documents";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import { predates, releaseDateOf } from "../karpenter/ami-dates";
import { helmSetting } from "../compile/karpenter-values";
import { AL2_ENDS } from "../images";
import { FLOATING_AMI } from "../karpenter/node-class";
import { aliasOf, amiFamilyOf, eksKarpenter } from "../karpenter/pools";
import { pinnedAmi } from "../karpenter/presets";
import { inAutoMode } from "../karpenter/providers";
import { karpenterVersion, ownKarpenter } from "../karpenter/settings";
import { LATEST_KARPENTER } from "../karpenter/versions";
import type { EksDesign } from "../schema";
import type { EksRule } from "./types";

/** A design does not have its environment, so a cluster counts as production unless its name or a tag says otherwise. */
function isProduction({ name, cluster }: EksDesign): boolean {
  const environments = Object.entries(cluster.tags).flatMap(([key, value]) =>
    /^(env|stage)/i.test(key) ? value : [],
  );
  const words = [name, ...environments]
    .join(" ")
    .toLowerCase()
    .replace(/non.?prod\w*|pre.?prod\w*/g, "test")
    .split(/[^a-z]+/);
  const has = (pattern: RegExp) => words.some((word) => pattern.test(word));
  return (
    has(/^(prod|prd|production)$/) ||
    !has(/^(dev|development|test|testing|stage|staging|stg|qa|uat|sandbox|demo)$/)
  );
}

export const karpenterAmi: EksRule = {
  id: "eks.karpenter-ami",
  severity: "warning",
  title: "A node class's AMI must exist for the cluster's version, and should be pinned in production",
  source: KARPENTER_SOURCES.amis,
  *check({ design }) {
    const version = shortVersion(design.cluster.version);
    for (const pools of poolsByClass(eksKarpenter, design).values()) {
      const spec = inAutoMode(pools[0]) ? undefined : classSpec(eksKarpenter, design, pools[0]);
      const alias = aliasOf(spec);
      if (!alias) continue;
      const path = inKarpenterPool(pools[0], "nodeClass", "ami");
      const names = listOf(pools.map(({ name }) => name));
      const useAmi = (value?: string) =>
        only(value && alias === (pools[0].nodeClass.ami ?? FLOATING_AMI), {
          label: `Use ${value}`,
          edits: pools.map((pool) => ({ path: inKarpenterPool(pool, "nodeClass", "ami"), value })),
        });
      if (amiFamilyOf(spec) === "al2" && minorOf(version) > AL2_ENDS)
        yield {
          path,
          severity: "error",
          message: `There is no Amazon Linux 2 AMI for Kubernetes ${version}, so ${names} could not launch nodes. Move to AL2023 or Bottlerocket, and convert any user data.`,
        };
      else if (predates(alias, version))
        yield {
          path,
          severity: "error",
          message: `${alias} is older than EKS ${version}, which came out on ${releaseDateOf(version)}. It has no AMI for that version, so ${names} could not launch nodes. Pin a newer release.`,
          fix: useAmi(only(alias.startsWith("al2023"), pinnedAmi(design) ?? FLOATING_AMI)),
        };
      // Karpenter has no pinned aliases for Windows.
      else if (alias.endsWith("@latest") && !alias.startsWith("windows"))
        yield {
          path,
          severity: isProduction(design) ? "warning" : "note",
          message: `With ${alias}, every AMI release replaces all nodes of ${names} without a review. In production, pin a release that you have tested.`,
          fix: useAmi(only(alias.startsWith("al2023"), pinnedAmi(design))),
        };
    }
  },
};

/** The keys and values that the CRDs gained after 1.0, with the release that added each. */
const ADDED_IN = {
  capacityReservationSelectorTerms: "1.3",
  ssmParameter: "1.4",
  volumeInitializationRate: "1.5",
  replicas: "1.8",
  ipPrefixCount: "1.8",
  Gte: "1.9",
  Lte: "1.9",
  Windows2025: "1.9",
  "windows2025@latest": "1.9",
  networkInterfaces: "1.11",
  placementGroupSelector: "1.11",
  connectionTracking: "1.13",
  cpuOptions: "1.13",
  Balanced: "1.14",
};

/** These hold the team's own keys and values. */
const FREE_FORM = ["metadata", "tags", "values", "taints", "startupTaints", "nodeClassRef"];

const wordsOf = (value: unknown): unknown[] =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, inner]) =>
        FREE_FORM.includes(key) ? [] : [key, ...wordsOf(inner)],
      )
    : [value];

/** The chart passes the value on as text. */
const hasStaticPools = (design: EksDesign) =>
  String(helmSetting(design, "settings", "featureGates", "staticCapacity")) === "true";

export const karpenterFeatures: EksRule = {
  id: "eks.karpenter-feature",
  severity: "error",
  title: "A Karpenter pool must use only what the cluster's Karpenter version has",
  source: KARPENTER_SOURCES.upgrading,
  *check({ design }) {
    const { path: versionPath, version } = karpenterVersion(design);
    for (const pool of poolsOf(design).filter((one) => !inAutoMode(one))) {
      const words = [poolSpec(eksKarpenter, design, pool), classSpec(eksKarpenter, design, pool)].flatMap(
        wordsOf,
      );
      for (const [word, first] of Object.entries(ADDED_IN))
        if (version && compareVersions(shortVersion(version), first) < 0 && words.includes(word))
          yield {
            path: inKarpenterPool(pool),
            message: `${pool.name} uses ${word}, which needs Karpenter ${first} or later, but the cluster has ${version}.`,
            fix: only(
              versionPath.at(-1) === "version",
              fixTo(`Use Karpenter ${LATEST_KARPENTER}`, versionPath, LATEST_KARPENTER),
            ),
          };
      if (pool.replicas !== undefined && ownKarpenter(design) && !hasStaticPools(design))
        yield {
          path: inKarpenterPool(pool, "replicas"),
          message: `Karpenter ignores ${pool.name} unless static pools are turned on. Set settings.featureGates.staticCapacity to true under “Other Helm values”.`,
        };
    }
  },
};
