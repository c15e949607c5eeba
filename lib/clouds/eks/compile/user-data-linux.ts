import { sortedKeys } from "../../../design/json-value";
import { mergeSettings, type Settings } from "../../../design/merge-settings";
import { shellWord } from "../../../terraform/quote";
import { only, present } from "../../../terraform/resources";
import { isEmpty, kubeletOf, nodeSettingsOf } from "../kubelet";
import {
  asciiJson,
  multipart,
  scriptPart,
  yamlOf,
  type MimePart,
  type Parts,
  type Writer,
} from "./user-data-formats";

const scripts = (...texts: (string | undefined)[]) => present(texts).map(scriptPart);

const asMultipart = (parts: MimePart[]) => (parts.length > 0 ? multipart(parts) : []);

/** nodeadm merges every NodeConfig in order, and cloud-init runs the scripts before the kubelet starts. */
export const al2023: Writer = (pool, join) => {
  const config = kubeletOf(pool);
  const spec = mergeSettings(nodeSettingsOf(pool), isEmpty(config) ? {} : { kubelet: { config } });
  const nodeConfig = (...body: Parts): MimePart => [
    "application/node.eks.aws",
    ["apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n", ...body],
  ];
  const joining =
    join &&
    nodeConfig(
      ...['  cluster:\n    name: "', join.name, '"\n    apiServerEndpoint: "', join.endpoint],
      ...['"\n    certificateAuthority: "', join.certificate, '"\n    cidr: "', join.serviceRange, '"\n'],
      join.flags.length > 0 ? yamlOf({ kubelet: { flags: join.flags } }, "  ") : "",
    );
  return asMultipart([
    ...present([joining, only(!isEmpty(spec), nodeConfig(yamlOf(sortedKeys(spec), "  ")))]),
    ...scripts(pool.userData?.commands),
  ]);
};

/**
 * bootstrap.sh overwrites the reservations and the hard thresholds in the kubelet's configuration, and EKS passes it
 * a max pods flag. So the settings are applied from inside that script, just before it starts the kubelet.
 */
function al2Kubelet(config: Settings): string {
  const file = "/etc/eks/kubelet-overrides.json";
  const insertBefore = (line: string, added: string) =>
    `sed -i '\\|^${line}$|i ${added}' /etc/eks/bootstrap.sh`;
  return present([
    "set -e",
    `cat > ${file} <<'JSON'\n${asciiJson(sortedKeys(config))}\nJSON`,
    insertBefore(
      "systemctl start kubelet",
      `echo "$(jq -s ".[0] * .[1]" "$KUBELET_CONFIG" ${file})" > "$KUBELET_CONFIG"`,
    ),
    only(
      typeof config.maxPods === "number",
      insertBefore(
        "mkdir -p /etc/systemd/system/kubelet.service.d",
        `KUBELET_EXTRA_ARGS+=" --max-pods=${Number(config.maxPods)}"`,
      ),
    ),
  ]).join("\n");
}

export const al2: Writer = (pool, join) => {
  const config = kubeletOf(pool);
  const own = join && pool.customAmi?.bootstrap;
  const parts = scripts(pool.userData?.commands, only(!isEmpty(config), al2Kubelet(config)), own);
  if (join && !own)
    parts.push([
      "text/x-shellscript",
      [
        ...[
          "#!/bin/bash\n/etc/eks/bootstrap.sh '",
          join.name,
          "' \\\n  --apiserver-endpoint '",
          join.endpoint,
        ],
        ...["' \\\n  --b64-cluster-ca '", join.certificate, `' \\\n  --ip-family ${join.ipFamily}`],
        ...[` --service-${join.ipFamily}-cidr '`, join.serviceRange, "'"],
        join.flags.length > 0 ? ` \\\n  --kubelet-extra-args ${shellWord(join.flags.join(" "))}\n` : "\n",
      ],
    ]);
  return asMultipart(parts);
};

export const other: Writer = (pool) =>
  asMultipart(scripts(pool.userData?.commands, pool.customAmi?.bootstrap));
