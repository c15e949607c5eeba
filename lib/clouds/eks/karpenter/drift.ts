/** The drift rules of Karpenter's EC2NodeClass, and of Auto Mode's NodeClass. */
import type { DocumentContext } from "../../../engine/impact/rule";
import type { YamlDocument } from "../../../terraform/documents";
import { driftImpacts, type DriftPolicy } from "../../karpenter/drift";
import {
  drifts,
  forNewNodes,
  hashed,
  inSpec,
  selectorRule,
  type NodeClassKind,
  type Outcome,
} from "../../karpenter/drift/rule";
import type { Spec } from "../../karpenter/provider";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import { SOURCES } from "../sources";
import { controllerEffects } from "./drift-controller";
import { aliasOf, amiFamilyOf } from "./pools";
import * as providers from "./providers";

const KARPENTER = providers.KARPENTER.manager;

const METADATA_DEFAULTS = {
  httpEndpoint: "enabled",
  httpProtocolIPv6: "disabled",
  httpPutResponseHopLimit: 1,
  httpTokens: "required",
};

const specOf = (nodeClass?: YamlDocument) => nodeClass?.value.spec as Spec | undefined;

function amiUpgrade(now: string, nodeClass?: YamlDocument): Outcome {
  const alias = aliasOf(specOf(nodeClass));
  if (!nodeClass)
    return {
      level: "unknown",
      reason:
        "The bundle does not write this pool's node class. If that class selects its AMI by an alias, every node drifts.",
    };
  if (!alias)
    return {
      level: "none",
      reason: `The node class does not select its AMI by an alias, so its nodes stay on their version until you select an AMI for ${now}.`,
    };
  const pinned = alias.endsWith("@latest") ? "" : ", even though its release is pinned";
  return drifts(
    KARPENTER,
    `The alias ${alias} selects another AMI on Kubernetes ${now}${pinned}, so every node drifts`,
  );
}

const EC2_NODE_CLASS: NodeClassKind = {
  manager: KARPENTER,
  defaults: providers.KARPENTER.defaults,
  upgrade: (_, now, nodeClass) => ({ ...amiUpgrade(now, nodeClass), source: KARPENTER_SOURCES.amis }),
  rules: [
    {
      paths: inSpec(
        ...["role", "instanceProfile", "userData", "blockDeviceMappings", "instanceStorePolicy", "context"],
        ...["associatePublicIPAddress", "detailedMonitoring", "networkInterfaces", "connectionTracking"],
        ...["cpuOptions", "placementGroupSelector"],
      ),
      read: hashed,
      outcome: drifts(KARPENTER),
    },
    { paths: inSpec("tags", "kubelet"), read: (value) => value ?? {}, outcome: drifts(KARPENTER) },
    {
      paths: inSpec("metadataOptions"),
      read: (value) => ({ ...METADATA_DEFAULTS, ...(value as object) }),
      outcome: drifts(KARPENTER),
    },
    {
      paths: inSpec("amiFamily"),
      read: (family, nodeClass) =>
        typeof family === "string" ? family.toLowerCase() : amiFamilyOf(specOf(nodeClass)),
      outcome: drifts(KARPENTER),
    },
    {
      paths: inSpec("amiSelectorTerms"),
      read: hashed,
      outcome: drifts(
        KARPENTER,
        "Every node drifts, unless the new terms select the AMI that it already runs",
      ),
    },
    {
      paths: inSpec("securityGroupSelectorTerms"),
      read: hashed,
      outcome: drifts(
        KARPENTER,
        "Every node drifts, unless the new terms select exactly the same security groups",
      ),
    },
    selectorRule("spec.subnetSelectorTerms", KARPENTER, "subnet"),
    selectorRule("spec.capacityReservationSelectorTerms", KARPENTER, "capacity reservation"),
    {
      paths: inSpec("ipPrefixCount"),
      outcome: forNewNodes("No node drifts. Only new nodes get the new prefix count."),
    },
  ],
};

/** AWS does not publish which fields of a NodeClass make nodes drift, so each edit of one has an unknown impact. */
const AUTO_MODE_CLASS: NodeClassKind = {
  manager: "Auto Mode",
  // Nothing says that writing out the default expiry leaves the hash as it is.
  defaults: { ...providers.AUTO_MODE.defaults, expireAfter: undefined },
  upgrade: (_, now) => ({
    ...drifts("Auto Mode", `Nodes follow the control plane to ${now}, so every node drifts`),
    source: SOURCES.autoModeUpgrade,
  }),
  rules: [],
};

const POLICY: DriftPolicy = {
  versionArgument: "version",
  kinds: { EC2NodeClass: EC2_NODE_CLASS, NodeClass: AUTO_MODE_CLASS },
  controller: { kind: "EC2NodeClass", effects: controllerEffects },
};

export const documentImpacts = (context: DocumentContext) => driftImpacts(POLICY, context);
