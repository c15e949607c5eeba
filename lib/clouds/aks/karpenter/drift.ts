/** The drift rules of an AKSNodeClass. Its hash covers the whole of `spec`, except for the tags. */
import type { DocumentContext } from "../../../engine/impact/rule";
import { shortVersion } from "../../../kubernetes/versions";
import { driftImpacts } from "../../karpenter/drift";
import { drifts, hashed, inSpec, type NodeClassKind } from "../../karpenter/drift/rule";
import { SOURCES } from "../sources";
import { AUTO_PROVISIONING } from "./provider";

const MANAGER = "AKS";

const AKS_NODE_CLASS: NodeClassKind = {
  manager: MANAGER,
  defaults: AUTO_PROVISIONING.defaults,
  // Writing a version without its patch number starts no upgrade.
  upgrade: (was, now) =>
    now === shortVersion(was)
      ? undefined
      : {
          ...drifts(
            MANAGER,
            `Auto-provisioned nodes follow the control plane to ${now}, so every node drifts`,
          ),
          source: SOURCES.autoProvisioning,
        },
  rules: [
    {
      paths: inSpec("tags"),
      outcome: { level: "none", reason: "AKS updates the tags of running nodes in place." },
    },
    { paths: inSpec("imageFamily"), read: (family) => family ?? "Ubuntu", outcome: drifts(MANAGER) },
    { paths: inSpec("osDiskSizeGB"), read: (size) => size ?? 128, outcome: drifts(MANAGER) },
    { paths: inSpec("vnetSubnetID", "fipsMode", "maxPods"), read: hashed, outcome: drifts(MANAGER) },
    {
      // Even an empty block changes the hash, since the API server fills in its defaults.
      paths: inSpec("kubelet", "security", "localDNS", "gpu", "artifactStreaming", "linuxOSConfig"),
      outcome: drifts(MANAGER),
    },
  ],
};

export const documentImpacts = (context: DocumentContext) =>
  driftImpacts({ versionArgument: "kubernetes_version", kinds: { AKSNodeClass: AKS_NODE_CLASS } }, context);
