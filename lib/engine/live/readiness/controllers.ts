import { uniqueBy } from "../../../design/collections";
import type { Design } from "../../../design/design";
import { memoize } from "../../../design/memoize";
import { listOf } from "../../../design/words";
import { TABLES_AS_OF } from "../../../kubernetes/controller-releases";
import {
  controllerOf,
  CONTROLLERS,
  releaseIn,
  sourceOf,
  splitImage,
  supportFor,
} from "../../../kubernetes/controllers";
import type { Snapshot } from "../../../kubernetes/snapshot/snapshot";
import type { Hit } from "../../checks/rule";
import { SOURCES } from "../../checks/sources";
import type { ReadinessRule } from "../live-cloud";
import { workloadName } from "../workload-words";
import { minorsOf, raisesMinor, specsInUse, VERSION_PATH } from "./context";

/** The folders of GKE's and AKS's own builds, and the namespaces in which they run them. */
const CLOUD_BUILD = /^(oss|containernetworking|gke-release|gke)\//;
const CLOUD_NAMESPACES = ["kube-system", "app-routing-system"];
/** Karpenter's Azure provider numbers its releases by itself. */
const OTHER_NUMBERING = /\b(aks|azure)[/-]karpenter/;

/** Each release of a controller that runs, once. */
const controllersIn = memoize((snapshot: Snapshot) => {
  const found = specsInUse(snapshot).flatMap(({ spec, workload }) =>
    // A Job may only borrow a controller's image for its command line.
    (["Job", "CronJob"].includes(workload.kind) ? [] : spec.images).flatMap((image) => {
      const { path, tag } = splitImage(image);
      const controller = controllerOf(path, workload.name);
      if (!controller) return [];
      const isCloudBuild = CLOUD_BUILD.test(path) || tag.includes("-gke");
      const isManaged =
        Boolean(controller.upgradedByCloud) && isCloudBuild && CLOUD_NAMESPACES.includes(workload.namespace);
      const release = OTHER_NUMBERING.test(path) ? undefined : releaseIn(tag);
      return { controller, image, release, isManaged, workload: workloadName(workload) };
    }),
  );
  return uniqueBy(
    found,
    ({ controller, release, isManaged }) => `${controller.name} ${release} ${isManaged}`,
  );
});

const NAMES = CONTROLLERS.map(({ name }) => name);

/** The controllers that the imported Terraform state installs with Helm, each with its support for this change. */
export function importedControllers(design: Design, move: { from: string; to: string }): string[] {
  return (design.adopted?.controllers ?? []).flatMap(({ name, version }) => {
    const controller = CONTROLLERS.find((own) => own.name === name);
    if (!controller) return [];
    const support = version && supportFor(controller, version, move).text;
    return `The imported Terraform state installs ${name}. ${support ?? `To check its version, see ${sourceOf(controller)}`}`;
  });
}

export const controllerVersions: ReadinessRule = {
  id: "controller-versions",
  severity: "error",
  title: "Common controllers support the new version",
  source: SOURCES.skew,
  applies: raisesMinor,
  needs: ["pods"],
  byHand: (operation) => [
    ...importedControllers(operation.before, minorsOf(operation)),
    `If the cluster runs ${NAMES.slice(0, -1).join(", ")} or ${NAMES.at(-1)}, check that each supports the new Kubernetes version. To see their images, run: kubectl get deployments,daemonsets -A -o wide`,
  ],
  check(context) {
    const found = controllersIn(context.snapshot);
    if (found.length === 0)
      return { evidence: [`No pod has an image of ${listOf(NAMES, Infinity).replace(" and ", " or ")}.`] };
    const [problems, notChecked, evidence] = [[] as Hit[], [] as string[], [] as string[]];
    const own = context.cloud.upgrades.controller;
    const planned = own?.version(context.before);
    const upgraded = planned === own?.version(context.design) ? undefined : planned;
    for (const { controller, image, release: running, isManaged, workload } of found) {
      const isUpgraded = upgraded !== undefined && controller.name === own?.name;
      const release = isUpgraded ? upgraded : running;
      if (isUpgraded) evidence.push(`An earlier step upgrades ${controller.name} to ${release}.`);
      const source = sourceOf(controller);
      if (isManaged)
        evidence.push(
          `${context.cloud.label} runs its own build of ${controller.name}, and upgrades it with the cluster.`,
        );
      else if (!release)
        notChecked.push(
          `${workload} runs ${controller.name}, but Slipway cannot tell the release from its image, ${image}. To check it, see ${source}`,
        );
      else {
        const { status, text } = supportFor(controller, release, minorsOf(context));
        if (status === "supported") evidence.push(text);
        else if (status === "unknown") notChecked.push(text);
        else
          problems.push({
            path: VERSION_PATH,
            message: text,
            source,
            severity: status === "afterwards" ? "warning" : "error",
          });
      }
    }
    return {
      problems,
      notChecked,
      evidence: [...evidence, `The projects' support tables were read in ${TABLES_AS_OF}.`],
    };
  },
};

export const retiredIngress: ReadinessRule = {
  id: "ingress-nginx-retired",
  severity: "warning",
  title: "The retired ingress-nginx controller is not in use",
  source: "https://kubernetes.io/blog/2025/11/11/ingress-nginx-retirement/",
  applies: raisesMinor,
  needs: ["pods"],
  // Without pods, the line about controllers already names it.
  byHand: () => [],
  check({ snapshot }) {
    const found = controllersIn(snapshot).filter(
      ({ controller, isManaged }) => controller.name === "ingress-nginx" && !isManaged,
    );
    if (found.length === 0) return undefined;
    const message =
      "The cluster runs ingress-nginx, which was retired in March 2026 and gets no more fixes. Move to the Gateway API or to another ingress controller.";
    return {
      problems: [{ path: VERSION_PATH, message }],
      evidence: found.map(({ workload, image }) => `${workload} runs ${image}.`),
    };
  },
};
