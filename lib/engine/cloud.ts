import type { Design } from "../design/design";
import type { Module } from "../terraform/resources";
import type { Rule } from "./checks/rule";
import type { Catalog, Compiler, DesignFormat, Modeler } from "./cloud-parts";
import type { DocumentContext, Impact, ImpactRule } from "./impact/rule";
import type { UpgradePolicy } from "./upgrade/policy";

/** Everything that Slipway knows of one cloud. Nothing outside `lib/clouds/` branches on its id. */
export interface Cloud<D extends Design = Design>
  extends DesignFormat<D>, Modeler<D>, Catalog<D>, Compiler<D> {
  /** The last template is the smallest valid design, for starting from scratch. The designer loads none. */
  templates: Template<D>[];
  presets: Preset<D>[];
  rules: Rule<D>[];
  impacts: ImpactRule[];
  /** The impacts on Karpenter pools, and of the other YAML. Left out on a cloud that has none. */
  documentImpacts?(context: DocumentContext): Impact[];
  /** The steps and prerequisites for the bundle's README. */
  guide(design: D, before?: D): Guide;
  upgrades: UpgradePolicy<D>;
  /**
   * Set on a cloud that was loaded without its extras, as the designer does to keep within its size limit. Such a cloud
   * must not review a design that needs them, or a state that has documents.
   */
  extras?: DeferredExtras<D>[];
}

interface DeferredExtras<D extends Design> {
  /** The `documents` extras are also needed for a state that has documents. */
  id: "documents" | "nodes";
  areNeededFor(design: D): boolean;
  load(): Promise<CloudExtras<D>>;
}

/** The checks, impact rules and resources of features that most designs do not use. */
export interface CloudExtras<D extends Design = Design> extends Pick<Cloud<D>, "rules" | "documentImpacts"> {
  /** Adds to what the cloud's core has compiled. */
  compile?(design: D, compiled: Module): Module;
}

export const withExtras = <D extends Design>(
  { extras: _, ...core }: Cloud<D>,
  extras: CloudExtras<D>[],
): Cloud<D> =>
  extras.reduce<Cloud<D>>(
    (cloud, { compile, ...own }) => ({
      ...cloud,
      ...own,
      rules: [...cloud.rules, ...own.rules],
      compile: compile ? (design, prior) => compile(design, cloud.compile(design, prior)) : cloud.compile,
    }),
    core,
  );

export interface Template<D extends Design = Design> {
  id: string;
  title: string;
  summary: string;
  design: D;
}

export interface Preset<D extends Design = Design> {
  id: "general" | "spot" | "gpu" | "memory" | "arm" | "tpu" | "windows";
  title: string;
  summary: string;
  /** Its name is a suggestion, which the caller makes unique. */
  pool(design: D): D["pools"][number];
}

export interface Guide {
  /** How to give Terraform credentials, as a shell command. */
  signIn: string;
  /** What must exist before the bundle is applied. Markdown, with a user's text escaped. */
  prerequisites: string[];
  /** The command that points kubectl at the cluster, as words to be quoted for a shell. */
  connect: string[];
}
