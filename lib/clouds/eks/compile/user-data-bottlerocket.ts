import { pickBy } from "../../../design/collections";
import { isObject, sortedKeys, type Json } from "../../../design/json-value";
import { mergeSettings, type Settings } from "../../../design/merge-settings";
import { TAINT_EFFECTS } from "../../../design/taints";
import { only, present, type Reference } from "../../../terraform/resources";
import { BOTTLEROCKET_NAMES, isEmpty, kubeletOf, nodeSettingsOf, objectAt } from "../kubelet";
import type { EksPool } from "../schema";
import { encodedScript, shellScript, tomlOf, type Join, type Writer } from "./user-data-formats";

function bottlerocketKubelet(config: Settings): Settings {
  // Bottlerocket takes a list of the options that are on.
  const listed = (options: Settings) => Object.keys(pickBy(options, (on) => on === true || on === "true"));
  return Object.fromEntries(
    Object.entries(config).flatMap(([key, value]): [string, Json][] => {
      const name = BOTTLEROCKET_NAMES.get(key);
      return name
        ? [[name, key === "cpuManagerPolicyOptions" && isObject(value) ? listed(value) : value]]
        : [];
    }),
  );
}

function bottlerocketJoin({ labels, taints }: EksPool, { dnsAddress }: Join): Settings {
  const byKey = new Map<string, string[]>();
  for (const { key, value, effect } of taints)
    byKey.set(key, [...(byKey.get(key) ?? []), `${value}:${TAINT_EFFECTS[effect]}`].sort());
  const tables = { "node-labels": labels, "node-taints": Object.fromEntries(byKey) };
  return { "cluster-dns-ip": dnsAddress ?? null, ...pickBy(tables, (table) => !isEmpty(table)) };
}

export const bottlerocket: Writer = (pool, join) => {
  const { kubernetes: _, ...settings } = nodeSettingsOf(pool);
  const given = mergeSettings(
    join ? bottlerocketJoin(pool, join) : {},
    objectAt(nodeSettingsOf(pool), "kubernetes"),
  );
  const kubernetes = sortedKeys(mergeSettings(given, bottlerocketKubelet(kubeletOf(pool))));
  const identity: [string, Reference][] = join
    ? [
        ["cluster-name", join.name],
        ["api-server", join.endpoint],
        ["cluster-certificate", join.certificate],
      ]
    : [];
  const own = [
    ...identity.flatMap(([key, value]) => (key in kubernetes ? [] : [`${key} = "`, value, '"\n'])),
    tomlOf(kubernetes, "settings.kubernetes"),
  ];
  const script = pool.userData?.commands && encodedScript(shellScript(pool.userData.commands));
  // With no source, Bottlerocket runs the script in its default bootstrap container.
  const commands = script && { mode: "once", essential: true, "user-data": script.encoded };
  const rest = mergeSettings(commands ? { "bootstrap-containers": { commands } } : {}, settings);
  const tables = tomlOf(sortedKeys(rest), "settings");
  const hasKubernetes = own.some(Boolean);
  return present([
    script
      ? `# The user-data of the bootstrap container "commands" is this script:\n${script.comment}`
      : undefined,
    ...(hasKubernetes ? ["[settings.kubernetes]\n", ...own] : []),
    only(tables, /^\n/.test(tables) ? tables : `\n[settings]\n${tables}`),
  ]);
};
