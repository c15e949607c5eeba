import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { version } from "../../package.json";
import { ApiError } from "../api/errors";
import { CLOUD_IDS } from "../clouds/registry";
import { describeProblem } from "../design/problems";
import { LEVELS } from "../engine/impact/rule";
import { StartError } from "../server/launch/start-error";
import { UsageError } from "./inputs";
import { check, exportBundle, plan } from "./review-commands";
import { reviewFiles } from "./review-files";
import { printable, type Terminal } from "./terminal";

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

/** A command's code. It takes the arguments and then the options, and may return an exit code. */
type Handler = (terminal: Terminal, ...args: never[]) => Promise<number | void>;

const STANDARD: Terminal = {
  out: (text) => void process.stdout.write(text),
  error: (text) => void process.stderr.write(text),
  columns: process.stdout.columns || undefined,
};

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number of 1 or more.");
  return Number(text);
}

const several = (value: string, earlier: string[] = []) => [...earlier, value];

function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give this option only once.");
  return value;
}

const CHECK_WORKLOADS =
  "check the change against a snapshot of the running cluster, from slipway collect or kubectl get -o json";

const ADOPT = "move a cluster that was imported from a Terraform state into a new, separate root module";

const OVERWRITE = "replace files that were edited by hand, or that Slipway did not write";
const LINK = [
  "--link <url>",
  "the URL of the pull request that the plan was submitted for; use it instead of CHANGE",
] as const;
const DATA_DIR = [
  "--data-dir <folder>",
  "the folder of the embedded database; ignored if DATABASE_URL is set",
] as const;

/** Each command's own code is loaded when it runs, so that `plan` starts quickly. */
function commands(program: Command, terminal: Terminal, end: (code: number) => void): void {
  const command = (usage: string, description: string) =>
    program.command(usage).description(description).allowExcessArguments(false);
  const lazy = (load: () => Promise<Handler>) =>
    async function (this: Command) {
      const options = { ...program.opts(), ...this.opts() };
      const args = [...this.processedArgs, options] as never[];
      end((await (await load())(terminal, ...args)) ?? 0);
    };
  const reviewing = (name: string, description: string) =>
    command(name, description)
      .usage("[BEFORE] AFTER [options]")
      .argument(
        "<BEFORE>",
        "the cluster as it is now: a design file, or the folder of an exported bundle (its Terraform files); omit it for a new cluster, or when --out already contains the cluster's bundle",
      )
      .argument("[AFTER]", "the design file that describes the cluster after the change")
      .option(
        "--beside <design>",
        "the design file of another cluster, to check for overlapping CIDR ranges; can be repeated",
        several,
      )
      .option(
        "--reserved <range>",
        "a CIDR range that the cluster must not overlap; can be repeated",
        several,
      )
      .option("--snapshot <file>", CHECK_WORKLOADS, once);

  const formats = (own: Command, json: string) =>
    own
      .option("--json", json)
      .addOption(new Option("--markdown", "print Markdown for a pull request comment").conflicts("json"))
      .option(
        "--root <name>",
        "the name of the Terraform root module, so that each root gets a separate pull request comment",
      );

  formats(
    command(
      "review <PLAN>",
      "show what a Terraform plan does to its clusters; PLAN is a file with the output of terraform show -json, or - for standard input",
    ),
    "print JSON",
  )
    .addOption(
      new Option(
        "--fail-on <level>",
        "exit with code 1 if a workload impact is at or above this level; the levels are listed from mildest to worst",
      )
        .choices(LEVELS)
        .default("undrained"),
    )
    .option(
      "--waive <rule>",
      "accept the findings of this rule ID, so that they do not fail the review; can be repeated",
      several,
    )
    .option("--snapshot <file>", `${CHECK_WORKLOADS}; repeat it for each cluster in the plan`, several)
    .option("--notes", "print every note in full, even for a new cluster that has many")
    .option(
      "--submit",
      "submit the plan to a Slipway server for approval, as one change per affected cluster; needs SLIPWAY_URL and SLIPWAY_TOKEN",
    )
    .option(
      "--link <url>",
      "with --submit, the URL of the pull request; a newer plan with the same URL replaces the earlier plan",
    )
    .action(lazy(async () => (await import("./review-plan")).reviewPlan));
  formats(
    reviewing("plan", "predict what Terraform will do for a design, without running Terraform"),
    "print JSON, with resource_changes as in terraform show -json",
  )
    .usage("[BEFORE] AFTER [options], or FOLDER --base GIT_REF [options]")
    .option(
      "--base <ref>",
      "compare a folder of exported Terraform with its version at this branch, tag or commit",
    )
    .action(lazy(async () => plan));
  reviewing(
    "check",
    "print a design's errors, warnings and notes; exit with code 1 on an error, or if a folder's .tf files do not match its design",
  )
    .usage("[BEFORE] AFTER [options], or FOLDER [options]")
    .action(lazy(async () => check));
  reviewing("export", "write a design's bundle: its Terraform files, predicted plan and README")
    .requiredOption("--out <folder>", "the folder to write the Terraform files to")
    .option("--adopt", ADOPT)
    .option("--force", "export even if the design has errors")
    .option("--overwrite", OVERWRITE)
    .action(async (first, second, options) =>
      end(await exportBundle(terminal, await reviewFiles(first, second, options), second ?? first, options)),
    );

  command(
    "import <FILE...>",
    "print a design for an existing cluster, from its Terraform state or the output of gcloud, az or aws",
  )
    .option("--cluster <name>", "the cluster to import, if the files describe several")
    .option(
      "--keep <name>",
      "store the value of this variable in the design, instead of leaving it as a Terraform variable; can be repeated",
      several,
    )
    .option(
      "--preview",
      "print the launch templates' user data instead of the design, to decide what to keep",
    )
    .action(lazy(async () => (await import("./import")).importFiles));
  command(
    "upgrade <DESIGN>",
    "plan a Kubernetes version upgrade, and write the Terraform for each step; DESIGN is a design file or a folder of exported Terraform",
  )
    .requiredOption(
      "--to <version>",
      "the Kubernetes version to upgrade to, as a minor version or an exact patch version",
    )
    .requiredOption(
      "--out <folder>",
      "the folder to write the runbook to, with a numbered subfolder for each step",
    )
    .option("--adopt", ADOPT)
    .option(
      "--hold <pool=reason>",
      "keep a node pool at its current version; if you also give --roll or --sibling for it, it is upgraded once the version skew limit requires that",
      several,
    )
    .option(
      "--patch <version>",
      "the exact patch version to use for an intermediate minor version; can be repeated",
      several,
    )
    .option(
      "--sibling <pool>",
      "upgrade this node pool by creating a second (sibling) pool on the new version, and removing the old pool in a later step",
      several,
    )
    .option(
      "--roll <pool>",
      "upgrade this node pool in place; this is the default, unless the design gives a reason for pinning the pool's version",
      several,
    )
    .option(
      "--snapshot <file>",
      "check each step against a snapshot of the running cluster, and exit with code 1 if one is blocked",
      once,
    )
    .option("--waive <rule>", "accept the failed checklist lines of this rule; can be repeated", several)
    .action(lazy(async () => (await import("./upgrade")).upgrade));

  command(
    "collect [DESIGN]",
    "write a snapshot of a running cluster, using read-only kubectl and gcloud, az or aws commands; DESIGN is the cluster's design file or folder of exported Terraform, and without it the cluster is that of the flags or of the kubectl context",
  )
    .option(
      "--out <file>",
      "the file to write, or - for standard output; without --push, the default is snapshot.json",
    )
    .option("--push", "send the snapshot to a Slipway server; needs SLIPWAY_URL and SLIPWAY_TOKEN")
    .option("--dry-run", "print the commands instead of running them")
    .option("--context <name>", "the kubectl context to use, instead of the current context")
    .option("--trust-context", "accept a context that reaches the cluster through a proxy or a tunnel")
    .addOption(new Option("--cloud <cloud>", "the cluster's cloud").choices(CLOUD_IDS))
    .option("--cluster <name>", "the cluster's name")
    .option("--location <name>", "the region or zone of a GKE cluster, or the region of an EKS cluster")
    .addOption(
      new Option("--resource-group <name>", "the resource group of an AKS cluster").conflicts("location"),
    )
    .option("--account <id>", "the cluster's Google Cloud project, Azure subscription or AWS account")
    .action(lazy(async () => (await import("./collect")).collect));

  command(
    "ready <ROUND>",
    "print a round's changes that can be applied now, as a JSON array for a job matrix; needs SLIPWAY_URL and SLIPWAY_TOKEN",
  )
    .option("--limit <number>", "print at most this many changes", count)
    .action(lazy(async () => (await import("./ready")).ready));
  command(
    "pull <CHANGE>",
    "download the Terraform files of an approved change; needs SLIPWAY_URL and SLIPWAY_TOKEN",
  )
    .requiredOption("--out <folder>", "the folder to write the Terraform files to")
    .option("--overwrite", OVERWRITE)
    .action(lazy(async () => (await import("./pipeline")).pull));
  command(
    "verify <PLAN> [FOLDER|CHANGE]",
    "check that a Terraform plan (the output of terraform show -json) matches what was approved; exit with code 1 if it differs",
  )
    .option(...LINK)
    .option(
      "--allow <address>",
      "let Terraform destroy or replace this resource, which the approval does not cover; can be repeated",
      several,
    )
    .option("--attach", "attach Terraform's plan to the change in Slipway, with sensitive values removed")
    .action(lazy(async () => (await import("./pipeline")).verify));
  command(
    "applied [FOLDER|CHANGE]",
    "record that exported Terraform or a submitted plan was applied; safe to repeat",
  )
    .option(...LINK)
    .option("--root <name>", "with --link, record only the changes that were submitted with this --root")
    .option(
      "--done <address>",
      "after a failed apply, a resource whose change completed; can be repeated",
      several,
    )
    .option(
      "--destroyed <address>",
      "after a failed apply, a resource that was destroyed but not recreated; can be repeated",
      several,
    )
    .action(lazy(async () => (await import("./applied")).applied));

  command(
    "backup <FILE>",
    "back up all of the server's data to one file; works whether or not the server is running",
  )
    .option(...DATA_DIR)
    .action(lazy(async () => (await import("./admin")).runBackup));
  command("restore <FILE>", "restore the server's data from a backup file")
    .option(...DATA_DIR)
    .option("--overwrite", "replace the existing data")
    .action(lazy(async () => (await import("./admin")).runRestore));
  command("reset-password <EMAIL>", "reset an account's password, and print the new password")
    .option(...DATA_DIR)
    .action(lazy(async () => (await import("./admin")).runResetPassword));
}

/** Exit code 1 means that the operation was refused, and 2 means invalid input or setup. */
function exitCodeOf(error: unknown): number | undefined {
  if (error instanceof ApiError) return ["not_approved", "conflict", "stale"].includes(error.code) ? 1 : 2;
  return error instanceof StartError ? 1 : error instanceof UsageError ? 2 : undefined;
}

/** Runs the command line, and gives its exit code. `argv` is what follows the program's name. */
export async function main(argv: string[], terminal = STANDARD): Promise<number> {
  let code = 0;
  const program = new Command("slipway")
    .description(
      "Design GKE, AKS and EKS clusters, and see what Terraform will do. Run slipway with no command to start the dashboard.",
    )
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: terminal.out, writeErr: terminal.error })
    .version(version)
    .option("--port <number>", "the port to listen on", port)
    .option("--host <address>", "the address to listen on")
    .option(...DATA_DIR)
    .argument("[command]")
    .usage("[options] [command]")
    .allowExcessArguments()
    .action(async (unknown: string | undefined, options) => {
      if (unknown !== undefined)
        throw new UsageError(`Unknown command ${JSON.stringify(unknown)}. See slipway --help.`);
      await (await import("../server/launch/serve")).serve(options);
    });
  commands(program, terminal, (own) => (code = own));

  try {
    await program.parseAsync(argv, { from: "user" });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const exitCode = exitCodeOf(error);
    if (exitCode === undefined) throw error;
    const details =
      error instanceof ApiError && error.fields.length > 1 ? error.fields.map(describeProblem) : [];
    terminal.error(printable(`${[(error as Error).message, ...details].join("\n")}\n`));
    return exitCode;
  }
}
