import clsx from "clsx";
import { dequal as equal } from "dequal";
import { Boxes, Gpu, Server, Zap } from "lucide-react";
import { memo, type ReactNode } from "react";
import { listOf } from "@/lib/design/words";
import { spanText } from "@/lib/engine/estimate/format";
import type { Machine } from "@/lib/engine/model";
import {
  cardClasses,
  CardIcon,
  CardName,
  ExpectedNodes,
  ImpactBadge,
  PoolFeatures,
  PoolVersion,
  StatusBadges,
  type CardSelection,
} from "./card-elements";
import { limitsText, matchingText } from "./pool-text";
import { RunningNodes } from "./running-nodes";
import type { ManagedScenePool, ScenePool } from "./scene";

export interface PoolControls {
  selection?: CardSelection;
  /** Adds the pool to the selection. */
  checkbox?: ReactNode;
  actions?: ReactNode;
}

export type GetPoolControls = (pool: ScenePool, selected: boolean) => PoolControls;

interface Props {
  pool: ScenePool;
  machine?: Machine;
  skipped: string[];
  selected: boolean;
  controls?: GetPoolControls;
}

const MAX_DOTS = 30;

/** Shows the pool's size as dots: colored for its running or minimum nodes, and gray for those that autoscaling may add. */
function NodeDots({ min, max }: ManagedScenePool["nodes"]) {
  const count = Math.min(max, MAX_DOTS);
  const filled = Math.ceil((min / max) * count);
  return (
    <span aria-hidden className="ml-auto hidden gap-0.5 @2xl:flex">
      {Array.from({ length: count }, (_, i) => (
        <span key={i} className={clsx("size-1.5 rounded-xs", i < filled ? "bg-accent" : "bg-edge")} />
      ))}
    </span>
  );
}

function ManagedFacts({ pool, machine }: { pool: ManagedScenePool; machine?: Machine }) {
  return (
    <>
      <span className="truncate">
        {pool.machine}
        {machine && (
          <span className="hidden text-faint @sm:inline">
            {" "}
            · {machine.vcpus} vCPU · {machine.memoryGib} GiB
          </span>
        )}
      </span>
      <span>
        {pool.sizeUnknown
          ? "Node count unknown"
          : `${spanText(pool.nodes)} ${pool.nodes.min === 1 && pool.nodes.max === 1 ? "node" : "nodes"}`}
        <ExpectedNodes {...pool} />
      </span>
      <PoolVersion {...pool} />
    </>
  );
}

const iconOf = (pool: ScenePool) =>
  pool.list === "karpenterPools" ? Boxes : pool.accelerator ? Gpu : pool.spot ? Zap : Server;

function Card({ pool, machine, skipped, selected, controls }: Props) {
  const { selection, checkbox, actions } = controls?.(pool, selected) ?? {};
  const isRemoved = pool.index === undefined;
  return (
    <div className="offscreen-skipped grid">
      <div
        role="group"
        aria-label={isRemoved ? `${pool.label}, removed` : pool.label}
        className={clsx(
          cardClasses(selection),
          "@container",
          isRemoved && "border-dashed bg-page! shadow-none",
        )}
      >
        <CardIcon icon={iconOf(pool)}>
          {checkbox && (
            <span className="absolute inset-0 z-10 grid place-items-center rounded-md bg-wash opacity-0 group-hover:opacity-100 has-checked:opacity-100 has-focus-visible:opacity-100">
              {checkbox}
            </span>
          )}
        </CardIcon>
        <div className="min-w-0 flex-1 space-y-0.5">
          <div className="flex h-5 items-center gap-2">
            <span className={clsx("mr-auto flex min-w-0", isRemoved && "text-soft line-through")}>
              <CardName selection={selection}>{pool.label}</CardName>
            </span>

            <StatusBadges {...pool} />
            {actions}
          </div>
          <div className="flex flex-wrap items-center gap-x-3.5 gap-y-1 text-xs leading-5 text-soft">
            {pool.list === "pools" ? (
              <ManagedFacts pool={pool} machine={machine} />
            ) : (
              <>
                <span>{matchingText(pool)}</span>
                <span>{limitsText(pool)}</span>
                <span>{pool.manager}</span>
              </>
            )}
            {pool.zones.length > 0 && <span className="sr-only">In {listOf(pool.zones)}</span>}
            {skipped.length > 0 && (
              <span className="font-medium text-ink">No nodes in {listOf(skipped)}</span>
            )}
            <span className="flex min-w-0 flex-wrap gap-1 empty:hidden">
              <PoolFeatures pool={pool} wraps />
            </span>
            {!isRemoved && pool.list === "pools" && !pool.sizeUnknown && (
              <NodeDots min={pool.running?.nodes ?? pool.nodes.min} max={pool.nodes.max} />
            )}
          </div>
          {pool.running && <RunningNodes {...pool.running} machine={pool.runningMachine} />}
          <ImpactBadge {...pool} />
          {pool.renamedFrom && (
            <p className="pt-0.5 text-xs wrap-anywhere text-bad">
              Renamed from {pool.renamedFrom}. The existing nodes are destroyed.
            </p>
          )}
        </div>
      </div>
    </div>
  );
}

/** Every edit rebuilds the scene, but most pools stay equal, so the props are compared deeply. */
export const PoolCard = memo(Card, equal);
