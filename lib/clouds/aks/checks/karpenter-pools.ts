import * as z from "zod";
import { inCluster, inKarpenterPool, valueAt } from "../../../design/path";
import { fixTo, hitForPools } from "../../../engine/checks/hits";
import { launchingRules } from "../../karpenter/checks/launching";
import { objectRules } from "../../karpenter/checks/objects";
import {
  between,
  imageGcRule,
  object,
  textLike,
  textMap,
  withRules,
} from "../../karpenter/checks/spec-schema";
import { patchOf, poolsOf } from "../../karpenter/documents";
import { aksKarpenter } from "../karpenter/pools";
import { hasAutoProvisioning } from "../karpenter/unseen-nodes";
import { SOURCES } from "../sources";
import { PROVISIONING } from "./cluster-arguments";
import type { AksRule } from "./types";

const manager: AksRule = {
  id: "aks.karpenter-manager",
  severity: "error",
  title: "A Karpenter pool needs node auto-provisioning",
  source: SOURCES.autoProvisioning,
  *check({ design }) {
    const idle = hasAutoProvisioning(design) ? [] : poolsOf(design);
    const places = idle.map((pool) => ({ name: pool.name, path: inKarpenterPool(pool, "name") }));
    const message = (names: string) =>
      `Node auto-provisioning is off, so nothing would launch the nodes of ${names}.`;
    for (const hit of hitForPools(places, message))
      yield {
        ...hit,
        fix: fixTo("Turn on node auto-provisioning", inCluster("arguments", PROVISIONING), "Auto"),
      };
  },
};

const flag = z.boolean();
const size = textLike(/^\d+[EPTGMK]i?$/, "a size such as 50Mi");

const kubelet = withRules(
  object({
    allowedUnsafeSysctls: z.array(z.string()),
    containerLogMaxFiles: between(2),
    containerLogMaxSize: size,
    cpuCFSQuota: flag,
    cpuCFSQuotaPeriod: z.string(),
    cpuManagerPolicy: z.enum(["none", "static"]),
    failSwapOn: flag,
    imageGCHighThresholdPercent: between(0, 100),
    imageGCLowThresholdPercent: between(0, 100),
    podPidsLimit: z.int(),
    topologyManagerPolicy: z.enum(["restricted", "best-effort", "none", "single-numa-node"]),
  }),
  (own) => [imageGcRule(own)],
);

/** What the API server accepts as an AKSNodeClass's `spec`. */
const classSchema = withRules(
  object({
    imageFamily: z.enum(["Ubuntu", "Ubuntu2204", "Ubuntu2404", "AzureLinux"]),
    fipsMode: z.enum(["FIPS", "Disabled"]),
    osDiskSizeGB: between(30, 2048),
    maxPods: between(10, 250),
    vnetSubnetID: textLike(
      /^\/subscriptions\/[^/]+\/resourceGroups\/[\w().-]{0,89}[\w()-]\/providers\/Microsoft\.Network\/virtualNetworks\/[^/]+\/subnets\/[^/]+$/i,
      "a subnet's resource ID",
    ),
    tags: withRules(textMap(z.string().max(256)), (tags) =>
      Object.keys(tags).map((key) => [
        /[<>%&?\\]/.test(key) && `The tag name ${key} cannot contain < > % & ? or \\.`,
        key,
      ]),
    ),
    kubelet,
    artifactStreaming: object({ enabled: flag }),
    gpu: object({ mode: z.enum(["Driver", "None"]) }),
    security: object({ encryptionAtHost: flag, trustedLaunch: object({ secureBoot: flag, vtpm: flag }) }),
    linuxOSConfig: object({
      swapFileSize: size,
      sysctls: z.looseObject({}),
      transparentHugePageDefrag: z.enum(["always", "defer", "defer+madvise", "madvise", "never"]),
      transparentHugePageEnabled: z.enum(["always", "madvise", "never"]),
    }),
    localDNS: z.looseObject({}),
  }),
  ({ fipsMode, imageFamily = "Ubuntu", security, linuxOSConfig, kubelet: own }) => {
    const isTrusted = Object.values(security?.trustedLaunch ?? {}).includes(true);
    const families = isTrusted ? ["Ubuntu", "Ubuntu2204"] : ["Ubuntu", "AzureLinux"];
    return [
      [
        fipsMode === "FIPS" &&
          !families.includes(imageFamily) &&
          `FIPS ${isTrusted ? "with" : "without"} Trusted Launch needs the image family ${families.join(" or ")}.`,
        "imageFamily",
      ],
      [
        linuxOSConfig?.swapFileSize &&
          own?.failSwapOn !== false &&
          "A swap file needs kubelet.failSwapOn set to false.",
      ],
    ];
  },
);

const UNCHECKED = ["localDNS", "linuxOSConfig.sysctls"];

export const KARPENTER_POOL_RULES: AksRule[] = [
  manager,
  ...objectRules(aksKarpenter, {
    classSchema: () => classSchema,
    mayBeNewer: () => true,
    uncheckedParts: ({ nodeClass }) =>
      UNCHECKED.filter((path) => valueAt(patchOf(nodeClass), path.split("."))),
  }),
  ...launchingRules(aksKarpenter),
];
