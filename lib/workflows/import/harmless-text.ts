/**
 * The text that an import stores. Slipway does not try to recognise secrets: text that is not known here to be
 * harmless, such as an argument that a later provider adds, becomes a variable.
 */
import { isObject, type Json } from "../../design/json-value";
import { memoizeText } from "../../design/memoize";
import type { ShapeMember } from "../../terraform/shape";

/** An argument whose name ends with one of these words is validated or displayed by the cloud, and is never secret. */
const LAST_WORDS = new Set(
  [
    // Names and ids of other things. A key, a CA or a URI is named here, and held in a key or secret manager.
    "account arn arns ca cluster domain endpoint fqdns group id ids image key keys name names namespace network",
    "policy pool pools prefix project rotation subnetwork topic uri username",
    // Places and addresses.
    "block cidr cidrs ip location locations range ranges region zone zones",
    // Times and amounts.
    "add age available create delay delete duration end failure free interval max offset period read recurrence",
    "sec size start surge threshold time timeout unavailable unneeded unready until update date",
    // Choices.
    "access admission allowed apis capabilities components condition mode platform profile reason revisions",
    "scopes status strategy tier topology type types version",
    // What the cloud's console shows to everyone who can list the cluster.
    "all description labels tags taints",
  ].flatMap((words) => words.split(" ")),
);

const isSwitch = (text: string) => /^(true|false)$/i.test(text);
const isName = (text: string) => /^[a-z][a-z\d-]{0,39}$/.test(text);

/** A host and perhaps a port. A login, a path or a query can each carry a credential. */
const isHost = (text: string) => /^([a-z\d]+:\/\/)?[\w.-]+(:\d{1,5})?(\/|\/v2\/?)?$/i.test(text);

/** Settings of add-ons that size them. */
const AMOUNTS = /^(replicaCount|(min|max)Replicas|cpu|memory|(WARM|MINIMUM)_(IP|ENI|PREFIX)_TARGET)$/;

function holdsOnlySwitchesAndAmounts(json: Json, key = ""): boolean {
  if (isObject(json))
    return Object.entries(json).every(([name, inner]) => holdsOnlySwitchesAndAmounts(inner, name));
  if (Array.isArray(json)) return json.length === 0;
  return isSwitch(String(json)) || (AMOUNTS.test(key) && /^[\d.]+(m|[KMG]i?)?$/.test(String(json)));
}

export function isPlainConfiguration(text: string): boolean {
  try {
    return holdsOnlySwitchesAndAmounts(JSON.parse(text) as Json);
  } catch {
    return false;
  }
}

/** Tests for the values of arguments that the last word does not decide, by a pattern for the argument's key. */
const FORMS: [key: RegExp, harmless: (text: string, mapKey: string) => boolean][] = [
  // Google's Terraform module adds these two names to every pool.
  [/\.metadata$/, (text, key) => isSwitch(text) || (/^(cluster_name|node_pool)$/.test(key) && isName(text))],
  [/^configuration_values$/, isPlainConfiguration],
  [/\.(https?_proxy|host|server|dns_server)$/, isHost],
  [/\.no_proxy$/, (text) => /^[\w.*:/,-]+$/.test(text)],
  [/\.sysctls$/, (text) => /^[\d\s-]+$/.test(text)],
  [/\.ssh_key\.key_data$/, (text) => /^(ssh|ecdsa)-[\w-]+ AAAA/.test(text)],
  [/(taint\.value|affinity\.values|unsafe_sysctls)$/, () => true],
  // A launch template has these switches, IDs, addresses and prices as text.
  [
    /(^ebs_optimized|\.(delete_on_termination|encrypted|no_device|primary_ipv6|max_price|affinity))$/,
    () => true,
  ],
  [/_interfaces\.(security_groups|\w+_(address|addresses|prefixes))$/, () => true],
];

const formOf = memoizeText((key) => FORMS.find(([pattern]) => pattern.test(key))?.[1]);

export const lastWord = memoizeText((key) => key.split(/[._]/).at(-1) ?? "");

/** `mapKey` is the text's key, where the argument is a map. */
export function isHarmless(
  { key, entry }: Pick<ShapeMember & { kind: "attribute" }, "key" | "entry">,
  text: string,
  mapKey = "",
): boolean {
  const holdsText = entry.type === "string" || JSON.stringify(entry.type).includes("string");
  if (entry.values || text === "" || !holdsText) return true;
  return formOf(key)?.(text, mapKey) ?? LAST_WORDS.has(lastWord(key));
}

/** Arguments in which people write what they like. A list of network tags has only names. */
const FREE_TEXT = /(^|[._])(tags|tags_all|labels|metadata|description|configuration_values|key_data)$/;

/** What a snapshot withholds besides. A switch is kept, because the clouds set some labels and metadata themselves. */
export const isFreeText = (
  { key, entry }: ShapeMember & { kind: "attribute" },
  text: string,
  mapKey?: string,
) =>
  FREE_TEXT.test(key) && (mapKey !== undefined || entry.type === "string") && text !== "" && !isSwitch(text);
