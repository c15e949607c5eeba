/** What the API server accepts as an EC2NodeClass's `spec`, as of the newest Karpenter release in the catalog. */
import * as z from "zod";
import { amountOf, GIB } from "../../../kubernetes/snapshot/quantity";
import {
  between,
  imageGcRule,
  object,
  quantity,
  textLike,
  textMap,
  withRules,
} from "../../karpenter/checks/spec-schema";
import { RESOURCES, SIGNALS } from "../kubelet";
import { ebsType } from "../schema/node-instance";

const text = z.string();
const toggle = z.enum(["enabled", "disabled"]);

const selectorTags = withRules(textMap(), (tags) => [
  [
    Object.entries(tags).flat().includes("") &&
      "A tag that selects resources needs a key and a value. Use * for any value.",
  ],
  [Object.keys(tags).length > 20 && "A selector can have at most 20 tags."],
]);

/** `alone` are the keys that cannot be combined with others in one term. */
const terms = <T extends z.ZodRawShape>(shape: T, needs: string[], alone: string[]) =>
  z
    .array(
      withRules(object({ ...shape, tags: selectorTags }), (term) => {
        const keys = Object.keys(term);
        const sole = alone.find((key) => keys.includes(key));
        return [
          [!needs.some((key) => keys.includes(key)) && `A selector term needs one of ${needs.join(", ")}.`],
          [sole && keys.length > 1 && `A selector term with ${sole} cannot have other keys.`],
        ];
      }),
    )
    .min(1)
    .max(30);

const id = (prefix: string) =>
  textLike(new RegExp(`^${prefix}-[0-9a-z]+$`), `an ID that starts with ${prefix}-`);

const alias = textLike(
  /^((al2|al2023|bottlerocket)@.{1,17}|windows20(19|22|25)@latest)$/,
  "an alias such as al2023@latest",
);

/** The CRD's pattern leaves out the sizes in TiB that end in 8 or 9, apart from 58. */
const isVolumeSize = (size: string) =>
  /^([1-9]\d*Gi?|([1-9]|[1-5][0-7]|58)Ti|[1-9]\d?T)$/.test(size) &&
  (amountOf(size) ?? 0) <= (size.endsWith("Gi") ? 59_000 * GIB : 64e12);

const ebs = withRules(
  object({
    volumeSize: text,
    volumeType: ebsType,
    iops: z.int(),
    throughput: z.int(),
    encrypted: z.boolean(),
    deleteOnTermination: z.boolean(),
    kmsKeyID: text,
    snapshotID: text,
    volumeInitializationRate: between(100, 300),
  }),
  ({ volumeSize, volumeType, snapshotID, volumeInitializationRate, iops, throughput }) => [
    [!volumeSize && !snapshotID && "A volume needs a volumeSize or a snapshotID."],
    [
      volumeSize &&
        !isVolumeSize(volumeSize) &&
        `The volume size ${volumeSize} is not accepted. Use a size from 1Gi to 59000Gi.`,
    ],
    [!!volumeInitializationRate && !snapshotID && "A volumeInitializationRate needs a snapshotID."],
    [!iops && volumeType?.startsWith("io") && `A volume of type ${volumeType} needs its IOPS.`],
    [
      !!throughput &&
        volumeType &&
        volumeType !== "gp3" &&
        `Only a gp3 volume takes a throughput, but this volume is ${volumeType}.`,
    ],
  ],
);

const keyed = (keys: string[], value: z.ZodType<string>) =>
  object(Object.fromEntries(keys.map((key) => [key, value])));
const reserved = keyed([...RESOURCES, "pid"], quantity);
const threshold = text.refine(
  (value) => /^(\d\d?(\.\d\d?)?|100(\.00?)?)%$/.test(value) || amountOf(value) !== undefined,
  "Must be a percentage or a quantity.",
);

const kubelet = withRules(
  object({
    clusterDNS: z.array(text),
    cpuCFSQuota: z.boolean(),
    evictionHard: keyed(SIGNALS, threshold),
    evictionSoft: keyed(SIGNALS, threshold),
    evictionSoftGracePeriod: keyed(SIGNALS, text),
    evictionMaxPodGracePeriod: z.int(),
    imageGCHighThresholdPercent: between(0, 100),
    imageGCLowThresholdPercent: between(0, 100),
    kubeReserved: reserved,
    systemReserved: reserved,
    maxPods: between(0),
    podsPerCore: between(0),
  }),
  ({ evictionSoft = {}, evictionSoftGracePeriod = {}, ...rest }) => [
    [
      SIGNALS.some((signal) => signal in evictionSoft !== signal in evictionSoftGracePeriod) &&
        "evictionSoft and evictionSoftGracePeriod must have the same signals.",
    ],
    imageGcRule(rest),
  ],
);

const networkInterfaces = withRules(
  z
    .array(
      z.strictObject({
        networkCardIndex: between(0),
        deviceIndex: between(0),
        interfaceType: z.enum(["interface", "efa-only"]),
      }),
    )
    .max(150),
  (all) => {
    const places = all.map(({ networkCardIndex, deviceIndex }) => `${networkCardIndex} ${deviceIndex}`);
    const efaCards = all.flatMap((one) => (one.interfaceType === "efa-only" ? one.networkCardIndex : []));
    return [
      [
        all.length > 0 &&
          all[places.indexOf("0 0")]?.interfaceType !== "interface" &&
          "Device 0 of network card 0 must have the type interface.",
      ],
      [new Set(places).size < places.length && "Two network interfaces have the same card and device."],
      [new Set(efaCards).size < efaCards.length && "A network card can have only one EFA device."],
    ];
  },
);

const RESERVED_TAG =
  /^(eks:eks-cluster-name$|kubernetes\.io\/cluster|karpenter\.sh\/node(pool|claim)$|karpenter\.k8s\.aws\/ec2nodeclass$|$)/;

const fields = object({
  role: text.min(1),
  instanceProfile: text.min(1),
  amiFamily: z.enum(["AL2", "AL2023", "Bottlerocket", "Custom", "Windows2019", "Windows2022", "Windows2025"]),
  amiSelectorTerms: terms(
    { alias, id: id("ami"), name: text, owner: text, ssmParameter: text },
    ["alias", "id", "name", "ssmParameter", "tags"],
    ["alias", "id"],
  ),
  subnetSelectorTerms: terms({ id: id("subnet") }, ["id", "tags"], ["id"]),
  securityGroupSelectorTerms: terms({ id: id("sg"), name: text }, ["id", "name", "tags"], ["id", "name"]).min(
    1,
  ),
  capacityReservationSelectorTerms: terms(
    {
      id: id("cr"),
      ownerID: textLike(/^\d{12}$/, "an account ID"),
      instanceMatchCriteria: z.enum(["open", "targeted"]),
    },
    ["id", "instanceMatchCriteria", "tags"],
    ["id"],
  ),
  placementGroupSelector: withRules(object({ id: id("pg"), name: text.min(1) }), (own) => [
    [!own.id === !own.name && "placementGroupSelector needs either an id or a name."],
  ]),
  blockDeviceMappings: z.array(object({ deviceName: text, rootVolume: z.boolean(), ebs })).max(50),
  kubelet,
  networkInterfaces,
  metadataOptions: object({
    httpEndpoint: toggle,
    httpProtocolIPv6: toggle,
    httpPutResponseHopLimit: between(1, 64),
    httpTokens: z.enum(["required", "optional"]),
  }),
  connectionTracking: withRules(
    object({
      tcpEstablishedTimeout: between(60, 432_000),
      udpStreamTimeout: between(60, 180),
      udpTimeout: between(30, 60),
    }),
    (own) => [[Object.keys(own).length === 0 && "connectionTracking needs at least one timeout."]],
  ),
  cpuOptions: object({ nestedVirtualization: toggle }),
  associatePublicIPAddress: z.boolean(),
  detailedMonitoring: z.boolean(),
  instanceStorePolicy: z.enum(["RAID0"]),
  ipPrefixCount: between(0),
  context: text,
  userData: text,
  tags: withRules(textMap(), (tags) =>
    Object.keys(tags).map((key) => [
      RESERVED_TAG.test(key) && `Karpenter sets the tag ${key} itself. Remove it.`,
      key,
    ]),
  ),
}).required({ amiSelectorTerms: true, subnetSelectorTerms: true, securityGroupSelectorTerms: true });

const roleRule = ({ role, instanceProfile }: { role?: unknown; instanceProfile?: unknown }) =>
  !role === !instanceProfile &&
  (role
    ? "It has both a node role and an instance profile. Remove one of the two."
    : "It needs a node role or an instance profile. Enter one here, or give Karpenter's node role in the cluster's settings.");

export const ec2NodeClassSchema = withRules(fields, (spec) => {
  const { amiFamily, amiSelectorTerms: amis, blockDeviceMappings: volumes = [], role } = spec;
  const aliased = amis.find((term) => term.alias)?.alias?.split("@")[0];
  return [
    [roleRule(spec), "role"],
    [
      role?.startsWith("arn:") && `Enter the node role's name, ${role.split("/").at(-1)}, not its ARN.`,
      "role",
    ],
    [
      aliased && amis.length > 1 && "An AMI alias cannot be combined with other AMI selector terms.",
      "amiSelectorTerms",
    ],
    [!aliased && !amiFamily && "An AMI that is not an alias needs its AMI family.", "amiFamily"],
    [
      aliased &&
        amiFamily &&
        ![aliased, "custom"].includes(amiFamily.toLowerCase()) &&
        `The AMI family ${amiFamily} does not match the alias ${aliased}.`,
      "amiFamily",
    ],
    [
      volumes.filter(({ rootVolume }) => rootVolume).length > 1 &&
        "Only one volume can hold the kubelet's data.",
      "blockDeviceMappings",
    ],
    [
      new Set(volumes.map(({ deviceName }) => deviceName)).size < volumes.length &&
        "Two volumes have the same device name.",
      "blockDeviceMappings",
    ],
  ];
});

/** AWS does not publish this CRD, so only what its guide requires is checked. */
export const autoModeClassSchema = withRules(
  z.looseObject({
    role: text.optional(),
    instanceProfile: text.optional(),
    subnetSelectorTerms: z.array(z.unknown()).min(1),
    securityGroupSelectorTerms: z.array(z.unknown()).min(1),
  }),
  (spec) => [[roleRule(spec), "role"]],
);
