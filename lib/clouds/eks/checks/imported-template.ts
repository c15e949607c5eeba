import { poolNamed } from "../../../design/path";
import { fixTo } from "../../../engine/checks/hits";
import { only } from "../../../terraform/resources";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

export const templateInUse: EksRule = {
  id: "eks.template-in-use",
  severity: "error",
  title: "An imported launch template must not be deleted while a node group uses it",
  source: SOURCES.launchTemplates,
  designOnly: true,
  *check({ before, plan, plannedPools }) {
    const templates = before?.adopted?.templates;
    for (const { address, action, source } of templates ? plan.changes : []) {
      const id = only(action === "delete", templates?.[address]?.id);
      for (const [{ name, launchTemplate }, at] of id ? plannedPools : [])
        if (launchTemplate.mode === "existing" && launchTemplate.id === id)
          yield {
            path: at("launchTemplate", "id"),
            message: `Node group ${name} uses the launch template ${id}, which this change deletes because the bundle no longer manages it for ${source.pool}. Keep the template in the bundle, or enter the ID of another template.`,
            fix: only(
              name === source.pool,
              fixTo(
                "Keep the template in the bundle",
                at("launchTemplate"),
                poolNamed(before, name)?.launchTemplate,
              ),
            ),
          };
    }
  },
};
