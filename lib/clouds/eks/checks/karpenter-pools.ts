import { inCluster, inKarpenterPool, type Fix } from "../../../design/path";
import { hitForPools, valueHit } from "../../../engine/checks/hits";
import { minorOf } from "../../../kubernetes/versions";
import { launchingRules, modeledPools } from "../../karpenter/checks/launching";
import { objectRules } from "../../karpenter/checks/objects";
import { patchOf, poolsOf } from "../../karpenter/documents";
import { secondsIn } from "../../karpenter/durations";
import { autoModeClassSchema, ec2NodeClassSchema } from "../karpenter/class-schema";
import { eksKarpenter } from "../karpenter/pools";
import { AUTO_MODE, inAutoMode, KARPENTER, providerOf } from "../karpenter/providers";
import { hasAutoMode, hasKarpenter, karpenterVersion } from "../karpenter/settings";
import { builtInPools } from "../karpenter/unseen-nodes";
import { LATEST_KARPENTER } from "../karpenter/versions";
import { karpenter as karpenterSettings } from "../schema/karpenter";
import { SOURCES } from "../sources";
import { AUTO_MODE_SWITCHES } from "./cluster-arguments";
import { karpenterAmi, karpenterFeatures } from "./karpenter-releases";
import { karpenterSubnets } from "./karpenter-subnets";
import type { EksRule } from "./types";

const manager: EksRule = {
  id: "eks.karpenter-manager",
  severity: "error",
  title: "A Karpenter pool needs Karpenter or Auto Mode, and must use its own manager's labels",
  source: SOURCES.autoModePools,
  *check({ design }) {
    const pools = poolsOf(design);
    if (pools.length === 0) return;
    const switches = AUTO_MODE_SWITCHES.map((key) => ({ path: inCluster("arguments", key), value: true }));
    const settings = karpenterSettings.parse({ ...design.cluster.karpenter, enabled: true });
    const managers: [typeof KARPENTER, boolean, Fix["edits"]][] = [
      [KARPENTER, hasKarpenter(design), [{ path: inCluster("karpenter"), value: settings }]],
      [AUTO_MODE, hasAutoMode(design), switches],
    ];
    for (const [provider, isOn, edits] of managers) {
      const idle = pools.filter((pool) => !isOn && providerOf(pool) === provider);
      const places = idle.map((pool) => ({
        name: pool.name,
        path: inKarpenterPool(pool, "nodeClass", "kind"),
      }));
      const message = (names: string) =>
        `${provider.manager} is off, so nothing would launch the nodes of ${names}.`;
      for (const hit of hitForPools(places, message))
        yield { ...hit, fix: { label: `Turn on ${provider.manager}`, edits } };
    }
    for (const pool of pools) {
      const [own, other] = (inAutoMode(pool) ? [AUTO_MODE, KARPENTER] : [KARPENTER, AUTO_MODE]).map(
        ({ nodeClass }) => `${nodeClass.group}/instance-`,
      ) as [string, string];
      for (const [i, { key }] of pool.requirements.entries())
        if (key.startsWith(other))
          yield valueHit(
            inKarpenterPool(pool, "requirements", i, "key"),
            key.replace(other, own),
            `${providerOf(pool).manager} does not know the label ${key}, so it does not restrict the instance types of ${pool.name}.`,
          );
    }
  },
};

const MAX_LIFETIME_HOURS = 21 * 24;

const autoMode: EksRule = {
  id: "eks.auto-mode-pool",
  severity: "error",
  title: "An Auto Mode pool must leave the built-in objects alone, and its nodes must live at most 21 days",
  source: SOURCES.autoModePools,
  *check(context) {
    const builtIn = builtInPools(context.design);
    for (const [pool, { expireAfter, terminationGracePeriod = "" }] of modeledPools(context)) {
      const at = (...path: string[]) => inKarpenterPool(pool, ...path);
      if (hasAutoMode(context.design) && builtIn.includes(pool.name))
        yield {
          path: at("name"),
          message: `${pool.name} is a built-in pool of Auto Mode, which cannot be changed. Use another name.`,
        };
      if (!inAutoMode(pool)) continue;
      const { name = pool.name, existing } = pool.nodeClass;
      if (name === "default" && existing !== builtIn.length > 0)
        yield {
          path: at("nodeClass", "name"),
          severity: existing ? "warning" : "error",
          message: existing
            ? `${pool.name} uses the node class default, but Auto Mode creates that class only if a built-in pool is enabled.`
            : `Auto Mode owns the node class default. Use it as an existing class, or give the class of ${pool.name} another name.`,
        };
      if (
        expireAfter === "Never" ||
        (secondsIn(expireAfter + terminationGracePeriod) ?? 0) > MAX_LIFETIME_HOURS * 3600
      )
        yield {
          path: at("expireAfter"),
          message: `An Auto Mode node lives at most 21 days (${MAX_LIFETIME_HOURS}h), but ${pool.name} has an expiry of ${expireAfter} and a grace period of ${terminationGracePeriod}.`,
          fix: {
            label: "Use the defaults",
            edits: [{ path: at("expireAfter") }, { path: at("terminationGracePeriod") }],
          },
        };
    }
  },
};

export const KARPENTER_POOL_RULES: EksRule[] = [
  manager,
  ...objectRules(eksKarpenter, {
    classSchema: (pool) => (inAutoMode(pool) ? autoModeClassSchema : ec2NodeClassSchema),
    uncheckedParts: (pool) => (inAutoMode(pool) ? Object.keys(patchOf(pool.nodeClass)) : []),
    mayBeNewer(design, pool) {
      const { version } = karpenterVersion(design);
      return inAutoMode(pool) || !version || minorOf(version) > minorOf(LATEST_KARPENTER);
    },
  }),
  ...launchingRules(eksKarpenter),
  autoMode,
  karpenterAmi,
  karpenterFeatures,
  karpenterSubnets,
];
