/** Terraform roots as users have them before Slipway. Their files have the same names as a bundle's. */
import type { Files } from "../../lib/workflows/bundle/manifest";
import type { MockCloud } from "./clouds";

/** The files of a root, and the import ids by address that give it its state. */
export interface OldRoot {
  files: Files;
  imports: Record<string, string>;
}

/** Only a block's first and last lines start in the first column, which is how the operator's edits find it. */
const hcl = (header: string, ...lines: string[]) =>
  `${header} {\n${lines.join("\n").replace(/^/gm, "  ")}\n}\n`;

/** The arguments are only placeholders, so Terraform takes the cloud's values as they are. */
const cloudResource = (type: string, name: string, ...lines: string[]) =>
  hcl(`resource "${type}" "${name}"`, ...lines, "lifecycle { ignore_changes = all }");

/** Represents a key, a role or a database. It is replaced if its value changes. */
const unrelatedResource = (name: string, value: string, ...lines: string[]) =>
  hcl(`resource "terraform_data" "${name}"`, ...lines, `triggers_replace = ${value}`);

const call = (name: string, source: string, ...lines: string[]) =>
  hcl(`module "${name}"`, `source = "${source}"`, ...lines);

const output = (name: string, value: string) => hcl(`output "${name}"`, `value = ${value}`);

/** Three clusters, `nested`, `blue` and `green`, that share blocks with each other and with unrelated resources. */
export function sharedRoot({ provider, types, pools, clusterBody, poolBody, idOf }: MockCloud): OldRoot {
  const [first, second] = [
    ["blue", "nested", "green"],
    ["blue", "green", "nested"],
  ];
  const nth = (names: string[]) => `${JSON.stringify(names)}[count.index]`;
  const files = {
    "providers.tf": provider,
    "variables.tf": hcl('variable "colours"', 'default = ["blue", "green"]'),
    "network.tf": unrelatedResource("network", "each.key", "for_each = toset(var.colours)"),
    "cluster.tf": [
      call("platform", "./modules/platform"),
      cloudResource(types.cluster, "this", "for_each = toset(var.colours)", clusterBody("each.key")),
    ].join("\n"),
    "node_pools.tf": [
      call("first", "./modules/pool", "count = 3", `cluster = ${nth(first)}`),
      cloudResource(types.pool, "second", "count = 3", poolBody(nth(second), `"${pools[1]}"`)),
    ].join("\n"),
    "outputs.tf": [
      output("nested", "module.platform.name"),
      unrelatedResource("dns", `${types.cluster}.this["blue"].name`),
      unrelatedResource(
        "alerts",
        "each.value.cluster",
        "for_each = { for pool in module.first : pool.cluster => pool }",
      ),
    ].join("\n"),
    "modules/platform/main.tf": [
      call("cluster", "../cluster"),
      unrelatedResource("database", '"orders"'),
      output("name", "module.cluster.name"),
    ].join("\n"),
    "modules/cluster/main.tf": [
      cloudResource(types.cluster, "this", "count = 1", clusterBody('"nested"')),
      unrelatedResource("key", '"secrets"'),
      output("name", `${types.cluster}.this[0].name`),
    ].join("\n"),
    "modules/pool/main.tf": [
      'variable "cluster" {}',
      cloudResource(types.pool, "this", poolBody("var.cluster", `"${pools[0]}"`)),
      unrelatedResource("role", "var.cluster"),
      output("cluster", "var.cluster"),
    ].join("\n"),
  };
  const imports = Object.fromEntries([
    [`module.platform.module.cluster.${types.cluster}.this[0]`, idOf("nested")],
    ...["blue", "green"].map((name) => [`${types.cluster}.this["${name}"]`, idOf(name)] as const),
    ...first.map((name, i) => [`module.first[${i}].${types.pool}.this`, idOf(name, pools[0])] as const),
    ...second.map((name, i) => [`${types.pool}.second[${i}]`, idOf(name, pools[1])] as const),
  ]);
  return { files, imports };
}

export const BACKEND = hcl("terraform", 'backend "local" { path = "state/alone.tfstate" }');

/** One cluster, `alone`, and nothing else. */
export function singleClusterRoot({
  provider,
  types,
  pools,
  clusterBody,
  poolBody,
  idOf,
}: MockCloud): OldRoot {
  const files = {
    "versions.tf": BACKEND,
    "main.tf": [provider, call("platform", "./modules/platform")].join("\n"),
    "cluster.tf": cloudResource(types.cluster, "this", "count = 1", clusterBody('"alone"')),
    "outputs.tf": output("cluster_name", `${types.cluster}.this[0].name`),
    "modules/platform/main.tf": call(
      "pool",
      "../pool",
      `for_each = toset(${JSON.stringify(pools)})`,
      "name = each.key",
    ),
    "modules/pool/main.tf": `variable "name" {}\n${cloudResource(types.pool, "this", poolBody('"alone"', "var.name"))}`,
  };
  const imports = Object.fromEntries([
    [`${types.cluster}.this[0]`, idOf("alone")],
    ...pools.map(
      (pool) => [`module.platform.module.pool["${pool}"].${types.pool}.this`, idOf("alone", pool)] as const,
    ),
  ]);
  return { files, imports };
}

/** The EKS cluster `shop`, with a group and a launch template for each of `templates`, which maps names to IDs. */
export function templateRoot(
  { provider, types, clusterBody, poolBody, idOf }: MockCloud,
  templates: Record<string, string>,
): OldRoot {
  const each = `for_each = toset(${JSON.stringify(Object.keys(templates))})`;
  const files = {
    "versions.tf": BACKEND,
    "main.tf": [
      provider,
      cloudResource(types.cluster, "this", clusterBody('"shop"')),
      cloudResource(types.pool, "this", each, poolBody('"shop"', "each.key")),
      cloudResource("aws_launch_template", "this", each),
    ].join("\n"),
  };
  const imports = Object.entries(templates).flatMap(([name, id]) => [
    [`${types.pool}.this["${name}"]`, idOf("shop", name)] as const,
    [`aws_launch_template.this["${name}"]`, id] as const,
  ]);
  return { files, imports: { [`${types.cluster}.this`]: idOf("shop"), ...Object.fromEntries(imports) } };
}
