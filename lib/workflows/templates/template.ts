/** A team template, and the links to it. `at` is the path of what follows one: `["pools", "apps"]`, or `[]` for the cluster. */
import type { Design } from "../../design/design";
import { poolsIn, type AnyPool } from "../../design/edit";
import { applyEdits, isPoolList, POOL_LISTS, valueAt, type Path, type PoolList } from "../../design/path";
import type { TemplateLink } from "../../design/template-link";

export const TEMPLATE_KINDS = ["pool", "karpenterPool", "cluster"] as const;
export type TemplateKind = (typeof TEMPLATE_KINDS)[number];

/** What can be linked to a template. */
export type Holder = Design | AnyPool;

/** One version of a template. Its values are a whole, valid pool or design, without any cluster's own settings. */
export interface TeamTemplate extends TemplateLink {
  cloud: string;
  kind: TemplateKind;
  values: Holder;
}

export const LIST_OF_KIND = { pool: "pools", karpenterPool: "karpenterPools", cluster: undefined } as const;

export const listAt = ([list]: Path): PoolList | undefined => (isPoolList(list) ? list : undefined);

export const kindAt = (at: Path): TemplateKind =>
  TEMPLATE_KINDS.find((kind) => LIST_OF_KIND[kind] === listAt(at)) ?? "cluster";

export const holderAt = (design: Design, at: Path) => valueAt(design, at) as Holder | undefined;

export const linkTo = ({ id, name, version }: TemplateLink): TemplateLink => ({ id, name, version });

/** The cluster's link, and then those of its pools. */
export function linksOf(design: Design): { at: Path; link: TemplateLink }[] {
  const ofPools = POOL_LISTS.flatMap((list) =>
    poolsIn(design, list).flatMap(({ name, template }) =>
      template ? { at: [list, name], link: template } : [],
    ),
  );
  return design.template ? [{ at: [], link: design.template }, ...ofPools] : ofPools;
}

/** Links or unlinks. No value changes, so whatever differs from the template becomes an override. */
export const withLink = (design: Design, at: Path, template: TemplateLink | undefined): Design =>
  applyEdits(design, [{ path: [...at, "template"], value: template && linkTo(template) }]);

/** A design file can link to anything, such as a template of another kind or cloud. */
export const fits = ({ cloud, kind }: Pick<TeamTemplate, "cloud" | "kind">, design: Design, at: Path) =>
  cloud === design.cloud && kind === kindAt(at);

export const versionIn = (versions: TeamTemplate[], link: TemplateLink | undefined) =>
  versions.find(({ id, version }) => id === link?.id && version === link.version);

/**
 * Links each of `paths`, except those that already follow one of the template's `versions`. A newer link would turn the
 * values that they are behind on into overrides.
 */
export const withLinks = (design: Design, paths: Path[], to: TemplateLink, versions: TeamTemplate[]) =>
  paths
    .filter((at) => versionIn(versions, holderAt(design, at)?.template)?.id !== to.id)
    .reduce((linked, at) => withLink(linked, at, to), design);
