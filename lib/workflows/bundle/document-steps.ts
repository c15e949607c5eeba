/** The steps for the parts of a bundle that Helm and kubectl apply. */
import { uniqueBy } from "../../design/collections";
import type { Design } from "../../design/design";
import { valueAt } from "../../design/path";
import type { Review } from "../../engine/review";
import {
  changedDocuments,
  kindOf,
  nameOf,
  type DocumentChange,
  type HelmChart,
} from "../../terraform/documents";
import { destroyedCluster, type Action } from "../../terraform/plan/plan";
import { shellWord } from "../../terraform/quote";

const command = (...words: string[]) => words.map(shellWord).join(" ");

const isPool = (change: DocumentChange) => kindOf(change) === "NodePool";
const isRemoved = ({ action, forgotten }: DocumentChange) =>
  !forgotten && (action === "delete" || action === "replace");

/** Other operators have a NodePool too, so the kind is given with its API group. */
function deleteCommand(change: DocumentChange): string {
  const [group] = String(change.before?.value.apiVersion as string).split("/");
  const object = `${kindOf(change).toLowerCase()}.${group}/${nameOf(change)}`;
  return command("kubectl", "delete", object, "--cascade=foreground", "--ignore-not-found");
}

/** The CRDs' release is left installed, because removing it would delete every NodePool in the cluster. */
function uninstallCommand(change: DocumentChange): string {
  const { namespace = "" } = change.before?.chart ?? {};
  return command("helm", "uninstall", nameOf(change), "--namespace", namespace, "--ignore-not-found");
}

function installCommands(change: DocumentChange, { url, crdUrl, version, namespace }: HelmChart): string[] {
  const install = (name: string, chart: string, ...more: string[]) =>
    command(
      ...["helm", "upgrade", "--install", name, chart, "--version", version],
      ...["--namespace", namespace, "--create-namespace", ...more, "--wait"],
    );
  return [
    // The controller's chart may have installed the CRDs first, or their release may have been in another namespace.
    ...(crdUrl ? [install(`${nameOf(change)}-crd`, crdUrl, "--take-ownership")] : []),
    install(nameOf(change), url, "--values", change.file),
  ];
}

/** A node class cannot go while it has nodes, and only the controller deletes those. */
const removalCommands = (changes: DocumentChange[]) => [
  ...changes.filter(isPool).map(deleteCommand),
  ...changes.filter((change) => !isPool(change) && !change.before?.chart).map(deleteCommand),
  ...changes.filter(({ before }) => before?.chart).map(uninstallCommand),
];

const WAITS =
  "Deleting a NodePool drains and deletes all of its nodes, and the command waits until they are gone.";

interface DocumentStep {
  text: string;
  commands: string[];
}

/**
 * The steps for before and after Terraform's apply. Karpenter needs its controller and its permissions to delete
 * nodes, and the nodes need their role to be drained, so removals come first if any of those goes away.
 * Otherwise they come last, when the new pools can take the pods.
 */
export function documentSteps(review: Review): { before?: DocumentStep; after?: DocumentStep } {
  const { cloud, design, baseline, plan, unreviewed } = review;
  // Each command is harmless to repeat, so those that are needed only if the baseline is wrong are given too.
  const changes = [unreviewed?.ifWrong.plan ?? {}, plan].flatMap(changedDocuments);
  const removed = uniqueBy(changes.filter(isRemoved), ({ address }) => address);
  const written = uniqueBy(
    changes.filter(({ after }) => after),
    ({ file }) => file,
  );
  if (changes.length === 0) return {};

  const old = baseline?.design ?? design;
  const deletedNames = plan.changes.flatMap(
    ({ action, before }) => (action === "delete" && before?.name) || [],
  );
  const losesRole = ({ before }: DocumentChange) =>
    deletedNames.some((name) => name === valueAt(before?.value, ["spec", "role"]));
  const goesFirst =
    removed.some(losesRole) ||
    destroyedCluster(plan) !== undefined ||
    removed.some(({ before }) => before?.chart) ||
    cloud.karpenter?.manager(design) === undefined;
  const removals = (action: Action) =>
    goesFirst ? [] : removalCommands(removed.filter((one) => one.action === action));
  const installs = written.flatMap((change) =>
    change.after?.chart ? installCommands(change, change.after.chart) : [],
  );
  const commands = [
    ...installs,
    ...removals("replace"),
    ...written.flatMap(({ after, file }) => (after?.chart ? [] : command("kubectl", "apply", "-f", file))),
    ...removals("delete"),
  ];
  const step = (target: Design, sentences: (string | false)[], lines: string[]) =>
    lines.length > 0
      ? {
          text: sentences.filter(Boolean).join(" "),
          commands: [command(...cloud.guide(target).connect), ...lines],
        }
      : undefined;
  const deletesPool = removed.some(isPool);
  return {
    before: step(
      old,
      [
        "If the plan is as expected, first run these commands, while Karpenter can still delete its nodes. Terraform does not know those nodes, and would leave them running.",
        deletesPool && WAITS,
      ],
      goesFirst ? removalCommands(removed) : [],
    ),
    after: step(
      design,
      [
        "Terraform does not apply the YAML files. When it has finished, run these commands, or have your GitOps tool make the same changes.",
        installs.length > 0 && "They need Helm 3.17 or later.",
        deletesPool && !goesFirst && WAITS,
      ],
      commands,
    ),
  };
}
