import { describe, expect, it } from "vitest";
import { edited, production, reviewOf, roleArn } from "../../../../test/fixtures/eks";
import { testImpacts, type ImpactCase } from "../../../../test/fixtures/impact-cases";
import { AUTO_MODE_SWITCHES } from "../checks/cluster-arguments";
import { eks } from "..";

const KEY = "arn:aws:kms:us-east-1:111122223333:key/a";
const ADDONS = production().cluster.addons;
const SYSTEM = production().pools[0];
const autoMode = (on) => ({
  "cluster.arguments": Object.fromEntries(AUTO_MODE_SWITCHES.map((key) => [key, on])),
});
const without = (name) => ADDONS.filter((addon) => addon.name !== name);
const taint = (effect) => [{ key: "dedicated", value: "web", effect }];
const allowed = (...ranges) => ({ "cluster.allowedRanges": ranges });
const profile = (...namespaces) => ({ "cluster.fargateProfiles": [{ name: "jobs", namespaces }] });
const entry = (policy) => ({ "cluster.accessEntries": [{ principal: roleArn("ops"), policy }] });
const identity = (role) => ({
  "cluster.podIdentities": [{ role: roleArn(role), namespace: "shop", serviceAccount: "web" }],
});
const onCluster = (given) => ({ "cluster.arguments": given });
const remote = (...cidrs) => onCluster({ "remote_network_config.remote_node_networks.cidrs": cidrs });

const open = { "cluster.publicEndpoint": true };
const held = { "cluster.nodeVersion": "1.35" };
const ahead = { "cluster.version": "1.36", ...held };
const fixed = { "pools[1].size.mode": "fixed", "pools[1].size.count": 3 };
const theirs = { "network.mode": "existing", "network.subnetIds": ["subnet-a", "subnet-b"] };
const template = { "pools[1].launchTemplate": { mode: "existing", id: "lt-1", version: "1" } };
const ownRole = (field) => ({
  [`cluster.${field}.mode`]: "existing",
  [`cluster.${field}.arn`]: roleArn("a"),
});
const ownKey = { "cluster.encryption.mode": "existing", "cluster.encryption.keyArn": KEY };
const karpenter = { "cluster.karpenter.enabled": true };
const elsewhere = { ...karpenter, "cluster.karpenter.mode": "existing" };
const guarded = { ...theirs, "network.securityGroupIds": ["sg-a"] };

const inApps = (changes = {}) =>
  Object.fromEntries(Object.entries(changes).map(([path, value]) => [`pools[1].${path}`, value]));
const CUSTOM = { amiType: "CUSTOM", "customAmi.id": "ami-a" };
const EFA = { machineType: "p5.48xlarge", "efa.enabled": true };
const POLICY = { "rolePolicies.arns": ["arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"] };

/** Edits that replace the nodes, each with the setting that it needs. */
// prettier-ignore
const NODE_SETTINGS = [
  [CUSTOM],
  [{ "customAmi.id": "ami-b" }, CUSTOM],
  [{ "customAmi.family": "AL2", "customAmi.bootstrap": "/etc/eks/bootstrap.sh shop" }, CUSTOM],
  [{ "disks.type": "io2", "disks.iops": 4000 }],
  [{ "disks.iops": undefined }, { "disks.iops": 4000 }],
  [{ "disks.throughput": undefined }, { "disks.throughput": 250 }],
  [{ "disks.encrypted": false, "disks.device": "/dev/sda1" }],
  [{ "disks.snapshotId": "snap-a" }, { amiType: "BOTTLEROCKET_x86_64" }],
  [{ "disks.extra": [{ device: "/dev/xvdf" }] }],
  [{ "userData.mode": "text", "userData.text": "a" }],
  [{ "userData.variable": "b" }, { "userData.mode": "variable" }],
  [{ "userData.commands": "date" }],
  [{ "userData.commands": undefined }, { "userData.commands": "date" }],
  [{ "userData.configuration": "instance: { localStorage: { strategy: RAID0 } }" }],
  [{ "kubelet.maxPods": 20, "kubelet.kubeReserved": { cpu: "1" }, "kubelet.systemReserved": { cpu: "1" } }],
  [{ "kubelet.evictionHard": { "memory.available": "1Gi" }, "kubelet.configuration": "podPidsLimit: 4096" }],
  [{ "kubelet.evictionSoft": { "memory.available": "1Gi" }, "kubelet.evictionSoftGracePeriod": { "memory.available": "1m" } }],
  [{ "securityGroups.ids": ["sg-a"] }],
  [{ "securityGroups.keepCluster": false }, { "securityGroups.ids": ["sg-a"] }],
  [{ "ssh.keyName": "ops" }],
  [{ "ssh.publicKey": "ssh-ed25519 B" }, { "ssh.publicKey": "ssh-ed25519 A" }],
  [{ "ssh.sources": ["sg-a"] }],
  [{ "capacityReservation.preference": "none" }],
  [{ "capacityReservation.groupArn": "arn:aws:resource-groups:us-east-1:111122223333:group/a" }],
  [{ "capacityReservation.id": "cr-a", "capacityReservation.capacityBlock": true }],
  [{ "placementGroup.mode": "new" }],
  [{ "placementGroup.mode": "existing", "placementGroup.name": "a" }, { "placementGroup.mode": "new" }],
  [EFA],
  [{ "efa.interfaces": 4, "efa.efaOnly": true }, EFA],
  [POLICY],
];

// prettier-ignore
const CASES: ImpactCase[] = [
  [{ name: "other" }, "cluster-lost"],
  [{ description: "The shop" }, "none"],
  [{ "cluster.account": "111122223333" }, "none"],
  [inApps({ "launchTemplate.arguments": { default_version: 2 } }), "none"],
  [{ retired: true }, "cluster-lost"],
  [{ "cluster.region": "us-east-2" }, "cluster-lost"],
  [{ "cluster.deletionProtection": true }, "none"],
  [{ "cluster.version": "1.36" }, "rolling"],
  [{ "cluster.version": "1.36" }, "none", held],
  [{ "cluster.version": "1.35" }, "unknown", ahead],
  [{ "cluster.nodeVersion": "1.36" }, "rolling", ahead],
  [{ "cluster.supportPolicy": "STANDARD" }, "none"],
  [open, "none"],
  [{ ...open, ...allowed("8.8.8.0/24") }, "none"],
  [{ "cluster.publicEndpoint": false }, "unknown", open],
  [allowed("8.8.8.0/24"), "unknown", open],
  [allowed("8.8.0.0/16"), "none", { ...open, ...allowed("8.8.8.0/24") }],
  [allowed(), "none", { ...open, ...allowed("8.8.8.0/24") }],
  [{ "cluster.privateEndpoint": false }, "unknown", open],
  [{ "cluster.privateEndpoint": false }, "api-outage", { ...open, ...allowed("8.8.8.0/24") }],
  [{ "cluster.privateEndpoint": true }, "none", { ...open, "cluster.privateEndpoint": false }],
  [{ "cluster.authentication": "API_AND_CONFIG_MAP" }, "none", { "cluster.authentication": "CONFIG_MAP" }],
  [{ "cluster.authentication": "API" }, "unknown", { "cluster.authentication": "API_AND_CONFIG_MAP" }],
  [{ "cluster.creatorIsAdmin": false }, "none"],
  [entry("AmazonEKSViewPolicy"), "none"],
  [entry("AmazonEKSEditPolicy"), "none", entry("AmazonEKSViewPolicy")],
  [ownRole("clusterRole"), "cluster-lost"],
  [ownRole("nodeRole"), "rolling"],
  [{ "cluster.podIdentity": false }, "unknown"],
  [identity("a"), "none"],
  [identity("b"), "unknown", identity("a")],
  [{ "cluster.oidcProvider": true }, "none"],
  [{ "cluster.oidcProvider": false }, "unknown", { "cluster.oidcProvider": true }],
  [{ "cluster.addons": [...ADDONS, { name: "snapshot-controller" }] }, "none"],
  [{ "cluster.addons": ADDONS }, "unknown", { "cluster.addons": without("vpc-cni") }],
  [{ "cluster.addons": without("coredns") }, "none"],
  [{ "cluster.addons": without("aws-ebs-csi-driver") }, "unknown"],
  [{ "cluster.addons[0].version": "v1.20.4-eksbuild.1" }, "unknown"],
  [profile("jobs"), "new-nodes"],
  [profile("jobs", "more"), "unknown", profile("jobs")],
  [{ "cluster.fargateRole": roleArn("pods") }, "unknown", profile("jobs")],
  [{ "cluster.encryption.mode": "new" }, "unknown", { "cluster.encryption.mode": "aws" }],
  [ownKey, "none", { "cluster.encryption.mode": "aws" }],
  [{ "cluster.encryption.mode": "aws" }, "cluster-lost"],
  [ownKey, "cluster-lost"],
  [{ "cluster.encryption.keyArn": `${KEY}b` }, "unknown", ownKey],
  [{ "cluster.logs": [] }, "none"],
  [{ "cluster.logRetention": "7" }, "none"],
  [{ "cluster.tags": { team: "shop" } }, "none"],
  [{ "cluster.tags": { team: "shop" } }, "none", karpenter],
  [karpenter, "new-nodes"],
  [{ "cluster.karpenter.enabled": false }, "unknown", karpenter],
  [{ "cluster.karpenter.enabled": false }, "unknown", elsewhere],
  [{ "cluster.karpenter.mode": "existing" }, "unknown", karpenter],
  [{ "cluster.karpenter.version": "1.14.1" }, "none", { ...karpenter, "cluster.karpenter.version": "1.13.1" }],
  [{ "cluster.karpenter.namespace": "karpenter" }, "unknown", karpenter],
  [{ "cluster.karpenter.replicas": 3 }, "none", karpenter],
  [{ "cluster.karpenter.configuration": "logLevel: debug" }, "none", karpenter],
  [{ "cluster.karpenter.installedVersion": "1.13.1" }, "none", elsewhere],
  [{ "cluster.karpenter.nodeRole": "nodes" }, "none", elsewhere],

  [theirs, "rolling"],
  [{ "network.zones": ["use1-az1", "use1-az2"] }, "rolling"],
  [{ "network.nat": "single" }, "unknown"],
  [{ "network.nat": "perZone" }, "unknown", { "network.nat": "single" }],
  [{ "network.nat": "single" }, "none", { "network.nat": "none" }],
  [{ "network.subnetIds": ["subnet-a", "subnet-c"] }, "rolling", theirs],
  [{ "network.subnetIds": ["subnet-a", "subnet-c"] }, "none", { ...theirs, pools: [] }],
  [{ "network.vpcId": "vpc-a" }, "none", theirs],
  [{ "network.knownSubnets": [{ id: "subnet-a" }] }, "none", theirs],
  [{ "network.securityGroupIds": ["sg-a", "sg-b"] }, "none", guarded],
  [{ "network.securityGroupIds": ["sg-b"] }, "unknown", guarded],
  [{ "network.nodeSecurityGroupIds": ["sg-a"] }, "rolling", theirs],
  [{ "network.vpcRange": "10.1.0.0/16" }, "cluster-lost"],
  [{ "network.serviceRange": "172.21.0.0/16" }, "cluster-lost"],
  [{ "backend.type": "none" }, "none"],
  [{ "backend.bucket": "other", "backend.key": "a.tfstate", "backend.region": "eu-west-1" }, "none"],

  [{ "pools[2]": { ...SYSTEM, name: "more" } }, "new-nodes"],
  [{ pools: [SYSTEM] }, "drained"],
  [{ "pools[1].name": "web" }, "drained"],
  [{ "pools[1].machineType": "m7i.4xlarge" }, "rolling"],
  [{ "pools[1].otherTypes": ["m6i.2xlarge"] }, "rolling"],
  [{ "pools[1].spot": true }, "rolling"],
  [{ "pools[1].instanceType.inTemplate": false }, "rolling", { "pools[1].instanceType.inTemplate": true }],
  [{ "pools[1].size.mode": "autoscale" }, "none", fixed],
  [fixed, "drained"],
  [{ "pools[1].size.count": 5 }, "new-nodes", fixed],
  [{ "pools[1].size.count": 2 }, "drained", fixed],
  [{ "pools[1].size.min": 5 }, "new-nodes"],
  [{ "pools[1].size.min": 1 }, "none"],
  [{ "pools[1].size.max": 20 }, "none"],
  [{ "pools[1].size.max": 6 }, "drained"],
  [{ "pools[1].zones": ["use1-az1"] }, "rolling"],
  [{ "pools[1].public": true }, "rolling"],
  [{ "pools[1].subnetIds": ["subnet-c"] }, "rolling", theirs],
  [{ "pools[1].amiType": "BOTTLEROCKET_x86_64" }, "rolling"],
  [{ "pools[1].launchTemplate.mode": "none" }, "rolling"],
  [{ "pools[1].launchTemplate.id": "lt-2" }, "rolling", template],
  [{ "pools[1].launchTemplate.version": "2" }, "rolling", template],
  [{ "pools[1].diskSizeGb": 200 }, "rolling"],
  [{ "pools[1].diskKey": KEY }, "rolling"],
  [{ "pools[1].podsReachMetadata": true }, "rolling"],
  ...NODE_SETTINGS.map(([edit, setting]): ImpactCase => [inApps(edit), "rolling", inApps(setting)]),
  [inApps({ "ssh.sources": ["10.0.0.0/16"] }), "none", inApps({ "ssh.sources": ["sg-a"] })],
  [inApps({ "ssh.sources": [] }), "rolling", inApps({ "ssh.sources": ["sg-a"] })],
  [inApps({ "efa.enabled": false }), "rolling", inApps(EFA)],
  [inApps({ "rolePolicies.document": '{"Statement":[]}' }), "none", inApps(POLICY)],
  [inApps({ labels: { team: "shop" } }), "rolling", inApps(CUSTOM)],
  [{ "pools[1].labels": { team: "shop" } }, "none"],
  [{ "pools[1].taints": taint("NO_SCHEDULE") }, "none"],
  [{ "pools[1].taints": taint("NO_EXECUTE") }, "unknown"],
  [{ "pools[1].taints": [] }, "none", { "pools[1].taints": taint("NO_EXECUTE") }],
  [{ "pools[1].size.expected": 6 }, "none"],
  [{ "pools[1].pinReason": "Long jobs" }, "none"],
  [{ "pools[1].version": "1.36" }, "rolling", ahead],
  [{ "pools[1].updates.maxUnavailable": "2" }, "none"],
  [{ "pools[1].updates.strategy": "MINIMAL" }, "none"],
  [{ "pools[1].updates.force": true }, "none"],
  [{ "pools[1].autoRepair": false }, "none"],
  [{ "pools[1].role": roleArn("apps") }, "rolling"],
  [{ "pools[1].tags": { team: "shop" } }, "rolling"],
  [{ "pools[1].tags": { team: "shop" } }, "none", template],

  [{ "pools[1].arguments": { release_version: "1.35.3-20260801" } }, "rolling"],
  [{ "pools[1].arguments": { "node_repair_config.max_parallel_nodes_repaired_count": 2 } }, "none"],
  [onCluster({ "zonal_shift_config.enabled": true }), "none"],
  [onCluster({ "control_plane_scaling_config.tier": "tier-xl" }), "none"],
  [onCluster({ force_update_version: true }), "none"],
  [autoMode(true), "new-nodes"],
  [autoMode(false), "unknown", autoMode(true)],
  [remote("10.8.0.0/16"), "none"],
];

testImpacts(eks, production, CASES, ["resolve_conflicts"]);

function worstOf(edit, setting?) {
  const base = production(setting);
  return reviewOf(base, edited(base, edit)).impacts[0];
}

describe("a group that rolls", () => {
  const resize = { "pools[1].diskSizeGb": 200 };
  const minimal = { "pools[1].updates.strategy": "MINIMAL" };
  const atOnce = (maxUnavailable, max = 12) => ({
    "pools[1].updates": { maxUnavailable },
    "pools[1].size.max": max,
  });

  // prettier-ignore
  it.each([
    ["a surge", resize, {}, /launches new nodes, and then.*update fails/],
    ["the minimal strategy", resize, minimal, /less capacity.*update fails/],
    ["a strategy that changes only after the roll", { ...resize, ...minimal }, {}, /launches new nodes, and then/],
    ["a forced update", { ...resize, "pools[1].updates.force": true }, {}, /launches new nodes, and.*are deleted/],
    ["a forced, minimal one", { ...resize, "pools[1].updates.force": true }, minimal, /less capacity.*are deleted/],
    ["a launch template's new version", resize, {}, /new version, which replaces the group's nodes, because block_device_mappings.ebs.volume_size changes in aws_launch_template.apps/],
    ["a replacement", { "pools[1].spot": true }, {}, /created first, at its desired size/],
    ["a replacement that starts empty", { "pools[1].spot": true }, { "pools[1].size.min": 0 }, /with zero nodes/],
  ])("has the reason for %s", (_, edit, setting, reason) => {
    expect(worstOf(edit, setting).reason).toMatch(reason);
  });

  it.each([
    ["twice its zones", atOnce("1"), 6],
    ["twice its one zone", { ...atOnce("1"), "pools[1].zones": ["use1-az1"] }, 2],
    ["the nodes updated at once, when they are more", atOnce("10"), 10],
    ["at most 100 for a share", atOnce("50%", 400), 100],
    ["nothing when old nodes go first", minimal, 0],
  ])("surges by %s", (_, setting, surge) => {
    expect(worstOf(resize, setting)).toMatchObject({ pool: "apps", surge });
  });
});

it("reports an unknown impact for an edit that has no rule", () => {
  expect(worstOf(remote("10.9.0.0/16"), remote("10.8.0.0/16"))).toMatchObject({
    level: "unknown",
    source: undefined,
  });
});

it.each([
  ["vpc-cni", "new pods get no IP address"],
  ["kube-proxy", "Service traffic"],
  ["coredns", "cannot resolve DNS names"],
])("says what uninstalling %s does to pod networking", (name, consequence) => {
  const change = { type: "aws_eks_addon", action: "delete", before: { addon_name: name, preserve: false } };
  const rule = eks.impacts.find(
    ({ on, actions, when }) =>
      on.includes(change.type) && actions?.includes("delete") && (when?.({ change }) ?? true),
  );
  expect(rule).toMatchObject({ level: "unknown", reason: expect.stringContaining(consequence) });
});
