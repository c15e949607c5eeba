import { expect, it } from "vitest";
import { changed, importing, TODAY } from "../../../../../test/fixtures/import";
import { blocking, review } from "../../../../engine/review";

const file = (more) => ({
  apiVersion: "eksctl.io/v1alpha5",
  kind: "ClusterConfig",
  metadata: { name: "lab", region: "eu-west-1" },
  ...more,
});

/** Imports one group, which must lose nothing and cause no error. */
async function groupOf(group) {
  const result = await importing([file({ managedNodeGroups: [{ name: "web", ...group }] })]);
  expect([result.leftOut, blocking(result.reviewed.findings)]).toEqual([[], []]);
  return { ...result, pool: result.design.pools[0], hcl: result.files["node_pools.tf"] };
}

it("keeps the volumes, the security groups, the placement and the template's other settings", async () => {
  const { pool } = await groupOf({
    instanceType: "c5n.18xlarge",
    availabilityZones: ["eu-west-1a"],
    privateNetworking: true,
    volumeIOPS: 6000,
    volumeThroughput: 400,
    additionalVolumes: [{ volumeName: "/dev/xvdf", volumeType: "io2" }],
    securityGroups: { attachIDs: ["sg-0123456789abcdef0"] },
    efaEnabled: true,
    enableDetailedMonitoring: true,
    ebsOptimized: true,
    disableIMDSv1: false,
    instancePrefix: "lab",
    instanceName: "hpc",
    nodeRepairConfig: { enabled: true, maxParallelNodesRepairedCount: 2 },
  });
  expect(pool).toMatchObject({
    disks: {
      iops: 6000,
      throughput: 400,
      extra: [{ device: "/dev/xvdf", type: "io2", sizeGb: 80, iops: 100 }],
    },
    securityGroups: { ids: ["sg-0123456789abcdef0"], keepCluster: true },
    efa: { enabled: true },
    placementGroup: { mode: "new" },
    tags: { Name: "lab-hpc" },
    arguments: { "node_repair_config.max_parallel_nodes_repaired_count": 2 },
    launchTemplate: {
      arguments: {
        "monitoring.enabled": true,
        ebs_optimized: "true",
        "metadata_options.http_tokens": "optional",
      },
    },
  });
});

it("keeps each command from affecting the next, and reads a NodeConfig into fields", async () => {
  const { pool } = await groupOf({
    preBootstrapCommands: ["cd /tmp && exit 0", "echo ${HOME}"],
    maxPodsPerNode: 20,
    overrideBootstrapCommand: [
      "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:",
      "  instance: { localStorage: { strategy: RAID0 } }",
      "  kubelet: { config: { kubeReserved: { cpu: 200m }, systemReserved: { cpu: 1 }, podPidsLimit: 500 } }",
    ].join("\n"),
  });
  expect(pool.userData.commands).toBe("(\ncd /tmp && exit 0\n)\necho ${HOME}");
  expect(pool.kubelet).toMatchObject({
    maxPods: 20,
    kubeReserved: { cpu: "200m" },
    systemReserved: { cpu: "1" },
  });
  expect([pool.kubelet.configuration, pool.userData.configuration].map((text) => JSON.parse(text))).toEqual([
    { podPidsLimit: 500 },
    { instance: { localStorage: { strategy: "RAID0" } } },
  ]);
});

it("keeps a custom AMI with its bootstrap script", async () => {
  const script = "#!/bin/bash\n/etc/eks/bootstrap.sh lab\n";
  const { pool } = await groupOf({ ami: "ami-0123456789abcdef0", overrideBootstrapCommand: script });
  expect(pool).toMatchObject({
    amiType: "CUSTOM",
    customAmi: { id: "ami-0123456789abcdef0", family: "AL2", bootstrap: script },
  });
});

it("keeps Bottlerocket's settings, and turns on its admin container for SSH", async () => {
  const { pool } = await groupOf({
    amiFamily: "Bottlerocket",
    privateNetworking: true,
    ssh: { publicKeyName: "ops" },
    bottlerocket: { settings: { motd: "Hi", kubernetes: { "max-pods": 20 } } },
  });
  expect(pool).toMatchObject({
    kubelet: { maxPods: 20 },
    ssh: { keyName: "ops", sources: ["192.168.0.0/16"] },
  });
  expect(JSON.parse(pool.userData.configuration)).toEqual({
    motd: "Hi",
    "host-containers": { admin: { enabled: true } },
  });
});

it("makes a variable of a public key that is in a file", async () => {
  const { pool, files } = await groupOf({
    ssh: { allow: true, sourceSecurityGroupIds: ["sg-0123456789abcdef0"] },
  });
  expect(pool.ssh).toEqual({
    publicKey: { ref: "var.web_ssh_public_key" },
    sources: ["sg-0123456789abcdef0"],
  });
  expect(files["variables.tf"]).toContain('variable "web_ssh_public_key"');
});

it("gives the group's role the policies that the file asks for", async () => {
  const { pool } = await groupOf({
    iam: { withAddonPolicies: { externalDNS: true, ebs: true, fsx: false } },
  });
  expect(pool.rolePolicies.arns).toEqual(["arn:aws:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy"]);
  expect(JSON.parse(pool.rolePolicies.document).Statement).toContainEqual({
    Effect: "Allow",
    Action: ["route53:ChangeResourceRecordSets"],
    Resource: "arn:aws:route53:::hostedzone/*",
  });
});

it("starts an autoscaled group at its desired capacity, until its size is edited", async () => {
  const { cloud, design, hcl } = await groupOf({ minSize: 2, desiredCapacity: 3, maxSize: 4 });
  expect(hcl).toMatch(/desired_size += 3/);
  const smaller = cloud.schema.parse(changed(design, { "pools.web.size": { mode: "fixed", count: 2 } }));
  const { resources } = review({ cloud, design: smaller, today: TODAY }).module;
  expect(resources.find(({ source }) => source.main && source.pool).body.scaling_config).toMatchObject({
    desired_size: 2,
  });
});

it("installs Karpenter in a new cluster", async () => {
  const karpenter = { version: "v1.14.1", withSpotInterruptionQueue: true };
  const { design, leftOut, reviewed } = await importing([
    file({ karpenter, managedNodeGroups: [{ name: "system" }] }),
  ]);
  expect(design.cluster.karpenter).toMatchObject({ mode: "new", version: "1.14.1", namespace: "karpenter" });
  expect([leftOut, blocking(reviewed.findings)]).toEqual([[], []]);
});
