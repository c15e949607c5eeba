"use client";

import { FileSearch, Import, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import { Paged } from "@/components/data/pending";
import { useClusters, usePages } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { useUrlState } from "@/components/data/use-url-state";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Button, ButtonLink } from "@/components/ui/button";
import { SearchBox } from "@/components/ui/search-box";
import { Section } from "@/components/ui/section";
import { Select } from "@/components/ui/select";
import { Empty } from "@/components/ui/states";
import { CLUSTER_SORTS } from "@/lib/api/clusters";
import type { WorkItem } from "@/lib/api/work";
import { CLOUD_IDS, CLOUDS } from "@/lib/clouds/registry";
import { ClusterTable, type Sorting } from "./cluster-table";
import { SelectionBar, useSelection } from "./selection";
import { TagFilter } from "./tags";
import { Welcome } from "./welcome";
import { WorkList } from "./work-list";

const CLOUD_OPTIONS = [
  { value: "all", label: "All clouds" },
  ...CLOUD_IDS.map((id) => ({ value: id, label: CLOUDS[id].label })),
];

export function FleetScreen() {
  const [param, setParams] = useUrlState();
  // The URL updates a moment later, which would move the caret. So the search box keeps its own text while it has focus.
  const [typed, setTyped] = useState<string>();
  const q = typed ?? param("q") ?? "";
  const cloud = CLOUD_IDS.find((id) => id === param("cloud"));
  const sorting: Sorting = {
    sort: CLUSTER_SORTS.find((sort) => sort === param("sort")) ?? "name",
    order: param("order") === "desc" ? "desc" : "asc",
  };
  const tag = param("tag");
  const clusters = useClusters({ q, cloud, tag, ...sorting });
  const selection = useSelection({ q, cloud, tag });
  const changes = usePages<WorkItem>("/work");
  const waiting = usePages<WorkItem>("/work", { waiting: "true", limit: "5" });
  const edits = useCan()("editor");
  const filtered = Boolean(q || cloud || tag);

  function search(text: string) {
    setTyped(text);
    setParams({ q: text });
  }

  function clear() {
    setTyped(undefined);
    setParams({ q: undefined, cloud: undefined, tag: undefined });
  }

  if (!filtered && !clusters.isPlaceholderData && clusters.data?.length === 0)
    return (
      <PageLayout>
        <PageHeading title="Fleet" />
        <Welcome />
      </PageLayout>
    );
  return (
    <PageLayout>
      <PageHeading
        title="Fleet"
        actions={
          <>
            <ButtonLink href="/review" icon={FileSearch}>
              Review a plan
            </ButtonLink>
            {edits && (
              <>
                <ButtonLink href="/import" icon={Import}>
                  Import
                </ButtonLink>
                <ButtonLink href="/new" variant="primary" icon={Plus}>
                  New cluster
                </ButtonLink>
              </>
            )}
          </>
        }
      />
      {Boolean(waiting.data?.length) && (
        <Section title="Waiting for me">
          <WorkList work={waiting} />
        </Section>
      )}
      <div className="space-y-3">
        <div role="search" className="flex flex-wrap gap-2" onBlur={() => setTyped(undefined)}>
          <SearchBox label="Search by name, region or version" value={q} onChange={search} className="w-80" />

          <Select
            aria-label="Cloud"
            className="w-36"
            value={cloud ?? "all"}
            options={CLOUD_OPTIONS}
            onChange={(value) => setParams({ cloud: value === "all" ? undefined : value })}
          />
          <TagFilter chosen={tag?.split(",") ?? []} onChange={(tags) => setParams({ tag: tags.join() })} />
        </div>
        <Paged
          pages={clusters}
          empty={
            <Empty
              icon={SearchX}
              title="No clusters match these filters"
              actions={<Button onClick={clear}>Clear filters</Button>}
            />
          }
        >
          {(items) => (
            <ClusterTable
              clusters={items}
              selection={selection}
              sorting={sorting}
              onSort={(next) => setParams({ ...next })}
            />
          )}
        </Paged>
        <SelectionBar selection={selection} />
      </div>
      {!filtered && clusters.data && (
        <Section title="Open changes">
          <WorkList work={changes} empty="There are no open changes." />
        </Section>
      )}
    </PageLayout>
  );
}
