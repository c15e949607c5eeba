import Link from "next/link";
import { lazyView } from "@/components/ui/lazy-view";
import { listOf } from "@/lib/design/words";
import { isTemplateUpdate, TRAITS, type BulkEdit } from "@/lib/workflows/bulk-edit/edit";

const VersionChanges = lazyView(
  async () => (await import("@/components/templates/version-changes")).VersionChanges,
);

/** What the edit's selector stands for. */
function subjectOf({ list, pools, add }: BulkEdit): string {
  const noun = list === "karpenterPools" ? "Karpenter pool" : "node pool";
  if (add) return noun;
  if (!pools) return "each cluster";
  const { name, label, machineType, trait } = pools;
  const conditions = [
    name && `a name that matches “${name}”`,
    label && `the label “${label}”`,
    machineType && `a machine type that matches “${machineType}”`,
    trait && `the trait ${TRAITS[trait]}`,
  ].flatMap((text) => text || []);
  return `every ${noun}${conditions.length > 0 ? ` with ${listOf(conditions)}` : ""}`;
}

function Action({ edit }: { edit: BulkEdit }) {
  const { template: id, templateName, templateVersion: version, add, remove, link } = edit;
  const subject = subjectOf(edit);
  if (!id && add) return `Adds this ${subject} to each cluster:`;
  if (!id) return remove ? `Removes ${subject}.` : `Sets these fields on ${subject}:`;
  const template = (
    <Link href={`/templates/${id}`} className="link underline">
      the template “{templateName}”
    </Link>
  );
  if (add)
    return (
      <>
        Adds this {subject} to each cluster, from version {version} of {template}:
      </>
    );
  if (link)
    return (
      <>
        Links {subject} to version {version} of {template}.
      </>
    );
  return (
    <>
      Updates everything that is linked to {template} to version {version}. Overrides are kept.
    </>
  );
}

/** What a round was asked to do. Each cluster's plan shows what comes of it. */
export function EditSummary({ edit }: { edit: BulkEdit }) {
  const { template = "", templateVersion = 1, add, link, set, sizes } = edit;
  const values = Object.entries({ ...add, ...set });
  return (
    <section aria-label="Edit" className="card space-y-2 p-4 wrap-anywhere">
      <p className="text-[0.9375rem] leading-snug font-medium">
        <Action edit={edit} />
      </p>
      {link && (
        <p className="text-soft">
          No value changes, and differences are kept as overrides. A link to another template is replaced.
        </p>
      )}
      {isTemplateUpdate(edit) && templateVersion > 1 && (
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
