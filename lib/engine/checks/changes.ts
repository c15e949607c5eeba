import { dequal as equal } from "dequal";
import { argumentName } from "../../design/arguments";
import { assumedValues } from "../../design/assumed";
import { versionOf } from "../../design/design";
import { NEW_POOL, parsePath, poolNamed, valueAt, withPoolIndex } from "../../design/path";
import { listOf } from "../../design/words";
import { clusterChange } from "../../terraform/plan/plan";
import { templateValueEdits } from "../adoption/imported-values";
import { variableEdits } from "../adoption/variables";
import { fieldFor } from "../field-for-argument";
import type { Rule } from "./rule";
import { SOURCES } from "./sources";

/** Rules about a change itself, which apply to every cloud. */

const protection: Rule = {
  id: "protection",
  severity: "error",
  title: "A cluster with deletion protection must not be replaced or retired",
  source: SOURCES.lifecycle,
  designOnly: true,
  binding: true,
  *check({ cloud, design, before, plan }) {
    const change = clusterChange(plan);
    if (!before?.cluster.deletionProtection || !change) return;
    const advice = "Turn off deletion protection in a separate change and apply that change first.";
    if (change.action === "delete")
      yield {
        path: ["cluster", "deletionProtection"],
        message: `${before.name} has deletion protection, so it cannot be destroyed. ${advice}`,
      };
    if (change.action !== "replace") return;
    const forcing = change.causes.flatMap((cause) => (cause.kind === "argument" ? [cause.path] : []));
    // An argument can change because of another field. For example, a network can be named after its cluster.
    const fields = forcing.map((argument) => fieldFor(cloud, design, change, argument) ?? ["cluster"]);
    // A renamed pool has no namesake in the baseline, so it is compared with the pool that had its position.
    const edited = fields.find(
      (path) => !equal(valueAt(before, withPoolIndex(design, path)), valueAt(design, path)),
    );
    yield {
      path: edited ?? fields[0] ?? ["cluster"],
      message: `Changing ${listOf(forcing.map(argumentName))} replaces ${before.name}, which has deletion protection. Undo the edit, or ${advice.toLowerCase()}`,
    };
  },
};

const rename: Rule = {
  id: "pool-rename",
  severity: "warning",
  title: "Renaming a node pool destroys its nodes",
  source: SOURCES.providerModel,
  *check({ before, design, plan }) {
    for (const { from, to } of plan.renames) {
      // With create_before_destroy, Terraform does wait for the new pool.
      if (plan.pools.some(({ source, createFirst }) => source.pool === to && createFirst)) continue;
      // The old pool returns to its place, and the new one goes last.
      const edits = [
        { path: ["pools", to], value: poolNamed(before, from) },
        { path: NEW_POOL, value: poolNamed(design, to) },
      ];
      yield {
        path: ["pools", to, "name"],
        message: `Renaming ${from} to ${to} destroys ${from} and its nodes, and Terraform does not wait for ${to} to be ready. If ${from} runs workloads, keep both pools in this change, drain ${from}, and remove it in a later change.`,
        fix: { label: `Keep ${from} alongside ${to}`, edits },
      };
    }
  },
};

const noEffect: Rule = {
  id: "no-effect",
  severity: "warning",
  title: "An edited setting does not change the Terraform plan",
  source: SOURCES.schemas,
  designOnly: true,
  *check({ cloud, design, plan }) {
    for (const change of plan.changes)
      for (const path of change.kept)
        yield {
          path: fieldFor(cloud, design, change, path) ?? ["cluster"],
          message: `This edit has no effect in Terraform: ${change.address} keeps its current ${argumentName(path)}.`,
        };
  },
};

const leftBehind: Rule = {
  id: "version-left-behind",
  severity: "note",
  title: "A Kubernetes version change leaves some node pools on their old version",
  source: SOURCES.skew,
  designOnly: true,
  *check({ cloud, design, before }) {
    if (!before || design.retired) return;
    const [was, now] = [before, design].map((side) => versionOf(side, {}));
    if (was === now && before.cluster.version === design.cluster.version) return;
    const target = was === now ? design.cluster.version : now;
    const behind = cloud
      .clusterModel(design)
      .pools.filter(({ version }) => version !== undefined && version !== target);
    if (behind.length === 0) return;
    const pools = behind.map(
      ({ name, version, pinned }) => `${name} (${pinned ? "pinned to" : "on"} ${version})`,
    );
    yield {
      path: ["cluster", before.cluster.version === design.cluster.version ? "nodeVersion" : "version"],
      message: `The change to Kubernetes ${target} does not upgrade ${listOf(pools, 12)}.`,
    };
  },
};

const localState: Rule = {
  id: "no-backend",
  severity: "note",
  title: "The Terraform state should be stored in a remote backend",
  source: SOURCES.backends,
  designOnly: true,
  *check({ cloud, design, module }) {
    if (!module.backend && !design.retired)
      yield {
        path: cloud.fields.find(({ path }) => path[0] === "backend")?.path ?? ["backend"],
        message:
          "No state backend is set, so Terraform keeps its state in a local file. Set a remote backend if more than one person runs Terraform.",
      };
  },
};

const adoptFirst: Rule = {
  id: "adopt-first",
  severity: "error",
  title: "A resource must not be removed before Terraform has imported it",
  source: SOURCES.imports,
  designOnly: true,
  binding: true,
  *check({ plan, baseline }) {
    for (const { address, action } of baseline?.state.unimported ? plan.changes : [])
      if (action === "delete" && baseline?.state.unimported?.includes(address))
        yield {
          path: ["pools"],
          message: `${address} is not in the Terraform state yet, so removing it now would leave it running. Keep the resource in this change so that Terraform imports it, and remove it in the next change.`,
        };
  },
};

const placeholder: Rule = {
  id: "assumed-value",
  severity: "error",
  title:
    "A placeholder network value from an import must be replaced with the real value before Terraform uses it",
  source: SOURCES.imports,
  designOnly: true,
  *check({ design, plan }) {
    for (const { field = "", value } of assumedValues(design)) {
      if (typeof value !== "string" || !field.startsWith("network.")) continue;
      const holds = (values?: object) => JSON.stringify(values ?? {}).includes(JSON.stringify(value));
      const change = plan.changes.find(
        ({ action, before, after }) => action !== "no-op" && holds(after) && !holds(before),
      );
      if (change)
        yield {
          path: parsePath(field),
          message: `${value} is a placeholder, because the imported files did not give this value. This change would write it to ${change.address}. Enter the real value.`,
        };
    }
  },
};

const lostVariable: Rule = {
  id: "renamed-pool-variables",
  severity: "error",
  title:
    "A renamed node pool must keep the Terraform variables and launch template values that it was imported with",
  source: SOURCES.imports,
  designOnly: true,
  *check({ cloud, design, plan }) {
    const addressOf = (pool: string) =>
      plan.changes.find(({ source }) => source.main && source.pool === pool)?.address ?? "";
    for (const { from, to } of plan.renames) {
      const edits = variableEdits(design, addressOf(from), addressOf(to));
      if (edits.length > 0)
        yield {
          path: ["pools", to, "name"],
          message: `${from} reads ${listOf(edits.map(({ path }) => String(path.at(-1))))} from Terraform variables, and ${to} would not. To keep the same values, open the design's JSON and, under "kept", copy those entries from ${addressOf(from)} to ${addressOf(to)}. Delete the entries instead only if ${to} does not need the values.`,
          fix: { label: `Make ${to} use the same variables`, edits },
        };
      const values = templateValueEdits(cloud, design, { from, to });
      if (values.length > 0)
        yield {
          path: ["pools", to, "name"],
          severity: "warning",
          message: `The launch template of ${from} has imported values for ${listOf(values.map(({ path }) => String(path.at(-1))))}. The new template of ${to} would have Slipway's defaults instead.`,
          fix: { label: `Give ${to} the same values`, edits: values },
        };
    }
  },
};

export const CHANGE_RULES = [
  protection,
  adoptFirst,
  placeholder,
  rename,
  lostVariable,
  noEffect,
  leftBehind,
  localState,
];
