import { mapValues } from "../../design/collections";
import { hashOf } from "../../design/hash";
import { sortedKeys, writeJson } from "../../design/json-value";
import { baselineFrom } from "../../engine/predict/predict";
import type { Review } from "../../engine/review";
import { documentsIfAny } from "../../terraform/documents";
import {
  block,
  comment,
  file,
  movedBlock,
  outputBlock,
  resourceBlock,
  variableBlock,
} from "../../terraform/hcl";
import { documentFiles, wholePlanText } from "../../terraform/render/yaml";
import { external, map, type BundleFile } from "../../terraform/resources";
import { oldRootFile } from "../adoption/old-root";
import { movesOf, routeOf, whyNoMoves } from "../adoption/route";
import { destructiveActions } from "../approval/destructive-actions";
import type { StepFacts } from "../upgrade/step";
import { MANIFEST_FILE, MANIFEST_VERSION, OLD_ROOT_FILE, type Files, type Manifest } from "./manifest";
import { readme } from "./readme";

const MIN_TERRAFORM = "1.7.0";
const NO_BACKEND =
  "No backend is set, so the state is a local file. To share the state, set a backend in the design.";

/** A file with nothing in it is still written, so that unpacking a bundle over the last one leaves nothing stale. */
const fileOf = (blocks: string[][]) =>
  file(...(blocks.length > 0 ? blocks : [comment("This file is intentionally empty.")]));

export function terraformFiles(review: Pick<Review, "module" | "plan" | "baseline">): Files {
  const { module, plan, baseline } = review;
  const { source, version } = plan.provider;
  const provider = source.slice(source.indexOf("/") + 1);
  const { backend } = module;
  const route = routeOf(baseline);
  const safeRoute = route?.obstacle ? undefined : route;
  const moving =
    safeRoute?.kind === "same-state" || baseline?.state.unmoved ? baseline?.design.adopted : undefined;
  const moves = moving && !whyNoMoves(moving) ? movesOf(moving) : [];
  const resourcesIn = (name: BundleFile) =>
    fileOf(module.resources.filter((resource) => resource.file === name).map(resourceBlock));
  return {
    "versions.tf": file(
      block(
        "terraform",
        [],
        {
          required_version: `>= ${backend?.terraform ?? MIN_TERRAFORM}`,
          required_providers: { [provider]: map({ source, version }) },
        },
        backend ? block("backend", [backend.type], backend.body) : comment(NO_BACKEND),
      ),
    ),
    "providers.tf": file(block("provider", [provider], module.providerBody)),
    "variables.tf": fileOf((module.variables ?? []).map(variableBlock)),
    "network.tf": resourcesIn("network.tf"),
    "cluster.tf": resourcesIn("cluster.tf"),
    "node_pools.tf": resourcesIn("node_pools.tf"),
    "outputs.tf": fileOf(module.outputs.map(outputBlock)),
    "imports.tf": fileOf([
      ...moves.map(({ from, to }) => movedBlock(from, to)),
      ...plan.imports.map(({ address, id }) => block("import", [], { to: external(address), id })),
    ]),
    ...(safeRoute?.kind === "new-root" && { [OLD_ROOT_FILE]: oldRootFile(safeRoute.adopted) }),
  };
}

/** The files that Terraform, Helm and kubectl apply. */
export const appliedFiles = (review: Pick<Review, "module" | "plan" | "baseline">): Files => ({
  ...terraformFiles(review),
  ...documentFiles(review.plan),
});

export function bundleFiles(given: Review, origin?: { change?: string; step?: StepFacts | null }): Files {
  // An approval covers these files, so a newer snapshot must not change them.
  const { findings, impacts } = given.withoutSnapshot?.() ?? given;
  const review = { ...given, findings, impacts, live: undefined };
  const step = origin?.step ? { ...origin.step, ...origin.step.withoutSnapshot } : undefined;
  const { cloud, plan } = review;
  // Parsing puts the keys in schema order, so that equal designs give the same bytes.
  const design = cloud.schema.parse(review.design);
  const files: Files = {
    ...appliedFiles(review),
    "README.md": readme(review, step),
    "plan.txt": wholePlanText(cloud, plan),
    "slipway.json": writeJson(design),
  };
  const lost = new Set(destructiveActions(review).map(({ name }) => name));
  const resources = review.baseline?.state.resources.filter(({ address }) => lost.has(address)) ?? [];
  const documents = review.baseline?.state.documents?.filter(({ address }) => lost.has(address)) ?? [];
  const manifest: Manifest = {
    formatVersion: MANIFEST_VERSION,
    change: origin?.change,
    files: mapValues(files, hashOf),
    design,
    state: sortedKeys(baselineFrom(review).state),
    ...(resources.length + documents.length > 0 && {
      unconfirmed: sortedKeys({ resources, ...documentsIfAny(documents) }),
    }),
  };
  return { ...files, [MANIFEST_FILE]: writeJson(manifest) };
}
