/** The aws commands that a snapshot needs, and the fields that it reads. */
import * as z from "zod";
import { amount, listOrNone, text, texts, withDocument } from "../../../engine/live/output-schemas";

const status = {
  status: text,
  health: z.object({ issues: listOrNone(z.object({ code: text })) }).nullish(),
};

const cluster = z.object({
  ...status,
  name: z.string(),
  arn: z.string(),
  version: z.string(),
  endpoint: text,
  resourcesVpcConfig: z.object({ vpcId: z.string(), subnetIds: texts }),
});
export type Cluster = z.infer<typeof cluster>;

/** Service Quotas has no usage, and omits a quota whose value it does not know. */
const quotas = z.object({
  Quotas: z.array(z.object({ QuotaCode: z.string(), QuotaName: text, Value: amount.nullish() })),
});

const groupTemplate = z.object({ LaunchTemplateId: z.string(), Version: text }).nullish();

/** These two lists are long, so the tool prints only the fields that are read, in their usual places. */
const INSTANCES =
  "{NextToken:NextToken,Reservations:Reservations[].{Instances:Instances[].{InstanceType:InstanceType,InstanceLifecycle:InstanceLifecycle,Placement:Placement}}}";
const INTERFACES =
  "{NextToken:NextToken,NetworkInterfaces:NetworkInterfaces[].{SubnetId:SubnetId,Attachment:Attachment,TagSet:TagSet,Ipv4Prefixes:Ipv4Prefixes,PrivateIpAddresses:PrivateIpAddresses[].{PrivateIpAddress:PrivateIpAddress}}}";

const tags = listOrNone(z.object({ Key: z.string(), Value: text }));

export const COMMANDS = {
  cluster: {
    args: "eks describe-cluster --name=<CLUSTER>",
    permission: "eks:DescribeCluster",
    output: z.object({ cluster: withDocument(cluster) }),
  },
  groups: {
    args: "eks list-nodegroups --cluster-name=<CLUSTER>",
    permission: "eks:ListNodegroups",
    output: z.object({ nodegroups: z.array(z.string()) }),
  },
  group: {
    args: "eks describe-nodegroup --cluster-name=<CLUSTER> --nodegroup-name=<NODE_GROUP>",
    permission: "eks:DescribeNodegroup",
    output: z.object({
      nodegroup: withDocument(
        z.object({
          ...status,
          nodegroupName: z.string(),
          subnets: texts,
          launchTemplate: z.object({ id: z.string(), version: text }).nullish(),
        }),
      ),
    }),
  },
  addons: {
    args: "eks list-addons --cluster-name=<CLUSTER>",
    permission: "eks:ListAddons",
    output: z.object({ addons: z.array(z.string()) }),
  },
  addon: {
    args: "eks describe-addon --cluster-name=<CLUSTER> --addon-name=<ADDON>",
    permission: "eks:DescribeAddon",
    output: z.object({
      addon: z.object({
        ...status,
        addonName: z.string(),
        addonVersion: z.string(),
        configurationValues: text,
      }),
    }),
  },
  addonVersions: {
    args: "eks describe-addon-versions --addon-name=<ADDON>",
    permission: "eks:DescribeAddonVersions",
    output: z.object({
      addons: z.array(
        z.object({
          addonVersions: listOrNone(
            z.object({
              addonVersion: z.string(),
              compatibilities: listOrNone(
                z.object({ clusterVersion: z.string(), defaultVersion: z.boolean().nullish() }),
              ),
            }),
          ),
        }),
      ),
    }),
  },
  versions: {
    args: "eks describe-cluster-versions --include-all",
    permission: "eks:DescribeClusterVersions",
    output: z.object({
      clusterVersions: z.array(
        z.object({
          clusterVersion: z.string(),
          versionStatus: text,
          status: text,
          // Version 1 of the AWS CLI prints a time as seconds.
          endOfStandardSupportDate: z.union([text, z.number()]).optional(),
          endOfExtendedSupportDate: z.union([text, z.number()]).optional(),
        }),
      ),
    }),
  },
  insights: {
    args: "eks list-insights --cluster-name=<CLUSTER>",
    permission: "eks:ListInsights",
    output: z.object({
      insights: z.array(
        z.object({
          id: z.string(),
          name: z.string(),
          category: text,
          kubernetesVersion: text,
          insightStatus: z.object({ status: text }).nullish(),
        }),
      ),
    }),
  },
  insight: {
    args: "eks describe-insight --cluster-name=<CLUSTER> --id=<INSIGHT>",
    permission: "eks:DescribeInsight",
    output: z.object({
      insight: z.object({
        categorySpecificSummary: z
          .object({
            deprecationDetails: listOrNone(
              z.object({ usage: z.string(), replacedWith: text, clientStats: listOrNone(z.object({})) }),
            ),
          })
          .nullish(),
      }),
    }),
  },
  templateVersion: {
    args: "ec2 describe-launch-template-versions --launch-template-id=<TEMPLATE> --versions=<VERSION>",
    permission: "ec2:DescribeLaunchTemplateVersions",
    output: z.object({
      LaunchTemplateVersions: z.array(
        withDocument(
          z.object({
            LaunchTemplateData: z.object({
              BlockDeviceMappings: listOrNone(
                z.object({ Ebs: z.object({ VolumeType: text, VolumeSize: amount.nullish() }).nullish() }),
              ),
            }),
          }),
        ),
      ),
    }),
  },
  template: {
    args: "ec2 describe-launch-templates --launch-template-ids=<TEMPLATE>",
    permission: "ec2:DescribeLaunchTemplates",
    output: z.object({
      LaunchTemplates: z.tuple([
        withDocument(
          z.object({
            LaunchTemplateName: z.string(),
            DefaultVersionNumber: amount,
            LatestVersionNumber: amount,
          }),
        ),
      ]),
    }),
  },
  scalingGroups: {
    args: "autoscaling describe-auto-scaling-groups --filters=Name=tag-key,Values=kubernetes.io/cluster/<CLUSTER>",
    permission: "autoscaling:DescribeAutoScalingGroups",
    output: z.object({
      AutoScalingGroups: z.array(
        z.object({
          AutoScalingGroupName: z.string(),
          Tags: tags,
          LaunchTemplate: groupTemplate,
          MixedInstancesPolicy: z
            .object({ LaunchTemplate: z.object({ LaunchTemplateSpecification: groupTemplate }) })
            .nullish(),
          Instances: listOrNone(z.object({ LaunchTemplate: groupTemplate })),
        }),
      ),
    }),
  },
  offerings: {
    args: "ec2 describe-instance-type-offerings --location-type=availability-zone",
    permission: "ec2:DescribeInstanceTypeOfferings",
    output: z.object({
      InstanceTypeOfferings: z.array(z.object({ InstanceType: z.string(), Location: z.string() })),
    }),
  },
  types: {
    args: "ec2 describe-instance-types",
    permission: "ec2:DescribeInstanceTypes",
    output: z.object({
      InstanceTypes: z.array(
        z.object({
          InstanceType: z.string(),
          VCpuInfo: z.object({ DefaultVCpus: amount }),
          NetworkInfo: z
            .object({
              MaximumNetworkInterfaces: amount,
              Ipv4AddressesPerInterface: amount,
              NetworkCards: listOrNone(z.object({ MaximumNetworkInterfaces: amount })),
            })
            .nullish(),
        }),
      ),
    }),
  },
  quotas: {
    args: "service-quotas list-service-quotas --service-code=<SERVICE>",
    permission: "servicequotas:ListServiceQuotas",
    output: quotas,
  },
  instances: {
    args: `ec2 describe-instances --filters=Name=instance-state-name,Values=pending,running --query=${INSTANCES}`,
    permission: "ec2:DescribeInstances",
    output: z.object({
      Reservations: z.array(
        z.object({
          Instances: listOrNone(
            z.object({
              InstanceType: z.string(),
              InstanceLifecycle: text,
              Placement: z.object({ Tenancy: text }).nullish(),
            }),
          ),
        }),
      ),
    }),
  },
  volumes: {
    args: "ec2 describe-volumes --filters=Name=volume-type,Values=gp2,gp3",
    permission: "ec2:DescribeVolumes",
    output: z.object({ Volumes: z.array(z.object({ VolumeType: z.string(), Size: amount })) }),
  },
  subnets: {
    args: "ec2 describe-subnets --filters=Name=vpc-id,Values=<VPC>",
    permission: "ec2:DescribeSubnets",
    output: z.object({
      Subnets: z.array(
        withDocument(
          z.object({
            SubnetId: z.string(),
            AvailabilityZone: z.string(),
            AvailabilityZoneId: text,
            CidrBlock: text,
            AvailableIpAddressCount: amount,
          }),
        ),
      ),
    }),
  },
  interfaces: {
    args: `ec2 describe-network-interfaces --filters=Name=vpc-id,Values=<VPC> --query=${INTERFACES}`,
    permission: "ec2:DescribeNetworkInterfaces",
    output: z.object({
      NetworkInterfaces: z.array(
        z.object({
          SubnetId: z.string(),
          Attachment: z.object({ InstanceId: text, DeviceIndex: amount.nullish() }).nullish(),
          TagSet: tags,
          Ipv4Prefixes: listOrNone(z.object({ Ipv4Prefix: z.string() })),
          PrivateIpAddresses: listOrNone(z.object({ PrivateIpAddress: z.string() })),
        }),
      ),
    }),
  },
};
