import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useCloud } from "@/components/data/queries";
import { EditsView } from "@/components/plan/edits-view";
import { useTemplate, versionQuery } from "./queries";
import { versionDifferences } from "./version-differences";

/** What a version changes from the one before it. It shows nothing for a template that has been deleted. */
export function VersionChanges({ id, version }: { id: string; version: number }) {
  const cloud = useCloud(useTemplate(id).data?.cloud).data;
  const before = useQuery(versionQuery({ id, version: version - 1 })).data;
  const after = useQuery(versionQuery({ id, version })).data;
  if (!cloud || !before || !after) return null;
  return (
    <>
      <p className="text-soft">
        Changes from version {before.version} to version {version}:
      </p>
      <div className="rounded-md border bg-page text-xs">
        <EditsView edits={versionDifferences(cloud, after.kind, before.values, after.values)} />
      </div>
      {version > 2 && (
        <p className="text-xs text-faint">
          A cluster that is further behind also gets the earlier changes in{" "}
          <Link href={`/templates/${id}`} className="link underline">
            the template&apos;s history
          </Link>
          .
        </p>
      )}
    </>
  );
}
