import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { production } from "../../../../test/fixtures/eks";
import { generatedUserData } from "./user-data-generated";

/** The user data of a group with these settings, with a placeholder for each value of the cluster. */
function userData(settings) {
  const design = production({ pools: [{ name: "apps", machineType: "m7i.2xlarge", ...settings }] });
  return generatedUserData(design, design.pools[0])
    .map((part) => (typeof part === "string" ? part : `<${part.path.at(-1)}>`))
    .join("");
}

function partsOf(settings) {
  const text = userData(settings);
  const [, boundary] = /boundary="(.*)"/.exec(text);
  return text
    .split(`\n--${boundary}`)
    .slice(1, -1)
    .map((part) => /^\nContent-Type: (?<type>.*)\n\n(?<body>[^]*)$/.exec(part).groups);
}

const custom = (family, more = {}) => ({
  amiType: "CUSTOM",
  customAmi: { id: "ami-a", family, ...more },
  labels: { team: "shop" },
  taints: [{ key: "gpu", value: "true" }],
});
const KUBELET = { maxPods: 40, kubeReserved: { cpu: "1" }, evictionHard: { "memory.available": "1Gi" } };
const FLAGS = "--node-labels=team=shop --register-with-taints=gpu=true:NoSchedule";

it.each(["AL2023_x86_64_STANDARD", "AL2_x86_64", "BOTTLEROCKET_x86_64", "WINDOWS_CORE_2022_x86_64"])(
  "writes no user data for %s without settings",
  (amiType) => {
    expect(userData({ amiType })).toBe("");
    expect(userData({ amiType, userData: { variable: "unused" }, kubelet: { configuration: "{}" } })).toBe(
      "",
    );
  },
);

describe("Amazon Linux 2023", () => {
  it("merges the fields over both texts, and keeps the default thresholds", () => {
    const [config, script] = partsOf({
      kubelet: {
        ...KUBELET,
        configuration: "maxPods: 9\nkubeReserved: { memory: 2Gi }\nsystemReserved: { cpu: 1 }",
      },
      userData: {
        commands: "\uFEFFdate\r\nuptime",
        configuration: "kubelet: { flags: [--v=3], config: { podPidsLimit: 9 } }",
      },
    });
    expect(config.type).toBe("application/node.eks.aws");
    expect(parse(config.body)).toEqual({
      apiVersion: "node.eks.aws/v1alpha1",
      kind: "NodeConfig",
      spec: {
        kubelet: {
          flags: ["--v=3"],
          config: {
            maxPods: 40,
            podPidsLimit: 9,
            kubeReserved: { cpu: "1", memory: "2Gi" },
            systemReserved: { cpu: "1" },
            evictionHard: { "memory.available": "1Gi", "nodefs.available": "10%", "nodefs.inodesFree": "5%" },
          },
        },
      },
    });
    expect(script).toEqual({ type: "text/x-shellscript", body: "#!/bin/bash\ndate\nuptime\n" });
  });

  it("tells a custom AMI about its cluster, labels and taints", () => {
    expect(parse(partsOf(custom("AL2023"))[0].body).spec).toEqual({
      cluster: {
        name: "<name>",
        apiServerEndpoint: "<endpoint>",
        certificateAuthority: "<data>",
        cidr: "<service_ipv4_cidr>",
      },
      kubelet: { flags: FLAGS.split(" ") },
    });
  });

  it("gives any value back to a YAML 1.1 reader", () => {
    const spec = {
      containerd: {
        config: '[plugins."a"]\n\n  b = 1\n',
        baseRuntimeSpec: { on: "no", "a: b": [[], {}, [1, { y: null }]] },
      },
      instance: { environment: { default: { A: " x\n--BOUNDARY--\n\u2028é😀", B: "010" } } },
    };
    const [part] = partsOf({ userData: { configuration: JSON.stringify(spec) } });
    expect(parse(part.body, { version: "1.1" }).spec).toEqual(spec);
  });

  it("keeps a script that contains the boundary in one part", () => {
    const commands = "#!/bin/sh\n--BOUNDARY\n--BOUNDARY2--\n";
    expect(partsOf({ userData: { commands } }).map(({ body }) => body)).toEqual([commands]);
  });

  it("runs a script with characters outside ASCII from base64", () => {
    const [{ body }] = partsOf({ userData: { commands: "echo café" } });
    expect(body).toMatch(/^[\n -~]*$/);
    expect(Buffer.from(/^echo (\S+) \|/m.exec(body)[1], "base64").toString()).toBe(
      "#!/bin/bash\necho café\n",
    );
  });

  it("gives cloud-config its own content type", () => {
    expect(partsOf({ userData: { commands: "#cloud-config\npackages: [jq]" } })[0].type).toBe(
      "text/cloud-config",
    );
  });
});

describe("Amazon Linux 2", () => {
  it("runs the commands, then prepares the kubelet, and then bootstraps a custom AMI", () => {
    const bodies = partsOf({ ...custom("AL2"), kubelet: KUBELET, userData: { commands: "date" } }).map(
      ({ body }) => body,
    );
    expect(bodies).toEqual([
      "#!/bin/bash\ndate\n",
      expect.stringMatching(/"cpu": "1"[^]*jq -s[^]*--max-pods=40/),
      expect.stringContaining(
        `--service-ipv4-cidr '<service_ipv4_cidr>' \\\n  --kubelet-extra-args '${FLAGS}'\n`,
      ),
    ]);
  });

  it.each(["AL2", "OTHER"])("uses the group's own bootstrap script on %s", (family) => {
    expect(partsOf(custom(family, { bootstrap: "join" })).map(({ body }) => body)).toEqual([
      "#!/bin/bash\njoin\n",
    ]);
  });
});

describe("Bottlerocket", () => {
  it("uses its own names, and no quoted key in a header", () => {
    const configuration = JSON.stringify({
      kernel: { sysctl: { "vm.max_map_count": "262144" } },
      "container-registry": { mirrors: [{ registry: "docker.io", endpoint: ["https://a"] }] },
      pki: { "a.b": { trusted: true } },
    });
    const kubelet = {
      maxPods: 40,
      configuration: "registryPullQPS: 9\ncpuManagerPolicyOptions: { full-pcpus-only: 'true' }",
    };
    expect(userData({ amiType: "BOTTLEROCKET_x86_64", kubelet, userData: { configuration } }))
      .toBe(`[settings.kubernetes]
cpu-manager-policy-options = ["full-pcpus-only"]
max-pods = 40
registry-qps = 9

[[settings.container-registry.mirrors]]
endpoint = ["https://a"]
registry = "docker.io"

[settings.kernel.sysctl]
"vm.max_map_count" = "262144"

[settings.pki]
"a.b" = { trusted = true }
`);
  });

  it("joins a custom AMI, and shows the commands of its bootstrap container", () => {
    expect(userData({ ...custom("BOTTLEROCKET"), userData: { commands: "date" } }))
      .toBe(`# The user-data of the bootstrap container "commands" is this script:
#   #!/bin/bash
#   date
[settings.kubernetes]
cluster-name = "<name>"
api-server = "<endpoint>"
cluster-certificate = "<data>"
cluster-dns-ip = "172.20.0.10"

[settings.kubernetes.node-labels]
team = "shop"

[settings.kubernetes.node-taints]
gpu = ["true:NoSchedule"]

[settings.bootstrap-containers.commands]
essential = true
mode = "once"
user-data = "${btoa("#!/bin/bash\ndate\n")}"
`);
  });
});

describe("Windows", () => {
  const amiType = "WINDOWS_CORE_2022_x86_64";

  it("has one powershell block, and leaves the bootstrap to EKS", () => {
    expect(userData({ amiType, userData: { commands: "<powershell>\r\nGet-Date\r\n</powershell>" } })).toBe(
      "<powershell>\nGet-Date\n</powershell>\n",
    );
  });

  it("adds kubelet flags to the call that EKS makes", () => {
    const text = userData({ amiType, kubelet: { ...KUBELET, configuration: "registryPullQPS: 9" } });
    expect(text).toContain(
      "'--max-pods=40 --kube-reserved=cpu=1 --eviction-hard=imagefs.available<15%,memory.available<1Gi,nodefs.available<10% --config-dir=C:\\ProgramData\\kubernetes\\kubelet.conf.d'",
    );
    expect(text).toContain('"registryPullQPS": 9');
    expect(text).not.toContain("-EKSClusterName");
  });

  it("bootstraps a custom AMI", () => {
    expect(userData(custom("WINDOWS"))).toContain(
      `-ServiceCIDR '<service_ipv4_cidr>' -DNSClusterIP '172.20.0.10' \`\n  -KubeletExtraArgs '${FLAGS}'\n</powershell>`,
    );
  });
});
