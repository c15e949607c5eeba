import clsx from "clsx";
import { dequal as equal } from "dequal";
import { SearchX } from "lucide-react";
import { memo, useState } from "react";
import {
  CardName,
  ExpectedNodes,
  PoolFeatures,
  PoolVersion,
  StatusBadges,
} from "@/components/canvas/card-elements";
import { initialPoolCount } from "@/components/canvas/layout";
import type { GetPoolControls } from "@/components/canvas/pool-card";
import { limitsText, matchingText, traitsOf } from "@/components/canvas/pool-text";
import { isSelected, type ScenePool } from "@/components/canvas/scene";
import { poolNounOf, poolSelection } from "@/components/fields/selection";
import { SearchBox } from "@/components/ui/search-box";
import { ShowMore } from "@/components/ui/show-more";
import { Empty } from "@/components/ui/states";
import { groupBy } from "@/lib/design/collections";
import type { PoolList } from "@/lib/design/path";
import { taintText } from "@/lib/design/taints";
import { capitalize, plural } from "@/lib/design/words";
import { spanText } from "@/lib/engine/estimate/format";
import { useDesigner } from "./context";

const searchText = (pool: ScenePool) =>
  [
    pool.label,
    pool.zones,
    pool.taints.map(taintText),
    Object.values(traitsOf(pool)),
    pool.badge?.label,
    pool.list === "pools"
      ? [pool.machine, pool.version, pool.pinned ? "pinned" : ""]
      : [pool.manager, pool.machines.map(({ name }) => name)],
  ]
    .join(" ")
    .toLowerCase();

interface RowProps {
  pool: ScenePool;
  selected: boolean;
  controls: GetPoolControls;
}

const Row = memo(function Row({ pool, selected, controls }: RowProps) {
  const { selection, checkbox, actions } = controls(pool, selected);
  return (
    <tr className={clsx("h-10 text-xs", selection?.selected && "bg-accent-tint/60!")}>
      <td className="pr-0!">{checkbox}</td>
      <th scope="row">
        <span className={clsx("flex max-w-56 text-sm", !selection && "line-through")}>
          <CardName selection={selection}>{pool.label}</CardName>
        </span>
      </th>
      <td>
        <StatusBadges {...pool} />
      </td>
      {pool.list === "pools" ? <td className="font-mono">{pool.machine}</td> : <td>{matchingText(pool)}</td>}
      <td className="tabular-nums">
        {pool.list === "pools" ? spanText(pool.nodes) : limitsText(pool)}
        {pool.list === "pools" && <ExpectedNodes {...pool} />}
        {pool.running && <span className="text-faint"> ({pool.running.nodes} running)</span>}
      </td>
      <td title={pool.zones.join(", ")}>
        {pool.zones.length > 1 ? plural(pool.zones.length, "zone") : (pool.zones[0] ?? "Not set")}
      </td>
      <td>{pool.list === "pools" ? <PoolVersion {...pool} /> : pool.manager}</td>
      <td className="w-full max-w-0 min-w-32">
        <span className="flex gap-1 overflow-hidden">
          <PoolFeatures pool={pool} />
        </span>
      </td>
      <td className="text-right">{actions}</td>
    </tr>
  );
}, equal);

const COLUMNS: Record<PoolList, string[]> = {
  pools: ["Machine type", "Nodes", "Zones", "Version"],
  karpenterPools: ["Machine types", "Size", "Zones", "Managed by"],
};

interface TableProps {
  list: PoolList;
  pools: ScenePool[];
  controls: GetPoolControls;
}

function Table({ list, pools, controls }: TableProps) {
  const { editor, selection } = useDesigner();
  const indexes = pools.flatMap(({ index }) => index ?? []);
  const selected = new Set(selection.part === list ? selection.pools : []);
  const all = indexes.length > 0 && indexes.every((i) => selected.has(i));
  const noun = poolNounOf(editor.cloud, list);
  const first = pools.findIndex((pool) => isSelected(selection, pool));
  return (
    <ShowMore items={pools} step={100} initialCount={initialPoolCount(first)}>
      {(shown) => (
        <div className="relative overflow-x-auto border-t">
          {/* Its own compositor layer keeps the table from being repainted on each keystroke. */}
          <table aria-label={`${capitalize(noun)}s`} className="data-table will-change-transform">
            <thead>
              <tr>
                <td className="pr-0!">
                  <input
                    type="checkbox"
                    aria-label={list === "pools" ? "Select all" : `Select every ${noun}`}
                    checked={all}
                    onChange={() => editor.select(poolSelection(list, all ? [] : indexes))}
                    className="block size-3.5 accent-accent"
                  />
                </td>
                {[capitalize(noun), "Plan", ...COLUMNS[list], "Taints and features"].map((label) => (
                  <th key={label}>{label}</th>
                ))}
                <th>
                  <span className="sr-only">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {shown.map((pool) => (
                <Row
                  key={pool.index ?? `ghost ${pool.name}`}
                  pool={pool}
                  selected={selected.has(pool.index ?? -1)}
                  controls={controls}
                />
              ))}
            </tbody>
          </table>
        </div>
      )}
    </ShowMore>
  );
}

export function PoolTable({ controls }: { controls: GetPoolControls }) {
  const { scene } = useDesigner();
  const [query, setQuery] = useState("");
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = scene.pools.filter((pool) => terms.every((term) => searchText(pool).includes(term)));
  const tables = [...groupBy(found, ({ list }) => list)];
  const noun = scene.cloud.poolNoun;
  const counts = tables.map(([list, pools]) =>
    plural(pools.filter(({ index }) => index !== undefined).length, poolNounOf(scene.cloud, list)),
  );
  return (
    <div className="card">
      <div className="flex items-center justify-between gap-3 p-2 pr-4">
        <SearchBox
          label="Filter by name, machine type, zone or version"
          value={query}
          onChange={setQuery}
          className="w-96"
        />
        <p className="text-xs text-faint">{counts.join(", ")}</p>
      </div>
      {found.length === 0 && (
        <Empty
          icon={SearchX}
          title={query ? `No ${noun} matches the filter` : `This design has no ${noun}s`}
        />
      )}
      {tables.map(([list, pools]) => (
        <Table key={list} list={list} pools={pools} controls={controls} />
      ))}
    </div>
  );
}
