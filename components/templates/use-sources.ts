import { useQueries } from "@tanstack/react-query";
import { useStore } from "zustand";
import { useEditor, useTemplateTeam } from "@/components/designer/context";
import type { Editor } from "@/components/designer/state/editor";
import { toastProblems } from "@/components/designer/toast-problems";
import { listOfPart, selectedPools, type Selection } from "@/components/fields/selection";
import type { Template } from "@/lib/api/templates";
import { groupBy } from "@/lib/design/collections";
import type { Design } from "@/lib/design/design";
import { memoize } from "@/lib/design/memoize";
import { formatPath, parsePath, valueAt, type Path } from "@/lib/design/path";
import { InputError } from "@/lib/design/problems";
import type { TemplateLink } from "@/lib/design/template-link";
import type { Cloud } from "@/lib/engine/cloud";
import { overridesOf, resetToTemplate } from "@/lib/workflows/templates/overrides";
import { fits, type TeamTemplate } from "@/lib/workflows/templates/template";
import { useTemplates, versionQuery } from "./queries";

/** The paths of the selected pools, or else the cluster's empty path. */
export const selectedPaths = (design: Design, selection: Selection): Path[] =>
  selection.pools.length > 0
    ? selectedPools(design, selection).map(({ name }) => [listOfPart(selection), name])
    : [[]];

export const linkAt = (design: Design, at: Path) =>
  valueAt(design, [...at, "template"]) as TemplateLink | undefined;

/** A selected pool or cluster, and what holds its link. A pool without a link of its own follows its cluster's. */
interface Follower {
  at: Path;
  linkedAt: Path;
}

/** One version of a template, and the part of the selection that follows it. */
export interface Source {
  link: TemplateLink;
  followers: Follower[];
  latest?: Template;
  /** Undefined until it has loaded, and null if the team has no such version for this kind of resource. */
  version?: TeamTemplate | null;
  error: Error | null;
}

const linksIn = memoize((design: Design, selection: Selection) => {
  const followers = selectedPaths(design, selection).flatMap((at) => {
    const linkedAt = linkAt(design, at) ? at : [];
    const link = linkAt(design, linkedAt);
    return link ? { at, linkedAt, link } : [];
  });
  const groups = groupBy(followers, ({ link, linkedAt }) => `${linkedAt.length} ${link.version} ${link.id}`);
  return [...groups.values()].flatMap((followers) => (followers[0] ? { ...followers[0], followers } : []));
});

/** The templates that the selection inherits from. */
export function useSources(): { editor: Editor; design: Design; sources: Source[] } {
  const editor = useEditor();
  const { design, selection } = useStore(editor.store);
  const templates = useTemplates(editor.cloud.id, useTemplateTeam());
  const linked = linksIn(design, selection).map(({ link, linkedAt, followers }) => ({
    link,
    followers,
    latest: templates.data?.find((template) => template.id === link.id && fits(template, design, linkedAt)),
  }));
  const versions = useQueries({
    queries: linked.map(({ link, latest }) => ({
      ...versionQuery(link),
      enabled: latest !== undefined && latest.version !== link.version,
    })),
  });
  const sources = linked.map(({ link, followers, latest }, i) => ({
    ...{ link, followers, latest },
    version: !latest ? templates.data && null : latest.version === link.version ? latest : versions[i]?.data,
    error: templates.error ?? versions[i]?.error ?? null,
  }));
  return { editor, design, sources };
}

const overridesAt = memoize((cloud: Cloud, design: Design, version: TeamTemplate, at: string) =>
  overridesOf(cloud, design, parsePath(at), version),
);

/** The overrides of each follower. Those of a cluster include its pools'. */
export const overridesIn = (cloud: Cloud, design: Design, { followers, version }: Source) =>
  version
    ? followers.map(({ at }) => ({
        at,
        version,
        overrides: overridesAt(cloud, design, version, formatPath(at)),
      }))
    : [];

/** Gives each path, or else all of `at`, its template's value, as one undo step. */
export function reset(editor: Editor, places: { at: Path; version: TeamTemplate; path?: Path }[]): void {
  try {
    const design = places.reduce(
      (edited, { at, version, path }) => resetToTemplate(editor.cloud, edited, at, version, path),
      editor.state.design,
    );
    toastProblems(editor, editor.edit(design));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    toastProblems(editor, error.problems);
  }
}
