import { fieldBuilders } from "../../../design/fields";
import { kubernetesVersion } from "../../../design/scalars";

/** What a field's `when`, `suggest` and `follow` read. The design's own type is inferred from those fields. */
export interface FieldScope {
  design: {
    cluster: {
      region: string;
      publicEndpoint: boolean;
      authentication: string;
      podIdentity: boolean;
      logs: string[];
      clusterRole: { mode: string };
      nodeRole: { mode: string };
      encryption: { mode: string };
      fargateProfiles: unknown[];
      karpenter?: { enabled: boolean; mode: string } | undefined;
      arguments: object;
    };
    network: { mode: string; zones: string[] };
    pools: FieldScope["pool"][];
    backend: { type: string };
  };
  pool: {
    name: string;
    amiType: string;
    zones: string[];
    size: { mode: string };
    launchTemplate: { mode: string };
    disks?: { encrypted: boolean } | undefined;
  };
}

export const field = fieldBuilders<FieldScope>();

export const hasNewVpc = ({ design }: Pick<FieldScope, "design">) => design.network.mode === "new";

/** A patch version is accepted here, so that a check can explain that EKS takes only a minor, and offer a fix. */
export const version = () => kubernetesVersion(/^1\.\d{1,3}(\.\d{1,3})?$/, "an EKS version such as 1.35");

/** A cluster on an Outpost takes no service range. */
export const isOnOutpost = ({ cluster }: FieldScope["design"]) =>
  Object.keys(cluster.arguments).some((key) => key.startsWith("outpost_config."));
