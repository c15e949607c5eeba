/**
 * The YAML parser is large, and only a `configuration` that is written as YAML needs it. `loadCloud` loads
 * it together with EKS and AKS. The designer has a size limit, so it loads the parser only when `containsYaml` says so.
 */
import { memoize } from "./memoize";
import type * as YamlSettings from "./yaml-settings";

let parser: typeof YamlSettings | undefined;

export const loadYamlParser = async () => (parser ??= await import("./yaml-settings"));

export const isYamlParserLoaded = () => parser !== undefined;

/** Throws if the parser is not loaded, so that a design is never reviewed as if its YAML were missing or invalid. */
export function yamlParser() {
  if (!parser) throw new Error("A configuration is in YAML, but the YAML parser is not loaded.");
  return parser;
}

/** Whether settings are meant as a JSON object. Any other text is read as YAML. */
export const isJson = (text: string) => /^\s*\{\s*("|\}\s*$)/.test(text);

/** The design's field, and the provider's argument. */
const SETTINGS_KEYS = ["configuration", "configuration_values"];

function hasYaml(value: unknown, isSettings: boolean): boolean {
  if (typeof value === "string") return isSettings && !isJson(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([key, inner]) =>
    hasYaml(inner, isSettings || SETTINGS_KEYS.includes(key)),
  );
}

/** Whether any part of a design, a baseline or a state has a configuration in YAML. */
export const containsYaml = memoize((part: object) => hasYaml(part, false));
