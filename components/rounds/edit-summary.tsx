import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { apiPath } from "@/components/data/api";
import { apiQuery } from "@/components/data/queries";
import { lazyView } from "@/components/ui/lazy-view";
import { listOf } from "@/lib/design/words";
import { TRAITS, type BulkEdit } from "@/lib/workflows/bulk-edit/edit";

const VersionChanges = lazyView(
  async () => (await import("@/components/templates/version-changes")).VersionChanges,
);

function TemplateUpdate({ id, version }: { id: string; version?: number }) {
  const { data } = useQuery(apiQuery<{ name: string }>(apiPath`/templates/${id}`));
  return (
    <>
      Updates everything that is linked to{" "}
      <Link href={`/templates/${id}`} className="link underline">
        {data ? `the template “${data.name}”` : "a template"}
      </Link>{" "}
      to version {version}. Overrides are kept.
    </>
  );
}

function actionText({ list, pools, add, remove }: BulkEdit): string {
  const noun = list === "karpenterPools" ? "Karpenter pool" : "node pool";
  if (add) return `Adds this ${noun} to each cluster:`;
  if (!pools) return "Sets these fields on each cluster:";
  const { name, label, machineType, trait } = pools;
  const conditions = [
    name && `a name that matches “${name}”`,
    label && `the label “${label}”`,
    machineType && `a machine type that matches “${machineType}”`,
    trait && `the trait ${TRAITS[trait]}`,
  ].flatMap((text) => text || []);
  const subject = `every ${noun}${conditions.length > 0 ? ` with ${listOf(conditions)}` : ""}`;
  return remove ? `Removes ${subject}.` : `Sets these fields on ${subject}:`;
}

/** What a round was asked to do. Each cluster's plan shows what comes of it. */
export function EditSummary({ edit }: { edit: BulkEdit }) {
  const { template, templateVersion, add, set, sizes } = edit;
  const values = Object.entries({ ...add, ...set });
  return (
    <section aria-label="Edit" className="card space-y-2 p-4 wrap-anywhere">
      <p className="text-[0.9375rem] leading-snug font-medium">
        {template ? <TemplateUpdate id={template} version={templateVersion} /> : actionText(edit)}
      </p>
      {template && templateVersion !== undefined && templateVersion > 1 && (
        <VersionChanges id={template} version={templateVersion} />
      )}
      {values.length > 0 && (
        <ul className="space-y-1 font-mono text-xs">
          {values.map(([key, value]) => (
            <li key={key}>
              <span className="text-soft">{key} =</span> {value === null ? "(unset)" : JSON.stringify(value)}
            </li>
          ))}
        </ul>
      )}
      {sizes && values.some(([key]) => /^size\b/.test(key)) && (
        <p className="text-xs text-faint">Node counts are totals for the pool, not per zone.</p>
      )}
    </section>
  );
}
