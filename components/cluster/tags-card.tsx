import Link from "next/link";
import { useState } from "react";
import { queryString } from "@/components/data/api";
import { useCan } from "@/components/data/session";
import { TagsDialog } from "@/components/fleet/tags-dialog";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CardSection } from "@/components/ui/section";
import type { Cluster } from "@/lib/api/clusters";
import { tagTexts } from "@/lib/api/tags";

export function TagsCard({ cluster }: { cluster: Cluster }) {
  const [editing, setEditing] = useState(false);
  const tags = tagTexts(cluster.tags);
  const edit = useCan(cluster.teamId)("editor") && (
    <Button small onClick={() => setEditing(true)}>
      Edit tags
    </Button>
  );
  return (
    <CardSection title="Tags" aside={edit} className="flex flex-wrap gap-1.5 px-4 py-3">
      {tags.length === 0 && <p className="text-faint">This cluster has no tags.</p>}
      {tags.map((tag) => (
        <Link
          key={tag}
          prefetch={false}
          href={`/${queryString({ tag })}`}
          className="flex max-w-full rounded"
        >
          <Badge wraps label={tag} className="min-h-6 hover:text-ink" />
        </Link>
      ))}
      {editing && <TagsDialog clusters={[cluster]} onClose={() => setEditing(false)} />}
    </CardSection>
  );
}
