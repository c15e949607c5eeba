/** Reads the settings that eksctl writes into a managed group's user data. */
import { mapValues, pickBy } from "../../../../design/collections";
import { isObject, type Json } from "../../../../design/json-value";
import { applyEdits } from "../../../../design/path";
import { InputError } from "../../../../design/problems";
import { readDocuments } from "../../../../engine/import/documents";
import type { JsonObject } from "../../../../engine/import/importer";
import { compact, hasLeaf, objectOf, put, without, at } from "../../../../engine/import/json-access";
import { shellWord } from "../../../../terraform/quote";
import { only, present } from "../../../../terraform/resources";
import { FIELD_KEYS, kebabCase } from "../../kubelet";
import type { AmiFamily } from "../../schema/node-scope";
import type { Assume, ConfigNode } from "./config-node";

const HELPER = "/var/lib/cloud/scripts/eksctl/";

const textIfAny = (settings: JsonObject) =>
  only(
    hasLeaf(settings, () => true),
    JSON.stringify(settings, null, 2),
  );

/** The `spec` of an `overrideBootstrapCommand` that is a NodeConfig, and not a script. */
export function nodeConfigIn(text: string | undefined): JsonObject | undefined {
  try {
    const [config, ...others] = text ? readDocuments(new TextEncoder().encode(text)) : [];
    return others.length === 0 && isObject(config?.spec) ? config.spec : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** eksctl runs each command as a script of its own, so one that could affect the next goes in a subshell. */
function scriptOf(commands: string[]): string | undefined {
  const isolated = commands.map((command) => {
    const text = command.trimEnd();
    const interpreter = /^#!(?!.*\b(ba)?sh\b)(.+)/.exec(text)?.[2];
    if (interpreter) return `${interpreter} <<'END_OF_SCRIPT'\n${text}\nEND_OF_SCRIPT`;
    const leaks = /(^|[\s;&|(])(exit|exec|cd|set|export|umask|trap|source)(\s|;|$)|\\$/.test(text);
    return leaks && commands.length > 1 ? `(\n${text}\n\n)`.replace(/([^\\])\n\n\)$/, "$1\n)") : text;
  });
  return isolated.join("\n") || undefined;
}

/** Moves the kubelet settings that have fields out of a tree, so that the capacity estimate sees them. */
function split(settings: JsonObject, keyOf: (field: string) => string) {
  const found: Record<string, Json | undefined> = {};
  let rest = settings;
  for (const field of FIELD_KEYS) {
    const key = keyOf(field);
    const value = at(settings, key);
    if (field === "maxPods" ? typeof value !== "number" : !isObject(value)) continue;
    // YAML makes a number of `cpu: 1`.
    found[field] = isObject(value)
      ? mapValues(value, (own) => (typeof own === "number" ? `${own}` : own))
      : value;
    rest = without(rest, key);
  }
  return { found, rest };
}

function bottlerocketOf(group: ConfigNode, hasSsh: boolean) {
  const settings = objectOf(group.at("bottlerocket", "settings").json());
  const admin = group.at("bottlerocket", "enableAdminContainer").flag() ?? only(hasSsh, true);
  const edits = admin === undefined ? [] : [{ path: ["host-containers", "admin", "enabled"], value: admin }];
  return split(applyEdits(settings, edits), (field) => `kubernetes.${kebabCase(field)}`);
}

interface Inputs {
  cluster: string;
  family: AmiFamily;
  isCustom: boolean;
  hasSsh: boolean;
}

export function draftUserData(
  group: ConfigNode,
  { cluster, family, isCustom, hasSsh }: Inputs,
  assume: Assume,
) {
  const override = group.at("overrideBootstrapCommand").text();
  const spec = only(family === "AL2023", nodeConfigIn(override));
  const script = only(!spec, override);
  const maxPods = group.at("maxPodsPerNode").number() || undefined;
  const own = split(
    {
      ...compact({ maxPods }),
      ...(family !== "OTHER" && objectOf(group.at("kubeletExtraConfig").json())),
      ...objectOf(at(spec, "kubelet.config")),
    },
    (field) => field,
  );
  const settings =
    family === "BOTTLEROCKET"
      ? bottlerocketOf(group, hasSsh)
      : { found: {}, rest: put(spec ?? {}, "kubelet.config", undefined) };
  const rest = pickBy(settings.rest, (value) => !isObject(value) || Object.keys(value).length > 0);

  const commands = [...group.at("preBootstrapCommands").texts(), ...present([only(!isCustom, script)])];
  if ([script, ...commands].some((text) => text?.includes(HELPER)))
    assume(
      "Bootstrap script",
      true,
      `The script uses a helper in ${HELPER}, which only eksctl puts on a node. Replace the helper's variables with their values in the designer.`,
    );
  const limit = maxPods ? ` --use-max-pods false --kubelet-extra-args '--max-pods=${maxPods}'` : "";
  // Canonical's images for EKS have the bootstrap script of Amazon Linux 2.
  const usual = only(family === "OTHER", `/etc/eks/bootstrap.sh ${shellWord(cluster)}${limit}`);
  return {
    bootstrap: only(isCustom, script ?? usual),
    userData: {
      commands: family === "WINDOWS" ? commands.join("\n") || undefined : scriptOf(commands),
      configuration: textIfAny(rest),
    },
    kubelet: { ...settings.found, ...own.found, configuration: textIfAny(own.rest) },
  };
}
