/** The YAML of a design: the controller's Helm values, and what Terraform needs to know about the node classes. */
import { memoize } from "../../../design/memoize";
import { mergeSettings } from "../../../design/merge-settings";
import { valueAt, type Path } from "../../../design/path";
import { compareVersions } from "../../../kubernetes/versions";
import type { YamlDocument } from "../../../terraform/documents";
import { only, present } from "../../../terraform/resources";
import { classSpec, compact, patchOf, poolsOf } from "../../karpenter/documents";
import { knownSubnetsIn } from "../effective-values";
import { eksKarpenter } from "../karpenter/pools";
import { ownKarpenter, queueName } from "../karpenter/settings";
import type { EksDesign } from "../schema";

const CHART = "oci://public.ecr.aws/karpenter/karpenter";

export const SERVICE_ACCOUNT = "karpenter";

/** The `spec` of each pool's node class, for the classes of one kind that the bundle writes. */
export const classSpecs = (design: EksDesign, kind: "EC2NodeClass" | "NodeClass") =>
  present(
    poolsOf(design).map((pool) =>
      pool.nodeClass.kind === kind ? classSpec(eksKarpenter, design, pool) : undefined,
    ),
  );

export const hasZonalShift = ({ cluster }: EksDesign) =>
  cluster.arguments["zonal_shift_config.enabled"] === true;

function hasNoInternet(design: EksDesign): boolean {
  const subnets = design.network.mode === "existing" ? knownSubnetsIn(design, design.network.subnetIds) : [];
  return subnets.length > 0 && subnets.every(({ wayOut }) => wayOut === "endpoints");
}

export const helmDocument = memoize((design: EksDesign): YamlDocument | undefined => {
  const own = ownKarpenter(design);
  if (!own) return undefined;
  const { version, namespace, replicas } = own;
  const values = {
    replicas,
    serviceAccount: { name: SERVICE_ACCOUNT },
    // CoreDNS may be waiting for a node that Karpenter has yet to launch, so the controller uses the VPC's DNS.
    dnsPolicy: "Default",
    settings: compact({
      clusterName: design.name,
      interruptionQueue: queueName(design),
      isolatedVPC: only(hasNoInternet(design), true),
      enableZonalShift: only(hasZonalShift(design) && compareVersions(version, "1.12") >= 0, true),
    }),
    controller: { resources: { requests: { cpu: "1", memory: "1Gi" }, limits: { memory: "1Gi" } } },
  };
  return {
    address: "HelmRelease/karpenter",
    file: "karpenter_values.yaml",
    pools: [],
    chart: { url: CHART, crdUrl: `${CHART}-crd`, version, namespace },
    // A null is kept, because it tells Helm to drop a default of the chart.
    value: mergeSettings(values, patchOf(own)),
  };
});

/** A value in the Helm values, after the user's own are merged in. */
export const helmSetting = (design: EksDesign, ...path: Path) => valueAt(helmDocument(design)?.value, path);
