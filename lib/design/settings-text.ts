import type { Settings } from "./merge-settings";
import { parseJson } from "./parse-json";
import { InputError } from "./problems";
import { isJson, yamlParser } from "./yaml-loader";

function jsonProblem(text: string): string | undefined {
  try {
    parseJson(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [problem] = error.problems;
    return `has an error at line ${problem?.line}, column ${problem?.column}. ${problem?.message}`;
  }
}

/** Why text is not a JSON or YAML object, as the end of a sentence whose subject is the text. */
export const settingsProblem = (text: string) =>
  isJson(text) ? jsonProblem(text) : yamlParser().yamlProblem(text);

/** The keys and values in JSON or YAML text, or undefined if it has a problem. */
export function parseSettings(text: string): Record<string, unknown> | undefined {
  if (settingsProblem(text)) return undefined;
  try {
    // Passing YAML through JSON rejects an alias that contains itself.
    const json = isJson(text) ? text : JSON.stringify(yamlParser().parseYaml(text));
    return JSON.parse(json) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

/** Text that is missing or has a problem counts as empty. A check reports the problem. */
export const settingsOf = (text: string | undefined) => ((text && parseSettings(text)) || {}) as Settings;

/** Adds a top-level key that the text lacks, and keeps its format and comments. Invalid text is returned as it is. */
export function withSetting(text: string, key: string, value: string): string {
  const settings = parseSettings(text);
  if (!settings || key in settings) return text;
  const pair = `${JSON.stringify(key)}:${JSON.stringify(value)}`;
  if (/^\s*\{\s*\}\s*$/.test(text)) return `{${pair}}`;
  if (isJson(text)) return text.replace(/\{(\s*)/, (start, space: string) => `${start}${pair},${space}`);
  return yamlParser().withYamlSetting(text, key, value);
}
