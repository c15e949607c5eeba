import type { KeptValue } from "../../../design/adoption";
import { withSetting } from "../../../design/settings-text";
import { variableIn } from "../../../engine/adoption/variables";
import { hasWindowsNodes, hostsAddons, type Addon } from "../effective-values";
import type { EksDesign } from "../schema";

export const WINDOWS_IPAM = "enableWindowsIpam";

/** An imported cluster can have nodes that its design does not show. */
export const dnsNeedsFargate = ({ adopted, cluster, pools }: EksDesign) =>
  !adopted &&
  !pools.some(hostsAddons) &&
  cluster.fargateProfiles.some(
    ({ namespaces, labels }) => namespaces.includes("kube-system") && labels.length === 0,
  );

/** Settings without which the rest of a design does not work. */
const NEEDED = [
  { addon: "vpc-cni", key: WINDOWS_IPAM, value: "true", when: hasWindowsNodes },
  { addon: "coredns", key: "computeType", value: "Fargate", when: dnsNeedsFargate },
];

/** The user's configuration, with each setting that the design needs and the user has not set. */
export function configurationOf(design: EksDesign, addon: Addon, kept?: KeptValue): string | undefined {
  // Nothing can be added to a variable, and any other value than the one at import would take its place.
  if (!addon.configuration && variableIn(kept?.real))
    return typeof kept?.designed === "string" ? kept.designed : undefined;
  return NEEDED.filter((need) => need.addon === addon.name && need.when(design)).reduce(
    (text, { key, value }) => withSetting(text ?? "{}", key, value),
    addon.configuration,
  );
}
