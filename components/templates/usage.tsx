import { CircleDashed, Link2 } from "lucide-react";
import Link from "next/link";
import { apiPath } from "@/components/data/api";
import { PagedList } from "@/components/data/pending";
import { usePages } from "@/components/data/queries";
import { useUrlState } from "@/components/data/use-url-state";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/section";
import { Segmented } from "@/components/ui/segmented";
import { Empty, EmptyLine } from "@/components/ui/states";
import type { Template, TemplateUse } from "@/lib/api/templates";
import { groupBy } from "@/lib/design/collections";
import { listOf, plural } from "@/lib/design/words";
import { BEHIND, KINDS, UP_TO_DATE } from "./labels";
import { ofPool, OverrideList } from "./override-list";

const FILTERS = [
  { value: "all", label: "All" },
  { value: "behind", label: "Behind" },
];

const poolsOf = (links: TemplateUse["links"]) =>
  listOf(
    links.flatMap(({ pool }) => pool ?? []),
    6,
  );

function Use({ use: { id, name, region, status, behind, links } }: { use: TemplateUse }) {
  const overrides = links.flatMap(({ pool, overrides }) => ofPool(pool, overrides ?? []));
  const broken = links.filter(({ overrides }) => !overrides);
  const versions = [...groupBy(links, ({ version }) => version)].map(([version, own]) =>
    poolsOf(own) ? `${poolsOf(own)} on version ${version}` : `Version ${version}`,
  );
  return (
    <li aria-label={name} className="space-y-2 px-4 py-2.5">
      <div className="flex items-start gap-3">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <Link
            prefetch={false}
            href={`/clusters/${id}`}
            className="mr-2 rounded-sm font-medium hover:underline"
          >
            {name}
          </Link>
          <span className="text-xs text-faint">{region}</span>
          <p className="text-xs text-faint">
            {[
              ...versions,
              broken.length === 0 &&
                (overrides.length > 0 ? plural(overrides.length, "override") : "No overrides"),
            ]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        {status === "new" ? (
          <Badge icon={CircleDashed} label="Not applied yet" />
        ) : (
          (behind || broken.length === 0) && <Badge {...(behind ? BEHIND : UP_TO_DATE)} />
        )}
      </div>
      {broken.length > 0 && (
        <p className="text-xs text-warn">
          The link of {poolsOf(broken) || "the cluster"} does not match any version of this template. Link it
          again in the designer.
        </p>
      )}
      {overrides.length > 0 && (
        <div className="rounded-md border bg-page px-4 py-2">
          <OverrideList overrides={overrides} />
        </div>
      )}
    </li>
  );
}

export function TemplateUsage({ template }: { template: Template }) {
  const [param, setParams] = useUrlState();
  const filter = param("usage") === "behind" ? "behind" : "all";
  const uses = usePages<TemplateUse>(apiPath`/templates/${template.id}/usage`, {
    behind: filter === "behind" ? "true" : undefined,
    limit: "20",
  });
  const { noun } = KINDS[template.kind];
  return (
    <Section
      title="Usage"
      aside={
        template.clusters > 0 && (
          <Segmented
            label="Filter clusters"
            value={filter}
            options={FILTERS}
            onChange={(usage) => setParams({ usage })}
          />
        )
      }
    >
      <PagedList
        label="Clusters"
        pages={uses}
        empty={
          template.clusters > 0 ? (
            <EmptyLine>No cluster is behind.</EmptyLine>
          ) : (
            <Empty icon={Link2} title="No cluster uses this template yet">
              To link existing {noun}s, select clusters in the fleet, choose “Bulk edit”, and then “Link to a
              template”. A cluster is listed here once its change is applied.
            </Empty>
          )
        }
      >
        {(use) => <Use key={use.id} use={use} />}
      </PagedList>
    </Section>
  );
}
