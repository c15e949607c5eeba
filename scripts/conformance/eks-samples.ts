/** Valid values for the designed fields of EKS. See samples.ts. */
type Samples = Record<string, unknown[]>;

const ROLES = ["one", "two"].map((name) => `arn:aws:iam::111122223333:role/${name}`);
const KEYS = ["one", "two"].map((name) => `arn:aws:kms:us-east-1:111122223333:key/${name}`);
const SUBNETS = [
  ["subnet-a", "subnet-b"],
  ["subnet-c", "subnet-b", "subnet-a"],
];

const SCRIPTS = ["echo one", 'cat <<EOT\n\t${HOME} %{ x } $${y} "é" \\ \nEOT\n', "one\r\ntwo\r\n"];
const mime = (script: string) =>
  `MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="B"\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/bash\n${script}\n--B--`;
const policy = (Action: string) =>
  JSON.stringify({ Version: "2012-10-17", Statement: [{ Effect: "Allow", Action, Resource: "*" }] });
const reserved = [{ cpu: "100m" }, { cpu: "200m", memory: "1Gi" }];
const eviction = (a: string, b: string) => [{ "memory.available": a }, { "memory.available": b }];
const awsIds = (prefix: string) => ["a", "b"].map((digit) => `${prefix}-${digit.repeat(17)}`);
const GROUPS = awsIds("sg");

const nodes: Samples = {
  "pool.customAmi.id": awsIds("ami"),
  "pool.customAmi.bootstrap": SCRIPTS,
  "pool.userData.text": [...SCRIPTS.map(mime), '[settings]\nmotd = "a"\n', "H4sIAAAAAAAAAwMAAAAAAAAAAAA="],
  "pool.userData.variable": ["user_data", "boot"],
  "pool.userData.commands": SCRIPTS,
  "pool.userData.configuration": ['{"instance":{"localStorage":{"strategy":"RAID0"}}}', '{"motd":"a"}'],
  "pool.kubelet.maxPods": [20, 110],
  "pool.kubelet.kubeReserved": reserved,
  "pool.kubelet.systemReserved": reserved,
  "pool.kubelet.evictionHard": eviction("200Mi", "5%"),
  "pool.kubelet.evictionSoft": eviction("500Mi", "10%"),
  "pool.kubelet.evictionSoftGracePeriod": eviction("1m30s", "2m"),
  "pool.kubelet.configuration": [80, 90].map((percent) => `{"imageGCHighThresholdPercent":${percent}}`),
  "pool.disks.iops": [3000, 4000],
  "pool.disks.throughput": [125, 250],
  "pool.disks.device": ["/dev/sda1", "/dev/xvda"],
  "pool.disks.snapshotId": awsIds("snap"),
  "pool.disks.extra": [
    [{ device: "/dev/xvdf" }],
    [{ device: "/dev/xvdf", iops: 4000, throughput: 250, key: KEYS[0] }],
    [
      { device: "/dev/xvdg", type: "st1", sizeGb: 500, encrypted: false },
      { device: "/dev/xvdf", type: "io2", iops: 5000, snapshotId: awsIds("snap")[0] },
    ],
  ],
  "pool.securityGroups.ids": [GROUPS.slice(1), GROUPS],
  "pool.ssh.keyName": ["ops", "dev"],
  "pool.ssh.publicKey": ["A", "B"].map(
    (fill) => `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${fill.repeat(43)} ops`,
  ),
  "pool.ssh.sources": [["10.0.0.0/8"], [...GROUPS.slice(1), ...awsIds("pl").slice(1), "10.0.0.0/8"]],
  "pool.capacityReservation.id": awsIds("cr"),
  "pool.capacityReservation.groupArn": ["one", "two"].map(
    (name) => `arn:aws:resource-groups:us-east-1:111122223333:group/${name}`,
  ),
  "pool.placementGroup.name": ["one", "two"],
  "pool.efa.interfaces": [1, 2],
  "pool.rolePolicies.arns": [["S3ReadOnlyAccess"], ["S3ReadOnlyAccess", "SSMManagedInstanceCore"]].map(
    (names) => names.map((name) => `arn:aws:iam::aws:policy/Amazon${name}`),
  ),
  "pool.rolePolicies.document": [policy("s3:GetObject"), policy("sqs:*")],
  "pool.instanceName": ["node-one", "node-two"],
};

export const eks: Samples = {
  ...nodes,
  "cluster.karpenter.namespace": ["karpenter"],
  "cluster.karpenter.configuration": ['{"logLevel":"debug"}'],
  "cluster.karpenter.nodeRole": ["nodes-one", "nodes-two"],
  "cluster.allowedRanges": [["203.0.113.0/24"], ["203.0.113.0/24", "198.51.100.0/24"]],
  "cluster.accessEntries": [
    [{ principal: ROLES[0] }],
    [{ principal: ROLES[0], type: "EC2" }],
    [{ principal: ROLES[0], type: "EC2_LINUX" }],
    [{ principal: ROLES[0], namespaces: ["web"], groups: ["dev"] }],
    [
      { principal: ROLES[0], policy: "none", groups: ["ops", "dev"] },
      { principal: ROLES[1], policy: "AmazonEKSClusterAdminPolicy" },
    ],
  ],
  "cluster.clusterRole.arn": ROLES,
  "cluster.nodeRole.arn": ROLES,
  "cluster.fargateRole": ROLES,
  "cluster.podIdentities": ROLES.map((role) => [{ role, namespace: "web", serviceAccount: "app" }]),
  "cluster.addons": [
    [{ name: "coredns" }],
    [{ name: "coredns", version: "v1.12.4-eksbuild.1", configuration: '{"replicaCount":3}' }],
    [{ name: "coredns", version: "v1.13.1-eksbuild.1" }, { name: "aws-ebs-csi-driver" }],
    [{ name: "vpc-cni" }, { name: "aws-ebs-csi-driver", role: ROLES[0] }],
  ],
  "cluster.fargateProfiles": [
    [{ name: "web", namespaces: ["web"] }],
    [{ name: "web", namespaces: ["web", "kube-system"], labels: ["a=b"] }],
  ],
  "cluster.encryption.keyArn": KEYS,
  "network.zones": [
    ["use1-az1", "use1-az2"],
    ["us-east-1a", "us-east-1b"],
  ],
  "network.subnetIds": SUBNETS,
  "network.vpcId": ["vpc-a"],
  "network.knownSubnets": [[{ id: "subnet-a", wayOut: "nat" }]],
  "network.securityGroupIds": [["sg-a"], ["sg-b", "sg-a"]],
  "network.nodeSecurityGroupIds": [["sg-a"], ["sg-b", "sg-a"]],
  "network.vpcRange": ["10.0.0.0/16", "10.1.0.0/18"],
  "network.serviceRange": ["172.20.0.0/16", "172.21.0.0/16"],
  "pool.machineType": ["m7i.large", "m7i.xlarge", "m8g.xlarge", "g6.xlarge", "p5.48xlarge"],
  "pool.otherTypes": [["m6i.xlarge"], ["m6a.xlarge", "m6i.xlarge"]],
  "pool.subnetIds": [["subnet-a"], ...SUBNETS],
  "pool.launchTemplate.id": ["lt-0a", "lt-0b"],
  "pool.launchTemplate.version": ["1", "2"],
  "pool.diskKey": KEYS,
  "pool.updates.maxUnavailable": ["2", "33%"],
  "pool.role": ROLES,
};
