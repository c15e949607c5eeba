import { Notice } from "@/components/ui/notice";
import { breadthWarnings } from "@/lib/workflows/bulk-edit/breadth";
import type { BulkEdit } from "@/lib/workflows/bulk-edit/edit";
import type { ClusterResult } from "@/lib/workflows/bulk-edit/groups";

export function BreadthNotice({ edit, items }: { edit: BulkEdit; items: ClusterResult[] }) {
  const warnings = breadthWarnings(edit, items);
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-medium">Check that the edit is not broader than intended.</p>
      {warnings.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </Notice>
  );
}
