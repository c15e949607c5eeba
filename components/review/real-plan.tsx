import { useMutation } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { useRef } from "react";
import { api, apiPath } from "@/components/data/api";
import { ProblemList } from "@/components/data/design-file";
import { readFileBytes } from "@/components/data/read-file";
import { useCan } from "@/components/data/session";
import { BeforeAfter } from "@/components/plan/resource-row";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FileInput } from "@/components/ui/file-input";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { ShowMore } from "@/components/ui/show-more";
import { Time } from "@/components/ui/time";
import type { AttachedPlan, Submission } from "@/lib/api/reviews";
import { LIMITS } from "@/lib/design/limits";
import { refuseOverSize } from "@/lib/design/read-json";
import { readPlanFile } from "@/lib/terraform/plan/read-plan-file";
import { capitalize, plural } from "@/lib/design/words";
import type { Cloud } from "@/lib/engine/cloud";
import { actionsOf } from "@/lib/engine/plan-json";
import type { Plan } from "@/lib/terraform/plan/plan";
import { destroys, readRealPlan } from "@/lib/workflows/approval/real-plan";
import { holdsEncodedText } from "@/lib/terraform/base64";
import { differencesFrom, verbOf } from "@/lib/workflows/approval/verify";

const MAX_VALUES = 8;

function PlanComparison({
  cloud,
  predicted,
  attachment: { plan, by, at },
}: {
  cloud: Cloud;
  predicted: Plan;
  attachment: AttachedPlan;
}) {
  // The stored differences are those of the release that the plan was attached with, which may have missed some.
  const differences = differencesFrom(cloud, predicted, plan);
  const outside = plan.resources.filter(({ own, allowed }) => own || allowed);
  const allowed = outside.filter((resource) => resource.allowed).length;
  const mine = new Map(predicted.changes.map((change) => [change.address, actionsOf(change)]));
  const rows = plan.resources.filter(({ address, actions }) =>
    [actions, mine.get(address)].some((own) => own && own.join() !== "no-op"),
  );
  return (
    <div className="space-y-3">
      <Notice tone={differences.length > 0 ? "bad" : allowed > 0 ? "warn" : "good"}>
        <p className="font-medium">
          {differences.length > 0
            ? `${plural(differences.length, "difference")} from the predicted plan`
            : outside.length > 0
              ? `Terraform's plan matches the predicted plan. It also changes ${plural(outside.length, "resource")} that this change does not cover.`
              : "Terraform's plan contains only actions that Slipway predicted."}
        </p>
        {allowed > 0 && <p>The pipeline allowed {plural(allowed, "destructive action")} with --allow.</p>}
        <ShowMore items={differences} step={8}>
          {(shown) => shown.map((text, i) => <p key={i}>{text}</p>)}
        </ShowMore>
      </Notice>
      <div className="card overflow-hidden">
        <ShowMore items={rows} step={30}>
          {(shown) => (
            <div
              role="group"
              aria-label="Plan comparison"
              tabIndex={0}
              className="overflow-x-auto -outline-offset-2"
            >
              <table
                aria-label="The predicted plan and Terraform's plan"
                className="data-table min-w-176 table-fixed whitespace-normal!"
              >
                <thead>
                  <tr>
                    <th className="w-2/5">Resource</th>
                    <th className="w-40">Predicted</th>
                    <th>Terraform&apos;s plan</th>
                  </tr>
                </thead>
                <tbody className="align-top wrap-break-word [&_td]:py-2">
                  {shown.map(({ address, actions, own, allowed, values }) => (
                    <tr key={address}>
                      <td className="font-mono text-xs leading-5">{address}</td>
                      <td>
                        {allowed ? (
                          <Badge tone="warn" label="Allowed" />
                        ) : own && destroys(actions) ? (
                          <Badge tone="bad" label="Unexpected destroy" />
                        ) : own ? (
                          <Badge label="Not managed by Slipway" />
                        ) : (
                          capitalize(verbOf(mine.get(address) ?? ["not in the plan"]))
                        )}
                      </td>
                      <td>
                        <span className="text-ink">{capitalize(verbOf(actions))}</span>
                        {actions.join() === "update" &&
                          values.slice(0, MAX_VALUES).map(({ path, before, after }) => (
                            <span key={path} className="block font-mono text-xs">
                              {path}:{" "}
                              {holdsEncodedText(path) ? (
                                "changes"
                              ) : (
                                <BeforeAfter before={JSON.stringify(before)} after={JSON.stringify(after)} />
                              )}
                            </span>
                          ))}
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
          )}
        </ShowMore>
        <p className="border-t px-4 py-2 text-xs wrap-anywhere text-faint">
          From Terraform {plan.terraform}, attached by {by} <Time at={at} />.
        </p>
      </div>
    </div>
  );
}

export function RealPlanSection({
  cloud,
  teamId,
  submission,
}: {
  cloud: Cloud;
  teamId: string;
  submission: Submission;
}) {
  const input = useRef<HTMLInputElement>(null);
  const { id, review, realPlan } = submission;
  const attach = useMutation({
    async mutationFn(file: File) {
      refuseOverSize(file.size, LIMITS.planBytes);
      const shown = readPlanFile(await readFileBytes(file));
      return api("PUT", apiPath`/submissions/${id}/real-plan`, readRealPlan(cloud, review.plan, shown));
    },
  });
  const button = useCan(teamId)("editor") && (
    <Button small icon={Paperclip} busy={attach.isPending} onClick={() => input.current?.click()}>
      Attach a plan
    </Button>
  );
  return (
    <Section title="Terraform's own plan" aside={button}>
      <FileInput ref={input} label="Terraform plan file" onFiles={([file]) => attach.mutate(file)} />
      <div className="space-y-3">
        {attach.error && (
          <Notice tone="bad">
            <ProblemList error={attach.error} />
          </Notice>
        )}
        {realPlan ? (
          <PlanComparison cloud={cloud} predicted={review.plan} attachment={realPlan} />
        ) : (
          <p className="card px-4 py-3 text-faint">
            Attach the output of <code className="font-mono text-xs">terraform show -json</code> to compare it
            with Slipway&apos;s predicted plan. Sensitive values are removed in your browser.
          </p>
        )}
      </div>
    </Section>
  );
}
