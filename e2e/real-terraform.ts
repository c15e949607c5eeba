import which from "which";
import { simulateApply } from "../scripts/terraform/apply";
import { withSandbox } from "../scripts/terraform/sandbox";

/** micromamba installs the pinned Terraform. In CI, a missing one fails the test. */
export const hasTerraform = which.sync("micromamba", { nothrow: true }) !== null || Boolean(process.env.CI);

type Files = Record<string, string>;

/** What real Terraform plans for the bundle `after`, once the bundle `before` has been applied. */
export const realPlan = (before: Files, after: Files) =>
  withSandbox(async (sandbox) => {
    const workspace = await sandbox.workspace(before);
    await workspace.init();
    await simulateApply(workspace);
    await workspace.write(after);
    return workspace.plan();
  });
