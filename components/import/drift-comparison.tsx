import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleHelp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { withoutPaths } from "@/components/data/without-paths";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { Empty } from "@/components/ui/states";
import type { RecordedDrift } from "@/lib/api/drift";
import type { Revision } from "@/lib/api/revisions";
import type { Design } from "@/lib/design/design";
import type { Cloud } from "@/lib/engine/cloud";
import { findDrift, type Drift, type DriftChoices, type NotChecked } from "@/lib/workflows/drift/drift";
import { NotesCard } from "./notes";

export interface Comparison {
  design: Design;
  revisionId: string;
  drifts: Drift[];
  notChecked: NotChecked[];
}

const REASONS = {
  undescribed: "The imported files do not include this information.",
  unreported: "The cloud CLI's output does not include this setting.",
  unmanaged:
    "The template has a newer version than the node group runs, or something else uses it too. Run terraform plan to see whether the next apply replaces the nodes.",
  variable: "The value is a Terraform variable, which Slipway cannot compare.",
};

function NoDifferences({ design, notChecked }: Pick<Comparison, "design" | "notChecked">) {
  const otherPools = design.adopted?.otherPools
    ? ""
    : " Slipway cannot tell from these files whether someone added a node pool in the cloud.";
  if (notChecked.some(({ reason }) => reason === "undescribed"))
    return (
      <Empty icon={CircleHelp} title="Only partly checked">
        The settings in these files match the baseline. To check the remaining settings, run all of the export
        commands and import every file.
      </Empty>
    );
  return notChecked.length > 0 ? (
    <Empty icon={CircleHelp} title="No drift in the settings that were compared">
      Run terraform plan to check the settings that are listed below.{otherPools}
    </Empty>
  ) : (
    <Empty icon={CircleCheck} title="No drift">
      The cluster and its node pools match the baseline.{otherPools}
    </Empty>
  );
}

function Differences({
  clusterId,
  comparison: { drifts, notChecked, ...body },
}: {
  clusterId: string;
  comparison: Comparison;
}) {
  const router = useRouter();
  const [choices, setChoices] = useState<DriftChoices>({});
  const resolveDrift = useMutation({
    mutationFn: () => api<RecordedDrift>("POST", apiPath`/clusters/${clusterId}/drift`, { ...body, choices }),
    onSuccess: ({ change }) => router.push(change ? `/changes/${change.id}` : `/clusters/${clusterId}`),
  });
  if (drifts.length === 0)
    return (
      <div className="card">
        <NoDifferences design={body.design} notChecked={notChecked} />
      </div>
    );
  return (
    <>
      <div className="card overflow-x-auto">
        <table aria-label="Differences" className="data-table min-w-160 table-fixed whitespace-normal!">
          <thead>
            <tr>
              <th>Setting</th>
              <th>Baseline value (Slipway&apos;s record)</th>
              <th>Value in the cloud</th>
              <th className="w-40">Action</th>
            </tr>
          </thead>
          <tbody className="wrap-anywhere [&_td]:py-2">
            {drifts.map(({ key, pool = "Cluster", label, was = "—", is = "—", revertible }) => (
              <tr key={key}>
                <td>
                  <span className="font-medium text-ink">{pool}</span> › {label}
                </td>
                <td className="font-mono text-xs">{was}</td>
                <td className="font-mono text-xs text-ink">{is}</td>
                <td>
                  <Segmented
                    label={`Action for ${pool} ${label}`}
                    value={choices[key] ?? ""}
                    options={[
                      { value: "accept", label: "Accept" },
                      { value: "revert", label: revertible ? "Revert" : "Ignore" },
                    ]}
                    onChange={(choice) => setChoices({ ...choices, [key]: choice as DriftChoices[string] })}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <ErrorNotice error={resolveDrift.error && withoutPaths(resolveDrift.error)} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="flex-1 basis-80 text-faint">
          “Accept” saves the cloud&apos;s value in the baseline. “Revert” opens a change that sets the cloud
          back to the baseline value.
          {drifts.some(({ revertible }) => !revertible) &&
            " “Ignore” changes neither the cloud nor the baseline."}
        </p>
        <Button onClick={() => setChoices(Object.fromEntries(drifts.map(({ key }) => [key, "accept"])))}>
          Accept all
        </Button>
        <Button
          variant="primary"
          disabled={drifts.some(({ key }) => !choices[key])}
          busy={resolveDrift.isPending || resolveDrift.isSuccess}
          onClick={() => resolveDrift.mutate()}
        >
          Update the baseline
        </Button>
      </div>
    </>
  );
}

export function comparisonOf(cloud: Cloud, baseline: Revision, design: Design): Comparison {
  const { found: drifts, notChecked } = findDrift(cloud, baseline, design);
  return { design, revisionId: baseline.id, drifts, notChecked };
}

export function DriftComparison({ clusterId, comparison }: { clusterId: string; comparison: Comparison }) {
  return (
    <>
      <Differences clusterId={clusterId} comparison={comparison} />
      <NotesCard
        title="Not checked"
        notes={comparison.notChecked.map(({ pool = "Cluster", label, reason }) => ({
          owner: pool,
          subject: label,
          text: REASONS[reason],
        }))}
      />
    </>
  );
}
