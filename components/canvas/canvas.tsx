import clsx from "clsx";
import { Network, ShipWheel, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { Selection } from "@/components/fields/selection";
import { ShowMore } from "@/components/ui/show-more";
import {
  cardClasses,
  CardIcon,
  CardName,
  FactList,
  ImpactBadge,
  StatusBadges,
  type CardSelection,
} from "./card-elements";
import { columnWidths, initialPoolCount, layOutPools, spanOf, type ZoneSpan } from "./layout";
import { PoolCard, type GetPoolControls } from "./pool-card";
import { isSelected, type Scene, type ScenePool } from "./scene";

interface Props {
  scene: Scene;
  network?: CardSelection;
  cluster?: CardSelection;
  selected?: Selection;
  controls?: GetPoolControls;
  /** Shown below the last pool, across all zones. */
  footer?: ReactNode;
  /** How many pools to show before "Show more". */
  step?: number;
}

/** The zones' names take the grid's first row, and the control plane its second. */
const POOL_ROW = 3;

const area = (row: number, { first, last }: Pick<ZoneSpan, "first" | "last">) => ({
  gridRow: row,
  gridColumn: `${first + 1} / ${last + 2}`,
});

function Zones({ scene, pools, cluster, selected, controls, footer }: Props & { pools: ScenePool[] }) {
  const { controlPlane } = scene.clusterModel;
  const columns = [...new Set([...scene.clusterModel.zones, ...pools.flatMap(({ zones }) => zones)])].sort();
  const { slots, rows } = layOutPools(columns, pools);
  const lastRow = POOL_ROW + rows;
  const machines = new Map(scene.cloud.machines.map((machine) => [machine.name, machine]));
  return (
    <div
      className="grid gap-x-2 gap-y-2.5 p-3 pt-0"
      style={{ gridTemplateColumns: columnWidths(columns, pools) }}
    >
      {columns.map((zone, i) => (
        <div
          key={zone}
          style={{ gridRow: `1 / ${lastRow + 1}`, gridColumn: i + 1 }}
          className="min-w-0 rounded-lg bg-zone"
        >
          <p className="truncate px-2.5 pt-1.5 font-mono text-2xs text-faint">{zone}</p>
        </div>
      ))}
      {columns.length > 0 && <div className="col-start-1 row-start-1 h-4.5" />}
      <div
        role="group"
        aria-label="Control plane"
        style={area(2, spanOf(columns, controlPlane.zones))}
        className={clsx(cardClasses(cluster), "mx-2.5")}
      >
        <CardIcon accent icon={ShipWheel} />
        <div className="min-w-0 flex-1 space-y-0.5">
          <div className="flex items-center gap-2">
            <CardName selection={cluster}>Control plane</CardName>
            <span className="flex-1 truncate text-xs text-faint">{controlPlane.kind}</span>
            <StatusBadges {...scene.cluster} />
          </div>
          <FactList facts={[{ label: "Version", value: controlPlane.version }, ...controlPlane.facts]} />
          <ImpactBadge {...scene.cluster} />
        </div>
      </div>
      {slots.map((slot) => (
        <div
          key={`${slot.row} ${slot.first}`}
          style={area(POOL_ROW + slot.row, slot)}
          className="mx-2.5 grid min-w-0 grid-cols-[repeat(auto-fit,minmax(min(19rem,100%),1fr))] content-start gap-2.5"
        >
          {slot.pools.map((pool) => (
            <PoolCard
              key={pool.index === undefined ? `ghost ${pool.label}` : `${pool.list} ${pool.index}`}
              pool={pool}
              machine={pool.list === "pools" ? machines.get(pool.machine) : undefined}
              skipped={slot.skipped}
              selected={isSelected(selected, pool)}
              controls={controls}
            />
          ))}
        </div>
      ))}
      <div style={area(lastRow, spanOf(columns, []))} className="mx-2.5 min-w-0 *:mb-2.5">
        {scene.unseenNodes && (
          <p className="flex gap-2 rounded-lg border border-dashed border-edge bg-surface px-3 py-2.5 text-xs text-soft">
            <Sparkles className="mt-px text-faint" />
            {scene.unseenNodes}
          </p>
        )}
        {footer}
      </div>
    </div>
  );
}

/** Draws the network with a column for each zone. The control plane and each pool span the zones that they use. */
export function Canvas(props: Props) {
  const { scene, network, step = 60 } = props;
  const { title, kind, facts } = scene.clusterModel.network;
  return (
    <div
      className={clsx(
        "mx-auto max-w-280 rounded-xl border bg-surface shadow-card",
        network?.selected ? "border-accent ring-3 ring-accent/20" : "border-edge",
      )}
    >
      <div role="group" aria-label="Network" className="relative flex gap-2.5 p-3">
        <CardIcon icon={Network} />
        <div className="min-w-0 flex-1 space-y-0.5">
          <div className="flex items-center gap-2">
            <CardName selection={network}>{title}</CardName>
            <span className="flex-1 truncate text-xs text-faint">
              {kind} · {scene.clusterModel.region}
            </span>
            <StatusBadges {...scene.network} />
          </div>
          <FactList facts={facts} />
        </div>
      </div>
      <div
        className="relative overflow-x-auto"
        {...(!network && { tabIndex: 0, role: "group", "aria-label": "Zones" })}
      >
        <ShowMore
          items={scene.pools}
          step={step}
          initialCount={initialPoolCount(scene.pools.findIndex((pool) => isSelected(props.selected, pool)))}
        >
          {(pools) => <Zones {...props} pools={pools} />}
        </ShowMore>
      </div>
    </div>
  );
}
