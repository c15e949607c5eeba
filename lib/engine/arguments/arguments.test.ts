import { describe, expect, it } from "vitest";
import * as aks from "../../../test/fixtures/aks";
import * as eks from "../../../test/fixtures/eks";
import { actionsOf, edited, production, reviewOf } from "../../../test/fixtures/gke";
import { CLOUD_IDS, loadCloud } from "../../clouds/registry";
import { applyEdits } from "../../design/path";
import { bundleFiles } from "../../workflows/bundle/bundle";
import { argumentsOf } from "./catalog";
import { offeredKeys } from "./fields";

const found = ({ findings }) =>
  findings
    .filter(({ rule }) => rule.startsWith("argument-"))
    .map(({ rule, message }) => `${rule}: ${message}`);
const onPool = (given) => production({ "pools[1].arguments": given });

describe("an argument that no field sets", () => {
  it("is written, typed by the provider, and planned as measured", () => {
    const design = onPool({ "node_config.local_ssd_count": 1, "node_config.gvnic.enabled": true });
    expect(bundleFiles(reviewOf(design))["node_pools.tf"]).toMatch(
      /local_ssd_count += 1[^]*gvnic {\n +enabled = true/,
    );
    expect(actionsOf(production(), design)).toEqual({ "google_container_node_pool.apps": "replace" });
  });

  it.each([
    [{ "node_config.machine_type": "e2-small" }, "is already set by the field “Machine type”"],
    [{ "node_config.no_such": 1 }, "has no argument node_config.no_such"],
    [{ "node_config.local_ssd_count": "two" }, "Must be a number"],
  ])("gets a finding for %j, and stays out of the bundle", (given, words) => {
    const review = reviewOf(onPool(given));
    expect(found(review)).toEqual([expect.stringContaining(words)]);
    expect(bundleFiles(review)["node_pools.tf"]).toBe(bundleFiles(reviewOf(production()))["node_pools.tf"]);
  });

  it.each([
    ["eks", "timeouts.create", "45", "1h30m"],
    ["eks", "timeouts.update", "1d", "0.5h"],
    ["aks", "custom_ca_trust_certificates_base64", ["-----BEGIN CERTIFICATE-----"], ["Y2Vy\ndA=="]],
    ["gke", "autopilot_privileged_admission", ["acme/*"], ["gs://acme/*"]],
  ])("on %s, %s cannot be %j, and can be %j", (id, key, bad, good) => {
    const own = { aks, eks, gke: { production, reviewOf } }[id];
    const about = (value) => found(own.reviewOf(own.production({ "cluster.arguments": { [key]: value } })));
    expect([about(bad), about(good)]).toEqual([[expect.stringContaining(`${key}: Must be`)], []]);
  });

  it("gets a finding where it conflicts with what a field writes", () => {
    expect(
      found(reviewOf(production({ "cluster.arguments": { cluster_ipv4_cidr: "10.8.0.0/14" } }))),
    ).toEqual([expect.stringMatching(/^argument-conflict.*ip_allocation_policy/)]);
  });

  it("becomes a sensitive variable when it is a secret, whose value is refused", () => {
    const given = (value) =>
      aks.production({ "cluster.arguments": { "http_proxy_config.trusted_ca": value } });
    const files = bundleFiles(aks.reviewOf(given({ variable: true })));
    expect(files["variables.tf"]).toMatch(/variable "http_proxy_config_trusted_ca" {[^}]*sensitive += true/);
    expect(files["cluster.tf"]).toContain("trusted_ca = var.http_proxy_config_trusted_ca");
    expect(() => given("secret")).toThrow("Slipway does not store secrets");
  });
});

describe("an argument of a launch template", () => {
  const given = (value, more?) => eks.production({ "pools[1].launchTemplate.arguments": value, ...more });

  it("is written to the template, and replaces the pool's nodes", () => {
    const review = eks.reviewOf(eks.production(), given({ "monitoring.enabled": true }));
    expect(bundleFiles(review)["node_pools.tf"]).toMatch(/monitoring {\n +enabled = true/);
    expect(review.impacts[0]).toMatchObject({ level: "rolling", pool: review.design.pools[1].name });
  });

  it("makes the default version unknown where that follows the latest", () => {
    const following = (more?) => given({ update_default_version: true }, more);
    const { plan } = eks.reviewOf(following(), following({ "pools[1].diskSizeGb": 77 }));
    expect(
      plan.changes.find(({ action, type }) => action === "update" && type === "aws_launch_template").after
        .default_version,
    ).toEqual({ $: "unknown" });
  });

  it("leaves no key in a design once the last one is removed", () => {
    expect(JSON.stringify(given({}))).toBe(JSON.stringify(eks.production()));
  });

  it.each([
    [{ user_data: "YQ==" }, {}, "is already set by the field"],
    [{ region: "eu-west-1" }, {}, "is already set by the field “Region”"],
    [{ labels: { a: "b" } }, {}, "has no argument labels that can be set on this launch template"],
    [
      { ebs_optimized: "true" },
      { "pools[1].launchTemplate.mode": "none" },
      "does not write a launch template",
    ],
  ])("gets a finding for %j, whose fix removes it", (value, more, words) => {
    const review = eks.reviewOf(given(value, more));
    const { message, fix } = review.findings.find(({ rule }) => rule === "argument-refused");
    expect(message).toContain(words);
    expect(applyEdits(review.design, fix.edits).pools[1].launchTemplate.arguments).toEqual({});
  });
});

describe("a reference", () => {
  const on = (subnetIds) => eks.production({ "network.mode": "existing", "network.subnetIds": subnetIds });

  it("is written as one, and text that looks like one stays text", () => {
    expect(bundleFiles(eks.reviewOf(on({ ref: "module.vpc.private_subnets" })))["cluster.tf"]).toMatch(
      /subnet_ids += module.vpc.private_subnets\n/,
    );
    expect(bundleFiles(eks.reviewOf(on(["module.vpc.a", "b"])))["cluster.tf"]).toContain(
      '["module.vpc.a", "b"]',
    );
    expect(() => on({ ref: 'file("/etc/passwd")' })).toThrow("is not a reference");
  });

  it("makes the action uncertain when it replaces a literal value", () => {
    const { plan } = eks.reviewOf(on(["subnet-a", "subnet-b"]), on({ ref: "module.vpc.private_subnets" }));
    expect(plan.pools[0]).toMatchObject({ action: "replace", doubts: [{ reason: "reference" }] });
  });
});

it.each(await Promise.all(CLOUD_IDS.map(loadCloud)))(
  "at most 5% of $label's arguments may replace",
  ({ providerModel: { table, types } }) => {
    const all = Object.values(types).flatMap((type) =>
      Object.values(table.resources[type]).filter((entry) => !entry.block && !entry.readOnly),
    );
    expect(
      all.filter(({ on = "unknown" }) => [on].flat().includes("unknown")).length / all.length,
    ).toBeLessThanOrEqual(0.05);
  },
);

it("offers a sibling in place of a replacement, after which nothing is lost", () => {
  const spot = production({ "pools[1].spot": true });
  const [worst] = reviewOf(production(), spot).impacts;
  expect(worst).toMatchObject({ level: "undrained", pool: "apps", nodes: { min: 3 } });
  expect(actionsOf(production(), edited(applyEdits(spot, worst.safer.edits)))).toEqual({
    "google_container_node_pool.apps-2": "create",
  });
});

it("offers what EKS prohibits in a launch template only while it is set", async () => {
  const catalog = argumentsOf(await loadCloud("eks"), { part: "template" });
  const prohibited = (given) =>
    offeredKeys(catalog, given).filter((key) =>
      /iam_instance|\.subnet_id|spot_options|shutdown|hibernation/.test(key),
    );
  expect(offeredKeys(catalog, {})).toContain("monitoring.enabled");
  expect(prohibited({ "network_interfaces.description": "a" })).toEqual([]);
  expect(prohibited({ "iam_instance_profile.name": "a" })).toEqual(["iam_instance_profile.name"]);
});
