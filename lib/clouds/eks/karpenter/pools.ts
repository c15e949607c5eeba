import { dequal as equal } from "dequal";
import { memoize } from "../../../design/memoize";
import { valueAt } from "../../../design/path";
import { ZONE } from "../../../kubernetes/labels";
import { classSpec, documentsOf, oneOfValues, poolsOf } from "../../karpenter/documents";
import { poolModel } from "../../karpenter/model";
import type { KarpenterCloud, Spec } from "../../karpenter/provider";
import { clusterZones } from "../effective-values";
import { estimator, REFERENCE } from "../estimator";
import { isZoneId, zonePrefix } from "../regions";
import type { EksDesign } from "../schema";
import { hasNewVpc } from "../schema/scope";
import { nodeClassSpec } from "./node-class";
import { inAutoMode, providerOf, ZONE_ID } from "./providers";
import { karpenterNames } from "./settings";

const zoneKey = (zone: string) => (isZoneId(zone) ? ZONE_ID : ZONE);

export function aliasOf(spec: Spec | undefined): string | undefined {
  const alias = valueAt(spec, ["amiSelectorTerms", 0, "alias"]);
  return typeof alias === "string" ? alias : undefined;
}

/** In lower case, as an alias has it: `al2023`, `bottlerocket`, `windows2022` or `custom`. */
export const amiFamilyOf = (spec: Spec | undefined) =>
  aliasOf(spec)?.split("@")[0] ??
  (typeof spec?.amiFamily === "string" ? spec.amiFamily.toLowerCase() : undefined);

export const eksKarpenter: KarpenterCloud<EksDesign> = {
  providerOf,
  classSpec: nodeClassSpec,
  zoneRequirements: (_, { zones }) =>
    [ZONE_ID, ZONE].flatMap((key) =>
      oneOfValues(
        key,
        zones.filter((zone) => zoneKey(zone) === key),
      ),
    ),
  zones: clusterZones,
  mayReach(design, pool, zone) {
    const { region } = design.cluster;
    if (!zone.startsWith(isZoneId(zone) ? (zonePrefix(region) ?? "") : region)) return false;
    const zones = clusterZones(design);
    const usesOwnSubnets = equal(
      classSpec(eksKarpenter, design, pool)?.subnetSelectorTerms,
      karpenterNames(design).subnetSelectorTerms,
    );
    const isKnown =
      hasNewVpc({ design }) && usesOwnSubnets && zones.every((own) => zoneKey(own) === zoneKey(zone));
    return !isKnown || zones.includes(zone);
  },
  mayReserve: (design, pool) =>
    pool.nodeClass.existing ||
    classSpec(eksKarpenter, design, pool)?.capacityReservationSelectorTerms !== undefined,
  zoneKey,
  os(design, pool) {
    if (inAutoMode(pool)) return "linux";
    const family = amiFamilyOf(classSpec(eksKarpenter, design, pool));
    return family === undefined ? undefined : family.startsWith("windows") ? "windows" : "linux";
  },
  hourly: (machine) => estimator.hourly(machine, REFERENCE),
};

export const poolDocuments = memoize((design: EksDesign) => documentsOf(eksKarpenter, design));

export const karpenterPoolModels = (design: EksDesign) =>
  poolsOf(design).map((pool) => poolModel(eksKarpenter, design, pool));
