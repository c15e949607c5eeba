import { pickBy } from "../../../design/collections";
import { sortedKeys } from "../../../design/json-value";
import type { Settings } from "../../../design/merge-settings";
import { only, present } from "../../../terraform/resources";
import { FIELD_KEYS, isEmpty, kebabCase, kubeletOf, objectAt } from "../kubelet";
import { asciiJson, cleanScript, type Join, type Parts, type Writer } from "./user-data-formats";

const BOOTSTRAP = "$EKSBootstrapScriptFile";

/** PowerShell also takes typographic apostrophes as single quotes, and EC2Launch ends the script at a closing tag. */
const powerShellString = (text: string) =>
  `'${text.replace(/[\n\r]|<\//g, " ").replace(/['‘’‚‛]/g, "$&$&")}'`;

/** EKS calls the bootstrap script itself, so a script of the same name adds the flags and calls the original. */
function windowsKubelet(config: Settings): string {
  const directory = "C:\\ProgramData\\kubernetes\\kubelet.conf.d";
  const flags = FIELD_KEYS.flatMap((key) => {
    const pairs = Object.entries(objectAt(config, key)).map((pair) =>
      pair.join(/^eviction(Hard|Soft)$/.test(key) ? "<" : "="),
    );
    const value = key === "maxPods" ? JSON.stringify(config.maxPods) : pairs.sort().join();
    return value ? `--${kebabCase(key)}=${value}` : [];
  });
  const rest = sortedKeys(pickBy(config, (_, key) => !FIELD_KEYS.includes(key)));
  const header = { apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration" };
  const lines = isEmpty(rest)
    ? []
    : [
        `New-Item -ItemType Directory -Force '${directory}' | Out-Null`,
        `Set-Content -Encoding ASCII '${directory}\\40-overrides.conf' @'`,
        asciiJson({ ...header, ...rest }).replaceAll("<", "\\u003c"),
        "'@",
      ];
  if (!isEmpty(rest)) flags.push(`--config-dir=${directory}`);
  return [
    ...lines,
    `$Original = ${BOOTSTRAP}.Replace('.ps1', '.Original.ps1')`,
    `if (-not (Test-Path $Original)) { Move-Item ${BOOTSTRAP} $Original }`,
    `Set-Content ${BOOTSTRAP} @'`,
    "param([string]$KubeletExtraArgs)",
    `$Flags = ${powerShellString(flags.join(" "))}`,
    `& $PSCommandPath.Replace('.ps1', '.Original.ps1') @args -KubeletExtraArgs "$KubeletExtraArgs $Flags".Trim()`,
    "'@\n",
  ].join("\n");
}

/** A script may come with the tags that the whole user data has. */
export const powerShellOf = (text: string) =>
  cleanScript(text.replace(/^\s*<powershell>|<\/powershell>\s*$/gi, ""));

function windowsJoin({ name, endpoint, certificate, serviceRange, dnsAddress, flags }: Join): Parts {
  return [
    ...[`& ${BOOTSTRAP} -EKSClusterName '`, name, "' `\n  -APIServerEndpoint '", endpoint],
    ...["' `\n  -Base64ClusterCA '", certificate, "' `\n  -ServiceCIDR '", serviceRange, "'"],
    dnsAddress ? ` -DNSClusterIP '${dnsAddress}'` : "",
    flags.length > 0 ? ` \`\n  -KubeletExtraArgs ${powerShellString(flags.join(" "))}\n` : "\n",
  ];
}

export const windows: Writer = (pool, join) => {
  const config = kubeletOf(pool);
  const { commands } = pool.userData ?? {};
  const own = join && pool.customAmi?.bootstrap;
  const body = present([
    commands && powerShellOf(commands),
    only(
      join ?? !isEmpty(config),
      `[string]${BOOTSTRAP} = "$env:ProgramFiles\\Amazon\\EKS\\Start-EKSBootstrap.ps1"\n`,
    ),
    only(!isEmpty(config), windowsKubelet(config)),
    ...(own ? [powerShellOf(own)] : join ? windowsJoin(join) : []),
  ]);
  return body.length > 0 ? ["<powershell>\n", ...body, "</powershell>\n"] : [];
};
