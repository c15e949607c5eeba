import { casesOf, rulesFor, type Condition, type ImpactContext } from "../../../engine/impact/rule";
import type { ResourceChange } from "../../../terraform/plan/plan";
import { argumentAt } from "../../../terraform/values";
import { TEMPLATE } from "../provider-model";
import { SOURCES } from "../sources";

const VERSION = "launch_template.version";

/** The attribute of the template that holds the version which each alias stands for. */
const ALIASES = new Map<unknown, string>([
  ["$Latest", "latest_version"],
  ["$Default", "default_version"],
]);

export const namesAlias: Condition = ({ now }) => ALIASES.has(now);

/** EKS reports the version's number, so a group on an alias shows an update in every plan. */
export const aliasIsRunningVersion: Condition = ({ was, now, poolChanges }) => {
  const attribute = ALIASES.get(now);
  if (attribute === undefined) return false;
  const templates = poolChanges().filter(({ type }) => type === TEMPLATE);
  return (
    templates.length > 0 &&
    templates.every(({ after }) => typeof after?.[attribute] === "number" && `${after[attribute]}` === was)
  );
};

const groupOf = ({ poolChanges }: ImpactContext) =>
  poolChanges().find(({ source, deposed }) => source.main && !deposed);

/** Whether the group stays, and the plan leaves its `launch_template` block as it is. */
const keepsTemplate = (group?: ResourceChange) =>
  (group?.action === "no-op" || group?.action === "update") &&
  !group.changedPaths.some(([name]) => name === "launch_template");

function groupIsPinned(context: ImpactContext): boolean {
  const group = groupOf(context);
  const version = argumentAt(group?.after, VERSION);
  return keepsTemplate(group) && typeof version === "string" && !ALIASES.has(version);
}

/** Terraform does not expect a new version from an edit of the description alone, so it leaves the group out of the plan. */
function rollsInNextPlan(context: ImpactContext): boolean {
  const group = groupOf(context);
  return (
    keepsTemplate(group) &&
    argumentAt(group?.after, VERSION) === JSON.stringify(context.change.before?.latest_version)
  );
}

/** These make no new version. */
const OWN_ARGUMENTS = ["tags", "tags_all", "update_default_version"];

export const LAUNCH_TEMPLATE_IMPACTS = rulesFor(
  [TEMPLATE],
  [
    {
      actions: ["create"],
      level: "none",
      reason: "A new launch template has no effect until a node group uses it.",
      source: SOURCES.launchTemplates,
    },
    {
      actions: ["update", "replace", "delete"],
      when: ({ change }) => change.source.pool === undefined,
      level: "unknown",
      reason:
        "No managed node group in this plan uses the launch template. What happens to self-managed nodes that use it depends on their Auto Scaling group.",
      source: SOURCES.selfManaged,
    },
    {
      arguments: OWN_ARGUMENTS,
      level: "none",
      reason: "This launch template setting does not affect the nodes.",
      source: SOURCES.launchTemplates,
    },
    {
      arguments: ["default_version"],
      when: (context) => argumentAt(groupOf(context)?.after, VERSION) !== "$Default",
      level: "none",
      reason:
        "Changing the default version creates no new version. If the node group uses the default, the effect on nodes is listed under the node group.",
      source: SOURCES.launchTemplates,
    },
    {
      arguments: ["description"],
      when: rollsInNextPlan,
      level: "unknown",
      reason:
        "The launch template gets a new version, which this plan does not show. If the node group follows the latest version, the next apply replaces every node.",
      source: SOURCES.launchTemplates,
    },
    ...casesOf({ source: SOURCES.launchTemplates }, [
      {
        when: groupIsPinned,
        level: "none",
        reason:
          "The launch template gets a new version, but the node group stays on its current version. Every node is replaced when you move the group to the new version.",
      },
      {
        when: (context) => keepsTemplate(groupOf(context)),
        level: "unknown",
        reason:
          "The launch template gets a new version, and the node group uses an alias such as $Latest. This plan does not update the group, but its next update can replace every node.",
      },
      {
        level: "none",
        reason: "The launch template gets a new version. The effect on nodes is listed under the node group.",
      },
    ]),
    ...casesOf({ actions: ["replace", "delete"], source: SOURCES.launchTemplates }, [
      {
        when: (context) => !context.change.deposed && keepsTemplate(groupOf(context)),
        level: "unknown",
        reason:
          "The launch template is deleted while the node group still uses it. Existing nodes keep running, but later updates of the group may fail.",
      },
      { level: "none", reason: "No node group uses the old launch template after the apply." },
    ]),
  ],
);
