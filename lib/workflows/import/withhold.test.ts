import { describe, expect, it } from "vitest";
import { changed, documentsIn, importing, stateWith, TODAY } from "../../../test/fixtures/import";
import { CLOUD_IDS, loadCloud } from "../../clouds/registry";
import { baselineAfter } from "../../engine/predict/predict";
import { blocking, review } from "../../engine/review";
import { adoptedBaseline, forImport } from "../adoption/baseline";
import { readRealPlan } from "../approval/real-plan";
import { differencesFrom } from "../approval/verify";
import { terraformFiles } from "../bundle/bundle";
import { isHarmless } from "./harmless-text";

const [[GKE], [GKE_STATE], [AKS], [AKS_STATE], [EKS_STATE], [EKSCTL]] = [
  "gke/describe.json",
  "gke/state.json",
  "aks/cluster.json",
  "aks/state.json",
  "eks/state.json",
  "eks/cluster-config.yaml",
].map(documentsIn);
const [POOL, CLUSTER] = ["google_container_node_pool", "google_container_cluster"];
const NOTHING = { add: 0, change: 0, destroy: 0 };
const SECRET = "hunter2-PLANTED";
const METADATA = {
  "block-project-ssh-keys": "true",
  "enable-oslogin": "TRUE",
  "http-proxy": `http://svc:${SECRET}@proxy`,
  "db-pwd": SECRET,
};
const withMetadata = changed(GKE, { "nodePools[0].config.metadata": METADATA });
const markedLabel = stateWith(GKE_STATE, POOL, { "node_config[0].labels": { a: SECRET, b: "open" } }, [
  "node_config[0].labels.a",
]);
const hcl = (reviewed) => Object.values(terraformFiles(reviewed)).join("\n");

/** As `terraform show -json` prints a state whose one marked resource is of this type. */
const shown = (state, type, marks) => ({
  format_version: "1.0",
  values: {
    root_module: {
      resources: state.resources.flatMap(({ instances, ...resource }) =>
        instances.map(({ attributes }, i) => ({
          ...resource,
          address: `${resource.type}.${resource.name}_${i}`,
          values: attributes,
          sensitive_values: resource.type === type ? marks : {},
        })),
      ),
    },
  },
});

it.each([
  [
    "GKE metadata in a description",
    withMetadata,
    /db-pwd += nonsensitive\(var\.system_node_config_metadata_db_pwd\)/,
  ],
  [
    "GKE metadata of a pool inside its cluster",
    stateWith(GKE_STATE, CLUSTER, { "node_pool[1].node_config[0].metadata": METADATA }),
    /db-pwd += nonsensitive\(var\./,
  ],
  [
    "a registry's header",
    changed(GKE, {
      "nodePools[0].config.containerdConfig": {
        registryHosts: [
          {
            server: "r.example",
            hosts: [{ host: "https://m.example", header: [{ key: "X", value: [SECRET] }] }],
          },
        ],
      },
    }),
    /value = nonsensitive\(var\./,
  ],
  [
    "a map that is marked whole",
    stateWith(GKE_STATE, POOL, { "node_config[0].metadata": { [SECRET]: "true" } }, [
      "node_config[0].metadata",
    ]),
    /type += map\(string\)[^]*metadata += var\.web_node_config_metadata\n/,
  ],
  ["a marked label", markedLabel, /a = var\.web_node_config_labels_a\n +b = "open"/],
  [
    "a marked machine type",
    stateWith(GKE_STATE, POOL, { "node_config[0].machine_type": SECRET }, ["node_config[0].machine_type"]),
    /machine_type += var\./,
  ],
  [
    "a login in an AKS proxy",
    changed(AKS, {
      httpProxyConfig: { httpProxy: `http://me:${SECRET}@proxy:3128/`, httpsProxy: "http://proxy:3128/" },
    }),
    /http_proxy += nonsensitive\(var\.\w+\)\n +https_proxy += "http:\/\/proxy:3128\/"/,
  ],
  [
    "an AKS tag that terraform show marks",
    shown(
      stateWith(AKS_STATE, "azurerm_kubernetes_cluster", { "tags.db": SECRET }),
      "azurerm_kubernetes_cluster",
      { tags: { db: true } },
    ),
    /db += var\.cluster_tags_db/,
  ],
  [
    "a marked EKS tag, which tags_all repeats with no mark",
    stateWith(EKS_STATE, "aws_eks_cluster", { "tags.db": SECRET, "tags_all.db": SECRET }, ["tags.db"]),
    /db += var\.cluster_tags_db/,
  ],
  [
    "marked EKS subnets",
    stateWith(EKS_STATE, "aws_eks_cluster", { "vpc_config[0].subnet_ids": [SECRET, "subnet-2"] }, [
      "vpc_config[0].subnet_ids",
    ]),
    /subnet_ids += (var\.cluster_vpc_config_subnet_ids)\n[^]*value += \1\n +sensitive += true/,
  ],
  [
    "an add-on's configuration",
    stateWith(EKS_STATE, "aws_eks_addon", { configuration_values: `{"x":"${SECRET}"}` }),
    /configuration_values += nonsensitive\(var\./,
  ],
  [
    "a marked configuration that looks harmless",
    stateWith(EKS_STATE, "aws_eks_addon", { configuration_values: '{"replicaCount":2,"PLANTED":true}' }, [
      "configuration_values",
    ]),
    /configuration_values += var\./,
  ],
])("makes a variable of %s, and plans no change", async (_, file, written) => {
  const { design, taken, assumed, leftOut, withheld, files, reviewed } = await importing([file]);
  const choices = withheld.filter(({ subject }) => subject !== "user_data");
  expect(JSON.stringify([design, taken, assumed, leftOut, choices, files])).not.toMatch(
    /planted|[\uE000-\uE002]/i,
  );
  expect(hcl(reviewed)).toMatch(written);
  for (const [, name] of hcl(reviewed).matchAll(/\bvar\.(\w+)/g))
    expect(files["variables.tf"]).toContain(`"${name}"`);
  expect(reviewed.plan.counts).toEqual(NOTHING);
});

describe("a pool's metadata", () => {
  it("keeps the harmless entries beside the variables, also when the pool is replaced", async () => {
    const { cloud, design, baseline, files } = await importing([withMetadata]);
    const replaced = review({
      cloud,
      design: changed(design, { "pools[0].spot": true }),
      baseline,
      today: TODAY,
    });
    expect(replaced.plan.counts.destroy).toBe(1);
    for (const text of [files["node_pools.tf"], hcl(replaced)])
      expect(text).toMatch(
        /block-project-ssh-keys += "true"\n +db-pwd += nonsensitive.*\n +enable-oslogin += "TRUE"/,
      );
  });

  it("is copied with the pool", async () => {
    const { cloud, design, baseline } = await importing([withMetadata]);
    const pools = [cloud.sibling(design, design.pools[0])];
    expect(hcl(review({ cloud, design: { ...design, pools }, baseline, today: TODAY }))).toMatch(
      /db-pwd += nonsensitive.*\n +enable-oslogin/,
    );
  });

  it("is masked in Terraform's own plan, where a new mark alone is no difference", async () => {
    const { cloud, reviewed } = await importing([withMetadata]);
    const planned = (after) => {
      const [before, now] = [METADATA, after].map((metadata) => ({ node_config: [{ metadata }] }));
      const change = { actions: ["update"], before, after: now };
      const resource_changes = [{ address: `${POOL}.system`, mode: "managed", type: POOL, change }];
      return readRealPlan(cloud, reviewed.plan, {
        planned_values: {},
        terraform_version: "1.15.5",
        resource_changes,
      });
    };
    const ofPool = (real) =>
      differencesFrom(cloud, reviewed.plan, real).filter((text) => text.startsWith(POOL));
    const wrong = planned({ ...METADATA, "db-pwd": "PLANTED-typo" });
    expect([wrong.resources[0].values.length, JSON.stringify(wrong).includes("PLANTED")]).toEqual([1, false]);
    expect([ofPool(wrong).length, ofPool(planned(METADATA)).length]).toEqual([1, 0]);
  });

  it("stores the one value that the user keeps", async () => {
    const name = "system_node_config_metadata_db_pwd";
    const { design, withheld } = await importing([withMetadata], { keep: [name] });
    expect(JSON.stringify(design)).toContain(`"db-pwd":"${SECRET}"`);
    expect(Object.keys(design.variables)).toEqual(["system_node_config_metadata_http_proxy"]);
    expect(withheld.filter(({ kept }) => kept)).toMatchObject([{ name }]);
  });
});

it("carries an edit of a map over to the one that holds a variable", async () => {
  const { cloud, design, baseline } = await importing([markedLabel]);
  const edited = review({
    cloud,
    design: changed(design, { "pools[0].labels.c": "new" }),
    baseline,
    today: TODAY,
  });
  expect(hcl(edited)).toMatch(/a = var\.\w+\n +b = "open"\n +c = "new"/);
});

it("writes a marked taint, which an import block cannot read, once its pool is replaced", async () => {
  const taint = "node_config[0].taint[0].value";
  const { cloud, design: read } = await importing([stateWith(GKE_STATE, POOL, { [taint]: SECRET }, [taint])]);
  const design = forImport(cloud, read);
  const written = (own) =>
    hcl(review({ cloud, design: own, baseline: adoptedBaseline(cloud, design, true), today: TODAY }));
  expect(written(design)).not.toContain("var.");
  expect(written(changed(design, { "pools[0].spot": true }))).toMatch(/value += var\./);
});

it("makes a sensitive variable of an eksctl add-on's configuration, which lasts after the first apply", async () => {
  const { cloud, design, reviewed } = await importing([EKSCTL]);
  const again = review({ cloud, design, baseline: baselineAfter(cloud, design), today: TODAY });
  for (const own of [reviewed, again]) expect(hcl(own)).toMatch(/configuration_values += var\./);
  expect([again.plan.counts, blocking(reviewed.findings)]).toEqual([NOTHING, []]);
  const kept = await importing([EKSCTL], { keep: Object.keys(design.variables) });
  expect([kept.design.variables, hcl(kept.reviewed)]).toEqual([
    undefined,
    expect.stringContaining("PLANTED-password"),
  ]);
});

it("asks before it stores a marked value that identifies the cluster", async () => {
  const { withheld } = await importing([stateWith(GKE_STATE, CLUSTER, {}, ["project"])]);
  expect(withheld).toMatchObject([{ name: "project", required: true, kept: false }]);
});

it.each([withMetadata, changed(AKS, { httpProxyConfig: { httpProxy: `http://me:${SECRET}@proxy` } })])(
  "writes no other expression than a variable (%#)",
  async (file) => {
    const { cloud, design, baseline } = await importing([file]);
    const hostile = JSON.parse(JSON.stringify(design).replace(/nonsensitive\(/g, "file("));
    expect(hcl(review({ cloud, design: hostile, baseline, today: TODAY }))).not.toMatch(/= file\(/);
  },
);

it("takes only these arguments of the providers to be free-form", async () => {
  const freeForm = [];
  for (const { providerModel, adoption } of await Promise.all(CLOUD_IDS.map(loadCloud)))
    for (const type of Object.keys(adoption.stateOnly))
      for (const [key, entry] of Object.entries(providerModel.table.resources[type]))
        if (
          "type" in entry &&
          !entry.readOnly &&
          !entry.sensitive &&
          !isHarmless({ kind: "attribute", key, entry }, "a b?")
        )
          freeForm.push(key.split(".").slice(-2).join("."));
  expect([...new Set(freeForm)].sort()).toEqual([
    "configuration_values",
    "custom_ca_trust_certificates_base64",
    "gmsa.dns_server",
    "header.value",
    "hosts.host",
    "http_proxy_config.http_proxy",
    "http_proxy_config.https_proxy",
    "http_proxy_config.no_proxy",
    "linux_node_config.sysctls",
    "node_config.metadata",
    "registry_hosts.server",
    "ssh_key.key_data",
    "user_data",
  ]);
});
