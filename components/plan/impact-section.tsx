import clsx from "clsx";
import { Canvas } from "@/components/canvas/canvas";
import { impactScene } from "@/components/canvas/impact-scene";
import { Section } from "@/components/ui/section";
import type { Review } from "@/lib/engine/review";
import { ImpactView, UnseenNodes } from "./impact-view";

const FIRST_POOLS = 6;

/** The cluster on a read-only canvas, beside what the plan does to its workloads. */
export function ImpactSection({ review }: { review: Review }) {
  const noticeable = review.impacts.filter(({ level }) => level !== "none");
  const { unseenNodes = [] } = review;
  const hasText = noticeable.length + unseenNodes.length > 0;
  return (
    <Section title={hasText ? "Workload impact" : "Cluster"}>
      <div className="@container">
        <div
          className={clsx(
            "grid grid-cols-1 items-start gap-3",
            noticeable.length > 0 && "@3xl:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]",
          )}
        >
          {hasText && (
            <div className="card divide-y overflow-hidden">
              {noticeable.length > 0 && (
                <ImpactView impacts={noticeable} withAddresses={review.plan.terraformVersion !== undefined} />
              )}
              <UnseenNodes review={review} />
            </div>
          )}
          <div className="*:max-w-none">
            <Canvas scene={impactScene(review)} step={FIRST_POOLS} />
          </div>
        </div>
      </div>
    </Section>
  );
}
