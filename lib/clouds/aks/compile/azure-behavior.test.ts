import { describe, expect, it } from "vitest";
import { azureId, edited, production, resourceIn, reviewOf } from "../../../../test/fixtures/aks";
import { PRINCIPAL } from "../../../../test/fixtures/rule-cases/aks/settings";
import { valuePath } from "../../../design/arguments";
import { valueAt } from "../../../design/path";
import { otherForm } from "../../../terraform/normalizations";
import { CLUSTER, providerModel } from "../provider-model";

const withArguments = (values) => production({ "cluster.arguments": values });
const clusterIn = ({ module }) => module.resources.find(({ type }) => type === CLUSTER);
const planned = ({ plan }, address, key) =>
  valueAt(plan.changes.find((change) => change.address === address).after, valuePath(key));

it("leaves the node subnet's service endpoints to the storage drivers", () => {
  expect(resourceIn(production(), "azurerm_subnet.nodes").lifecycle).toMatchObject({
    ignoreChanges: [["service_endpoints"]],
    replaceTriggeredBy: { length: 1 },
  });
});

it("keeps the data collection rule's association when the same resource group becomes an existing one", () => {
  const inGroup = (mode, name) =>
    production({ "cluster.insights.mode": "new", "cluster.resourceGroup": { mode, name } });
  const actionIn = (name) =>
    reviewOf(inGroup("new", "rg-shop"), inGroup("existing", name)).plan.changes.find(({ type }) =>
      type.endsWith("rule_association"),
    ).action;
  expect(["rg-shop", "rg-other"].map(actionIn)).toEqual(["no-op", "replace"]);
});

it("ignores Defender, except where the design sets it or removes it", () => {
  const on = withArguments({
    "microsoft_defender.log_analytics_workspace_id": azureId("OperationalInsights/workspaces/logs"),
  });
  const isIgnored = (...history) =>
    clusterIn(reviewOf(...history)).lifecycle.ignoreChanges.some(([name]) => name === "microsoft_defender");
  expect([isIgnored(production()), isIgnored(on), isIgnored(on, production())]).toEqual([true, false, false]);
});

it("writes kubelet_config beside a swap file, without overriding the pool's own settings", () => {
  const quota = (values) =>
    planned(
      reviewOf(production({ "pools[1].arguments": values })),
      "azurerm_kubernetes_cluster_node_pool.apps",
      "kubelet_config.cpu_cfs_quota_enabled",
    );
  const swap = { "linux_os_config.swap_file_size_mb": 1500 };
  expect([{}, swap, { ...swap, "kubelet_config.cpu_cfs_quota_enabled": false }].map(quota)).toEqual([
    undefined,
    true,
    false,
  ]);
});

it("gives the image cleaner an interval, and keeps it when the cleaner is disabled", () => {
  const hours = (...history) => clusterIn(reviewOf(...history)).body.image_cleaner_interval_hours;
  const daily = withArguments({ image_cleaner_enabled: true, image_cleaner_interval_hours: 24 });
  expect(hours(production())).toBeUndefined();
  expect(hours(withArguments({ image_cleaner_enabled: true }))).toBe(168);
  expect(hours(daily)).toBe(24);
  expect(hours(daily, production())).toBe(24);
});

describe("a cluster with a service principal", () => {
  const before = production(PRINCIPAL);
  const after = edited(before, { "cluster.identity.mode": "new", "cluster.arguments": {} });

  it("has no node_identity output until it has a managed identity", () => {
    const hasOutput = (history) =>
      reviewOf(...history).module.outputs.some(({ name }) => name === "node_identity");
    expect([[before], [before, after], [before, after, after]].map(hasOutput)).toEqual([false, false, true]);
  });

  it("is told to upgrade its pools, and to add registries later, when it gets one", () => {
    const registries = [{ id: azureId("ContainerRegistry/registries/acme") }];
    const { findings } = reviewOf(before, edited(after, { "cluster.registries": registries }));
    expect(findings.map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(["aks.manual-step", "aks.registry-identity"]),
    );
  });
});

it.each([
  [["a.example"], ["konnectivity", "a.example", "shop.hcp.westeurope.azmk8s.io"], true],
  [["a.example"], ["a.example", "b.example"], false],
  [["a.example"], ["a.example", "10.0.0.0/8"], false],
  [["a.example", "localhost"], ["a.example"], false],
])("reads no_proxy %j as the same as %j: %s", (written, reported, same) => {
  const argument = { type: CLUSTER, key: "http_proxy_config.no_proxy" };
  expect(!!otherForm(providerModel, argument, written, reported)).toBe(same);
});
