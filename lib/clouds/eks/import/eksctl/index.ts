/** Converts an eksctl ClusterConfig to the design of a new cluster. */
import { isRef } from "../../../../design/ids";
import { formatPath, valueAt } from "../../../../design/path";
import { rejectInput } from "../../../../design/problems";
import type { ImportedFields, JsonObject, Note } from "../../../../engine/import/importer";
import { asText, compact, textAt, textOf } from "../../../../engine/import/json-access";
import { identifier } from "../../../../terraform/resources";
import { addonAddress } from "../../compile/addons";
import { hostsAddons } from "../../effective-values";
import { GROUP } from "../../provider-model";
import { RELEASES } from "../../releases";
import { poolSchema } from "../../schema";
import { DEFAULT_VERSION } from "../../templates";
import {
  draftAccess,
  draftAddons,
  draftArguments,
  draftFargate,
  draftKarpenter,
  draftOperations,
} from "./cluster";
import { ConfigNode, type Assume } from "./config-node";
import { draftNetwork } from "./network";
import { draftGroup } from "./pools";
import { reasonFor } from "./reasons";
import { keyVariable } from "./template";

export const isClusterConfig = (document: JsonObject) =>
  /^ *ClusterConfig *$/i.test(textAt(document, "kind") ?? "") &&
  /^ *eksctl\.io\//i.test(textAt(document, "apiVersion") ?? "");

function required(metadata: ConfigNode, key: string): string {
  const text = metadata.at(key).text();
  if (text) return text;
  rejectInput(`This ClusterConfig has no metadata.${key}. Add that field and import the file again.`);
}

function versionIn(version: ConfigNode): string | undefined {
  // Unquoted, YAML reads 1.30 as the number 1.3.
  if (typeof version.value === "number") return version.number()?.toFixed(2);
  return version.choice({ latest: RELEASES[0]?.minor }) ?? version.text(/^v?\d/);
}

export const statedVersion = (document: JsonObject) =>
  /^v?(1\.\d+)/.exec(versionIn(new ConfigNode(document).at("metadata", "version")) ?? "")?.[1];

function leftOutOf(config: ConfigNode): Note[] {
  return config.unread().map(({ path, why }) => {
    const [list, place] = path;
    const isGroup = ["managedNodeGroups", "nodeGroups"].includes(asText(list)) && place !== undefined;
    const owner = isGroup ? textOf(valueAt(config.value, [...path.slice(0, 2), "name"])) : undefined;
    return {
      owner: owner ?? (list === "vpc" ? "Network" : "Cluster"),
      subject: formatPath(owner && path.length > 2 ? path.slice(2) : path),
      text: why ?? reasonFor(path.filter((step) => typeof step === "string").join(".")),
    };
  });
}

export function draft(document: JsonObject): ImportedFields {
  const { kind: _kind, apiVersion: _apiVersion, ...rest } = document;
  const config = new ConfigNode(rest);
  const assumed: Note[] = [];
  const assumeOf =
    (owner: string): Assume =>
    (subject, value, text) => (assumed.push({ owner, subject, text }), value);
  const assume = assumeOf("Cluster");

  const metadata = config.at("metadata");
  const [name, region] = [required(metadata, "name"), required(metadata, "region")];
  const stated = versionIn(metadata.at("version"));
  const version =
    stated ??
    assume(
      "Kubernetes version",
      DEFAULT_VERSION,
      `The file gives no version, so Slipway uses ${DEFAULT_VERSION}.`,
    );
  const { network, ...around } = draftNetwork(config, region, assumeOf("Network"));
  const groups = config.items("managedNodeGroups").map((group, i) => {
    const own =
      group.at("name").text() ??
      assume("Name", `ng-${i + 1}`, `A node group has no name in the file, so Slipway names it ng-${i + 1}.`);
    const inputs = { ...around, cluster: name, region, version, stated: stated !== undefined };
    return draftGroup(own, group, inputs, assumeOf(own));
  });
  for (const group of config.items("nodeGroups"))
    group.leave(
      "This node group is self-managed, and Slipway supports only managed node groups. To import it, move it to managedNodeGroups.",
    );
  const fargate = draftFargate(config, assume);
  const hasNodes = groups.some(({ pool }) => {
    const { data } = poolSchema.safeParse(compact(pool));
    return !data || hostsAddons(data);
  });
  const fields = {
    name,
    cluster: {
      region,
      version,
      ...draftAccess(config, assume),
      ...draftOperations(config, assume),
      ...fargate,
      ...draftAddons(config, hasNodes, assume),
      karpenter: draftKarpenter(config, assume),
      arguments: draftArguments(config, assume),
    },
    network,
    pools: groups.map(({ pool }) => pool),
    variables: Object.fromEntries(
      groups.flatMap(({ pool }) => {
        const description = `The SSH public key of node group ${pool.name}.`;
        return isRef(valueAt(pool, ["ssh", "publicKey"]))
          ? [[keyVariable(pool.name), { type: "string", description }]]
          : [];
      }),
    ),
    kept: groups.some(({ kept }) => kept)
      ? Object.fromEntries(groups.map(({ pool, kept }) => [`${GROUP}.${identifier(pool.name)}`, kept]))
      : undefined,
  };
  const freeForm = fields.cluster.addons.flatMap((addon, i) =>
    "configuration" in addon && addon.configuration
      ? {
          path: ["cluster", "addons", i, "configuration"],
          address: addonAddress(addon.name),
          key: "configuration_values",
        }
      : [],
  );
  return { fields: compact(fields), assumed, leftOut: leftOutOf(config), freeForm };
}
