/** Rules about a node group's custom AMI and user data. A node with a fault in either never joins the cluster. */
import { sumOf } from "../../../design/collections";
import type { Path } from "../../../design/path";
import { settingsProblem } from "../../../design/settings-text";
import { listOf } from "../../../design/words";
import { fixTo } from "../../../engine/checks/hits";
import { idProblems } from "../../../engine/checks/names";
import type { Hit } from "../../../engine/checks/rule";
import { decodeBase64 } from "../../../terraform/base64";
import { variableName } from "../compile/user-data";
import { generatedUserData } from "../compile/user-data-generated";
import { powerShellOf } from "../compile/user-data-windows";
import { nodeSettingsOf } from "../kubelet";
import type { EksDesign, EksPool } from "../schema";
import {
  AMI_FAMILIES,
  familyOf,
  hasOwnAmi,
  hasOwnTemplate,
  userDataIs,
  type AmiFamily,
} from "../schema/node-scope";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

type At = (...field: Path) => Path;

const AMI = { pattern: /^(ami-[\da-z]+|resolve:ssm:\S+)$/, example: "ami-0123456789abcdef0" };

const customAmi: EksRule = {
  id: "eks.custom-ami",
  severity: "error",
  title:
    "A node group with a custom AMI must have an AMI ID, and user data that joins its nodes to the cluster",
  source: SOURCES.launchTemplates,
  designOnly: true,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (!hasOwnAmi({ pool })) continue;
      yield* idProblems(design, [
        { path: at("customAmi", "id"), noun: "the AMI", form: AMI, required: true },
      ]);
      const { mode = "generated", text } = pool.userData ?? {};
      const cause = `EKS adds no user data for a custom AMI, so the nodes of ${pool.name} cannot join the cluster.`;
      if (mode === "generated" && familyOf(pool) === "OTHER" && !pool.customAmi?.bootstrap)
        yield {
          path: at("customAmi", "bootstrap"),
          message: `${cause} Enter the AMI's bootstrap script, such as /etc/eks/bootstrap.sh ${design.name} on Ubuntu.`,
        };
      if ((mode === "text" || mode === "base64") && !text)
        yield {
          path: at("userData", "text"),
          message: `${cause} Enter the user data, or let Slipway generate it.`,
          fix: fixTo("Generate the user data", at("userData", "mode"), "generated"),
        };
    }
  },
};

const MAX_BYTES = 16_384;
/** About the size of a cluster's certificate, which is the longest of the values that only the apply gives. */
const CLUSTER_VALUES = 1600;
const BASE64 = /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
const MIME = /^([\w-]+:.*\r?\n)*content-type:\s*multipart\/mixed/i;

const bytesIn = (text: string) => new TextEncoder().encode(text).length;

function* sizeHits(path: Path, name: string, bytes: number): Iterable<Hit> {
  if (bytes > MAX_BYTES)
    yield {
      path,
      extent: bytes,
      message: `The user data of node group ${name} has ${bytes} bytes, but EC2 allows at most ${MAX_BYTES}. Move long scripts into the AMI, or download them from S3.`,
    };
}

/** The format that EKS needs in order to merge user data with its own, if this text does not have it. */
function missingFormat(family: AmiFamily, text: string): string | undefined {
  if (family === "WINDOWS")
    return /<powershell>[^]*<\/powershell>/i.test(text) ? undefined : "a <powershell> block";
  if (family === "BOTTLEROCKET")
    return MIME.test(text) || !/^\s*\[*\s*"?settings\b/m.test(text)
      ? "TOML with a settings table"
      : undefined;
  return MIME.test(text.trimStart()) ? undefined : "a MIME multi-part document";
}

/** A user data script that starts the kubelet itself races with the user data of EKS, or fails. */
function* bootstrapHits(pool: EksPool, path: Path, text: string): Iterable<Hit> {
  const family = familyOf(pool);
  if (!/^\s*(sudo )?\/etc\/eks\/bootstrap\.sh\b/m.test(text)) return;
  if (family === "AL2023")
    yield {
      path,
      severity: "warning",
      source: SOURCES.al2023,
      message: `The user data of node group ${pool.name} calls /etc/eks/bootstrap.sh, which fails on Amazon Linux 2023. Remove the call, and move its arguments to the kubelet settings.`,
    };
  else if (family === "AL2" && pool.amiType !== "CUSTOM")
    yield {
      path,
      severity: "warning",
      message: `The user data of node group ${pool.name} calls /etc/eks/bootstrap.sh, which EKS calls again afterward. Remove the call, or use a custom AMI.`,
    };
}

function* verbatimHits(pool: EksPool, at: At): Iterable<Hit> {
  const { mode, text: given } = pool.userData ?? {};
  if (!given) return;
  const path = at("userData", "text");
  const encoded = given.replace(/\s/g, "");
  if (mode === "base64" && !BASE64.test(encoded))
    return yield {
      path,
      message: `The user data of node group ${pool.name} is not valid base64. If it is plain text, set “User data” to “Text”.`,
    };
  yield* sizeHits(path, pool.name, mode === "text" ? bytesIn(given) : atob(encoded).length);
  const text = mode === "text" ? given : decodeBase64(encoded);
  if (text === undefined) return;
  const family = familyOf(pool);
  const format = pool.amiType === "CUSTOM" ? undefined : missingFormat(family, text);
  if (format)
    yield {
      path,
      message: `The user data of node group ${pool.name} must be ${format}, because EKS merges it with its own user data for ${AMI_FAMILIES[family]}. To run a script, set “User data” to “Generated” and enter the script as commands.`,
    };
  yield* bootstrapHits(pool, path, text);
}

const NODEADM_KEYS = ["cluster", "containerd", "featureGates", "instance", "kubelet"];

function* settingsHits(pool: EksPool, path: Path, text: string): Iterable<Hit> {
  const family = familyOf(pool);
  const problem = settingsProblem(text);
  if (problem) {
    const hint = /^\s*\[settings/m.test(text) ? " To use TOML, set “User data” to “Text”." : "";
    return yield { path, message: `The text of the node settings of ${pool.name} ${problem}${hint}` };
  }
  const settings = nodeSettingsOf(pool);
  const unknown = Object.keys(settings).filter((key) => NODEADM_KEYS.includes(key) !== (family === "AL2023"));
  if (unknown.length > 0)
    yield {
      path,
      source: family === "AL2023" ? SOURCES.nodeadm : SOURCES.bottlerocket,
      severity: family === "AL2023" ? "warning" : "error",
      message:
        family === "AL2023"
          ? `nodeadm ignores ${listOf(unknown)} in the node settings of ${pool.name}. A NodeConfig's spec has only ${listOf(NODEADM_KEYS)}.`
          : `The node settings of ${pool.name} have ${listOf(unknown)}, which only Amazon Linux 2023 takes. Bottlerocket does not boot with an unknown setting.`,
    };
  if (
    family === "BOTTLEROCKET" &&
    pool.amiType !== "CUSTOM" &&
    /(?<!\\)(\\\\)*\\"/.test(JSON.stringify(settings))
  )
    yield {
      path,
      severity: "warning",
      message: `A Bottlerocket setting of node group ${pool.name} contains a double quote, which EKS may be unable to merge with its own TOML. Remove the quote, or use a custom AMI.`,
    };
}

function* generatedHits(design: EksDesign, pool: EksPool, at: At): Iterable<Hit> {
  const family = familyOf(pool);
  const { commands, configuration } = pool.userData ?? {};
  const path = at("userData", "commands");
  if (configuration && (family === "AL2023" || family === "BOTTLEROCKET"))
    yield* settingsHits(pool, at("userData", "configuration"), configuration);
  if (commands && MIME.test(commands.trimStart()))
    yield {
      path,
      message: `The commands of node group ${pool.name} are a whole MIME document, but they are run as a script. Set “User data” to “Text”, and enter the document there.`,
    };
  else if (commands && family === "WINDOWS" && /<\/?powershell>|^#!/i.test(powerShellOf(commands)))
    yield {
      path,
      message: `The commands of the Windows node group ${pool.name} must be a single PowerShell script, with no #! line and no <powershell> tag inside it.`,
    };
  else if (commands) yield* bootstrapHits(pool, path, commands);
  const bytes = sumOf(generatedUserData(design, pool), (part) =>
    typeof part === "string" ? bytesIn(part) : 0,
  );
  yield* sizeHits(path, pool.name, bytes + (pool.amiType === "CUSTOM" ? CLUSTER_VALUES : 0));
}

/** A custom AMI's family can be an import's guess, so correcting it is not a change of AMI. */
const kindOf = (pool: EksPool) => (pool.amiType === "CUSTOM" ? "CUSTOM" : familyOf(pool));

/** User data that Slipway does not write stays as it is when a group, or its successor, gets another kind of AMI. */
function* carriedOverHits(before: EksDesign | undefined, pool: EksPool, at: At): Iterable<Hit> {
  const source = (own: EksPool) =>
    own.userData?.mode === "variable" ? variableName(own) : own.userData?.text;
  const users = (before?.pools ?? []).filter(
    (old) => old.userData?.mode === pool.userData?.mode && source(old) === source(pool),
  );
  const [old] = users;
  if (!old || !source(pool) || users.some((own) => kindOf(own) === kindOf(pool))) return;
  const [was, now] = [old, pool].map((own) =>
    own.amiType === "CUSTOM" ? "a custom AMI" : AMI_FAMILIES[familyOf(own)],
  );
  const risk =
    pool.amiType === "CUSTOM"
      ? "EKS adds no user data for a custom AMI, so the nodes join the cluster only if this user data bootstraps them."
      : old.amiType === "CUSTOM"
        ? "EKS now bootstraps the nodes itself, and rejects user data that it cannot merge with its own."
        : "These operating systems are configured differently, so the nodes may ignore its settings or fail to join the cluster.";
  const what =
    pool.userData?.mode === "variable"
      ? `Use a new variable in place of ${source(pool)}`
      : "Rewrite the user data";
  yield {
    path: at("userData", "mode"),
    severity: "warning",
    message: `Node group ${pool.name} will run ${now} with user data that was written for ${was}. ${risk} ${what}, or set “User data” to “Generated” and enter its settings in the fields.`,
  };
}

/** Terraform refuses these as the name of a variable. */
const RESERVED = ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

const userData: EksRule = {
  id: "eks.user-data",
  severity: "error",
  title: "User data must be in the format of the node group's AMI, and at most 16 KiB",
  source: SOURCES.launchTemplates,
  designOnly: true,
  *check({ design, before, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (!hasOwnTemplate({ pool }) || !(pool.userData ?? pool.kubelet ?? pool.customAmi)) continue;
      const { mode, variable = "" } = pool.userData ?? {};
      if (userDataIs("generated")({ pool })) {
        yield* generatedHits(design, pool, at);
        continue;
      }
      yield* carriedOverHits(before, pool, at);
      if (mode !== "variable") yield* verbatimHits(pool, at);
      else if (RESERVED.includes(variable))
        yield {
          path: at("userData", "variable"),
          message: `Terraform does not allow a variable named ${variable}. Use another name, such as user_data.`,
        };
    }
  },
};

export const USER_DATA_RULES = [customAmi, userData];
