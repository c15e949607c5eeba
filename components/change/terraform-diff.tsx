import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { Pending } from "@/components/data/pending";
import { CodeLines } from "@/components/plan/code-lines";
import { Notice } from "@/components/ui/notice";
import { CardSection } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import type { ChangeDiff, ChangeSummary } from "@/lib/api/changes";

const LINE_COLORS: Record<string, string> = {
  "+": "text-good",
  "-": "text-bad",
  "@": "font-medium text-faint",
};

/** A longer diff starts collapsed. */
const MAX_OPEN_LINES = 40;

function FileDiff({ name, lines, folded }: ChangeDiff["files"][number] & { folded: boolean }) {
  const [open, setOpen] = useState(!folded && lines.length <= MAX_OPEN_LINES);
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-center gap-2 px-4 py-2 text-left font-mono text-xs -outline-offset-2 hover:bg-wash/70"
      >
        <ChevronRight className={clsx("text-faint transition-transform", open && "rotate-90")} />
        <span className="flex-1 font-medium">{name}</span>
        <span className="text-good">+{count("+")}</span>
        <span className="text-bad">−{count("-")}</span>
      </button>
      {open && (
        <CodeLines
          label={`Changed lines of ${name}`}
          lines={lines.map((text) => ({ text }))}
          render={({ text }) => <span className={LINE_COLORS[text.charAt(0)] ?? "text-soft"}>{text}</span>}
        />
      )}
    </li>
  );
}

/** Every line of Terraform that differs from the bundle before, whether or not the plan shows an action for it. */
export function TerraformDiff({ change, step }: { change: ChangeSummary; step?: number }) {
  const diff = useQuery({
    queryKey: ["diff", change.id, change.version],
    queryFn: () => api<ChangeDiff>("GET", apiPath`/changes/${change.id}/diff`),
  });
  if (!diff.data) return <Pending queries={[diff]} />;
  const { previous, files, unconfirmed } = diff.data;
  const list = (diffs: ChangeDiff["files"], folded: boolean) => (
    <ul className="divide-y">
      {diffs.map((file) => (
        <FileDiff key={file.name} {...file} folded={folded} />
      ))}
    </ul>
  );
  const hasYaml = files.some(({ name }) => name.endsWith(".yaml"));
  const title = (hasYaml ? "Terraform and YAML diff" : "Terraform diff") + (step ? ` of step ${step}` : "");
  const against = previous
    ? `Compared with the Terraform files of change #${previous.number}`
    : "The cluster's first Terraform files";
  return (
    <>
      {files.length > 0 && (
        <CardSection title={title} aside={<span className="text-xs text-faint">{against}</span>}>
          {list(files, !previous)}
        </CardSection>
      )}
      {unconfirmed.map(({ number, by, at, files }) => (
        <CardSection key={at} title={`Diff against change #${number}, which may have been applied`}>
          <Notice flush tone="warn">
            {by} downloaded the Terraform of change #{number} <Time at={at} />, but that change is not marked
            as applied. If someone did apply those files, applying this change also makes the edits below.
          </Notice>
          {list(files, false)}
        </CardSection>
      ))}
    </>
  );
}
