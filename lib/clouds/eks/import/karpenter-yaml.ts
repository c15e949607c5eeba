/** Reads the node classes of Karpenter and of Auto Mode. */
import { mostCommon } from "../../../design/collections";
import type { Json } from "../../../design/json-value";
import { at, compact, itemsOf, objectAt, textAt } from "../../../engine/import/json-access";
import { present } from "../../../terraform/resources";
import { poolsOf } from "../../karpenter/documents";
import { karpenterImporter } from "../../karpenter/import";
import { textMap, type ClassField } from "../../karpenter/import/pool";
import { eksKarpenter } from "../karpenter/pools";
import { builtInPools } from "../karpenter/unseen-nodes";
import type { EksDesign } from "../schema";
import { karpenter } from "../schema/karpenter";
import { karpenterPool } from "../schema/karpenter-pool";

const selectors = (field: string): ClassField[] => [
  [
    `${field}Ids`,
    `${field}SelectorTerms`,
    (terms) => itemsOf(terms).flatMap((term) => textAt(term, "id") ?? []),
  ],
  [`${field}Tags`, `${field}SelectorTerms`, (terms) => textMap(at(terms, "tags"))],
];

const onOrOff = (flag: Json | undefined) => (flag === undefined ? "unset" : flag ? "on" : "off");

function volumeOf(mapping: Json) {
  const ebs = objectAt(mapping, "ebs");
  return compact({
    deviceName: at(mapping, "deviceName"),
    rootVolume: at(mapping, "rootVolume"),
    size: ebs.volumeSize,
    type: ebs.volumeType ?? "unset",
    iops: ebs.iops,
    throughput: ebs.throughput,
    encrypted: onOrOff(ebs.encrypted),
    kmsKeyId: ebs.kmsKeyID,
    deleteOnTermination: onOrOff(ebs.deleteOnTermination),
  });
}

const SHARED: ClassField[] = [
  ["role", "role"],
  ["instanceProfile", "instanceProfile"],
  ...selectors("subnet"),
  ...selectors("securityGroup"),
  ["tags", "tags", textMap],
];

export const readKarpenterYaml = karpenterImporter<EksDesign>({
  cloud: eksKarpenter,
  schema: karpenterPool,
  kindFields: (kind) => ({ kind }),
  classFields: {
    EC2NodeClass: [
      ...SHARED,
      ["ami", "amiSelectorTerms", (terms) => at(terms, "alias") ?? at(terms, "id")],
      ["amiFamily", "amiFamily"],
      ["volumes", "blockDeviceMappings", (mappings) => itemsOf(mappings).map(volumeOf)],
      ["maxPods", "kubelet.maxPods"],
      ["userData", "userData"],
    ],
    NodeClass: [...SHARED, ["storageSize", "ephemeralStorage.size"]],
  },
  builtIn(design) {
    const pools = builtInPools(design).map((name) => `NodePool/${name}`);
    return pools.length > 0 ? [...pools, "NodeClass/default"] : [];
  },
  enable(design, { assume }) {
    const classes = poolsOf(design).flatMap(({ nodeClass }) =>
      nodeClass.kind === "EC2NodeClass" ? nodeClass : [],
    );
    const own = design.cluster.karpenter;
    if (classes.length === 0 || (own?.enabled && own.mode === "new")) return design;
    if (!own?.enabled)
      assume(
        "Karpenter installation",
        "The files have Karpenter's NodePools, so Karpenter is on. Its installation and AWS resources are taken to be managed elsewhere.",
        { choice: "cluster.karpenter.mode" },
      );
    const settings = { ...own, enabled: true, mode: "existing" };
    const nodeRole = own?.nodeRole ?? mostCommon(present(classes.map(({ role }) => role)));
    const parsed = karpenter.safeParse({ ...settings, nodeRole }).data ?? karpenter.parse(settings);
    return { ...design, cluster: { ...design.cluster, karpenter: parsed } };
  },
});
