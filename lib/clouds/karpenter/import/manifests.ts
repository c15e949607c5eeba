import type { JsonObject } from "../../../engine/import/importer";
import { textAt } from "../../../engine/import/json-access";

/** The arguments that hold a manifest's API version, in the providers that apply manifests. */
export const MANIFEST_ARGUMENTS = new Map([
  ["kubernetes_manifest", ["manifest.apiVersion"]],
  ["kubectl_manifest", ["api_version", "yaml_body_parsed", "yaml_body"]],
]);

/** Whether a Terraform resource applies an object of one of these API groups. */
export const isManifestOf = (groups: string[], type: string, values: JsonObject) =>
  (MANIFEST_ARGUMENTS.get(type) ?? []).some((key) =>
    [...(textAt(values, key) ?? "").matchAll(/(?:^|^"?apiVersion"?: *["']?)([\w.]+)\/v\d/gm)].some(
      ([, group = ""]) => groups.includes(group),
    ),
  );
