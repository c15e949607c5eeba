import * as z from "zod";
import { optional, section } from "../../../design/fields";
import { inKarpenterPool, valueAt, type Edit } from "../../../design/path";
import { pattern, word } from "../../../design/scalars";
import { templateLink } from "../../../design/template-link";
import { nodeClassExtras, nodeClassIdentity, ofClass } from "../../karpenter/node-class-fields";
import { field, karpenterPoolFields, type KarpenterScope } from "../../karpenter/schema";
import { providerOf } from "../karpenter/providers";
import { zoneOptions } from "../regions";
import { VOLUME_TYPES } from "./node-instance";

const inKarpenter = ({ pool }: KarpenterScope) => pool.nodeClass.kind === "EC2NodeClass";
const inAutoMode = (scope: KarpenterScope) => !inKarpenter(scope);

/** Karpenter replaces nodes when a setting goes from unset to its default value, so the two are kept apart. */
const ON_OR_OFF = { on: "On", off: "Off", unset: "Not set" };

const volumeSize = () => pattern(/^[1-9]\d{0,4}[GT]i?$/, "a size such as 100Gi");

const volumes = field.rows(
  "volume",
  {
    deviceName: field.text(word().default("/dev/xvda"), { label: "Device" }),
    size: field.text(volumeSize().default("100Gi"), { label: "Size" }),
    type: field.choice("gp3", { ...VOLUME_TYPES, unset: "Not set" }, { label: "Type" }),
    iops: field.optionalNumber([1, 256_000], { label: "IOPS" }),
    throughput: field.optionalNumber([1, 4000], { label: "Throughput", unit: "MiB/s" }),
    encrypted: field.choice("on", ON_OR_OFF, { label: "Encryption" }),
    kmsKeyId: field.text(optional(word(2048)), { label: "KMS key" }),
    deleteOnTermination: field.choice("unset", ON_OR_OFF, { label: "Delete on termination" }),
    rootVolume: field.toggle(false, { label: "Holds the kubelet's data" }),
  },
  ofClass(["volumes"], {
    label: "Volumes",
    sets: ["spec.blockDeviceMappings"],
    help: "Without any, a node gets its AMI family's default, which is 20 GiB of gp3 on Amazon Linux.",
    when: inKarpenter,
  }),
);

/** The two managers have the same instance labels under different domains. */
function moveRequirements(kind: unknown, { pool }: KarpenterScope): Edit[] {
  const [from, to] = [pool, { nodeClass: { kind: String(kind) } }].map(
    (one) => providerOf(one).nodeClass.group,
  );
  const requirements = valueAt(pool, ["requirements"]) as { key: string }[];
  const value = requirements.map((row) => ({
    ...row,
    key: row.key.replace(`${from}/instance-`, `${to}/instance-`),
  }));
  return [{ path: inKarpenterPool(pool, "requirements"), value }];
}

const nodeClass = section({
  kind: field.choice(
    "EC2NodeClass",
    { EC2NodeClass: "Karpenter", NodeClass: "Auto Mode" },
    { label: "Managed by", group: "Node class", follow: moveRequirements },
  ),
  ...nodeClassIdentity(),
  ami: field.text(
    optional(
      pattern(
        /^((al2|al2023|bottlerocket)@\S{1,17}|windows20(19|22|25)@latest|ami-[0-9a-z]+)$/,
        "an alias such as al2023@v20260724, bottlerocket@latest or windows2022@latest, or an AMI ID",
      ),
    ),
    ofClass(["ami"], {
      label: "AMI",
      sets: ["spec.amiSelectorTerms"],
      help: "An alias or an AMI ID. With @latest, each AMI release replaces every node.",
      placeholder: "al2023@latest",
      when: inKarpenter,
    }),
  ),
  amiFamily: field.choice(
    "unset",
    {
      unset: "From the alias",
      AL2023: "AL2023",
      AL2: "AL2",
      Bottlerocket: "Bottlerocket",
      Windows2019: "Windows2019",
      Windows2022: "Windows2022",
      Windows2025: "Windows2025",
      Custom: "Custom",
    },
    ofClass(["amiFamily"], {
      label: "AMI family",
      sets: ["spec.amiFamily"],
      help: "It decides the format of the user data.",
      when: inKarpenter,
    }),
  ),
  role: field.text(
    optional(word(2048)),
    ofClass(["role"], {
      label: "Node role name",
      sets: ["spec.role"],
      placeholder: "The cluster's role for these nodes",
    }),
  ),
  instanceProfile: field.text(
    optional(word()),
    ofClass(["instanceProfile"], {
      label: "Instance profile",
      sets: ["spec.instanceProfile"],
      help: "It is used instead of a node role.",
    }),
  ),
  subnetIds: field.list(
    pattern(/^subnet-[0-9a-z]+$/, "a subnet ID such as subnet-0123456789abcdef0"),
    ofClass(["subnetIds"], {
      label: "Subnet IDs",
      sets: ["spec.subnetSelectorTerms"],
      placeholder: "The cluster's node subnets",
    }),
  ),
  subnetTags: field.map(
    ofClass(["subnetTags"], {
      label: "Subnet tags",
      sets: ["spec.subnetSelectorTerms"],
      help: "Selects the subnets that have all of these tags.",
    }),
  ),
  securityGroupIds: field.list(
    pattern(/^sg-[0-9a-z]+$/, "a security group ID such as sg-0123456789abcdef0"),
    ofClass(["securityGroupIds"], {
      label: "Security group IDs",
      sets: ["spec.securityGroupSelectorTerms"],
      placeholder: "The cluster security group",
    }),
  ),
  securityGroupTags: field.map(
    ofClass(["securityGroupTags"], {
      label: "Security group tags",
      sets: ["spec.securityGroupSelectorTerms"],
      help: "Selects the security groups that have all of these tags.",
    }),
  ),
  volumes,
  storageSize: field.text(
    optional(volumeSize()),
    ofClass(["storageSize"], {
      label: "Ephemeral storage",
      sets: ["spec.ephemeralStorage.size"],
      placeholder: "80Gi",
      when: inAutoMode,
    }),
  ),
  maxPods: field.optionalNumber(
    [0, 10_000],
    ofClass(["maxPods"], {
      label: "Max pods per node",
      sets: ["spec.kubelet.maxPods"],
      placeholder: "By instance type",
      when: inKarpenter,
    }),
  ),
  userData: field.code(
    65_536,
    ofClass(["userData"], {
      label: "User data",
      sets: ["spec.userData"],
      help: "Karpenter merges it with its own.",
      when: inKarpenter,
    }),
  ),
  tags: field.map(ofClass(["tags"], { label: "Instance tags", sets: ["spec.tags"] })),
  ...nodeClassExtras(),
});

export const karpenterPool = z.strictObject({
  ...karpenterPoolFields(providerOf, zoneOptions),
  nodeClass,
  template: templateLink,
});
