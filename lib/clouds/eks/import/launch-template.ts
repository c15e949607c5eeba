/** Reads a node group's launch template, which the bundle either takes over or only refers to. */
import type { ImportedFields, ImportedResource, JsonObject } from "../../../engine/import/importer";
import { asText, objectOf, objectsAt, textAt } from "../../../engine/import/json-access";
import { identifier } from "../../../terraform/resources";
import { TEMPLATE } from "../provider-model";
import { templateUseHash } from "../volumes";
import type { ImportContext } from "./context";
import { nodeFields, type NodeNetwork } from "./node-settings";
import { takeOver, whyNotTakenOver } from "./takeover";

interface TemplateUse {
  /** The pool's name in the design. */
  name: string;
  group: ImportedResource;
  /** The group's `launch_template` block. */
  used: JsonObject;
  /** The version that the group runs, if the files have it. */
  running: ImportedResource | undefined;
  amiType: string;
}

/** Returns the pool's fields. */
export function readTemplate(use: TemplateUse, network: NodeNetwork, context: ImportContext): object {
  const { name, group, used, running, amiType } = use;
  const { assume, leave } = context.notes.about(name);
  const launchTemplate = {
    mode: "existing",
    id: textAt(used, "id") ?? running?.values.id,
    version: used.version,
  };
  // No bundle is made of the team's own plan, and `planned.ts` reads the volumes that it prices.
  if (group.pool !== undefined) return { launchTemplate };

  const address = `${TEMPLATE}.${identifier(name)}`;
  const why = whyNotTakenOver(group, used, running, context.all);
  if (why) {
    const copy = running
      ? " If you give the group a new template in Slipway, it starts with this one's volumes, security groups and user data."
      : "";
    leave(
      "Launch template",
      `The node group keeps using version ${asText(used.version)} of ${textAt(used, "id") ?? textAt(used, "name")}. The launch template is not imported, because ${why}. Keep managing it outside Slipway.${copy}`,
    );
  }
  if (!running) return { launchTemplate };

  const fields = nodeFields(running.values, group.values, amiType, network);
  if (!fields.diskSizeGb)
    assume(
      "Disk size",
      "Slipway shows the default size, because the custom AMI sets the real size.",
      "diskSizeGb",
    );
  if (why) {
    context.copied[address] = running;
    return { ...fields, launchTemplate };
  }
  if (fields.customAmi)
    assume(
      "AMI family",
      "The files do not say which operating system the custom AMI has. Choose it before you let Slipway generate the user data.",
      { choice: "customAmi.family" },
    );
  takeOver(address, running, group, name, context);
  return { ...fields, launchTemplate: { mode: "new" } };
}

/** The templates that stay outside the bundle, and whose volumes a description or an eksctl file gave. */
export const copiedTemplatesIn = ({ fields }: ImportedFields) =>
  objectsAt(fields, "pools")
    .filter((pool) => pool.diskSizeGb && textAt(pool, "launchTemplate.mode") === "existing")
    .map((pool) => templateUseHash(asText(pool.name), objectOf(pool.launchTemplate)));
