/** The waves of a round that is being set up, and which cluster is in which. */
import type { ClusterSummary } from "@/lib/api/clusters";
import { groupBy, ownValue, sortedBy } from "@/lib/design/collections";

export interface WaveForm {
  key: string;
  name: string;
  soak: string;
}

export interface WavePlan {
  waves: WaveForm[];
  /** A wave's key by cluster id. A cluster whose key is not a wave's is not in the round. */
  placed: Record<string, string>;
}

type Tagged = Pick<ClusterSummary, "id" | "tags">;

export const EMPTY_PLAN: WavePlan = {
  waves: [
    { key: "1", name: "Development", soak: "24" },
    { key: "2", name: "Staging", soak: "72" },
    { key: "3", name: "Production", soak: "0" },
  ],
  placed: {},
};

export const place = (plan: WavePlan, clusters: Tagged[], key: string): WavePlan => ({
  ...plan,
  placed: { ...plan.placed, ...Object.fromEntries(clusters.map(({ id }) => [id, key])) },
});

export const ONE_WAVE: WavePlan = { waves: [{ key: "1", name: "All clusters", soak: "0" }], placed: {} };

/** A form that was kept across a reload can lack a cluster, such as one that has since fallen behind a template. */
export const withRestLast = (plan: WavePlan, clusters: Tagged[]) =>
  place(
    plan,
    clusters.filter(({ id }) => !Object.hasOwn(plan.placed, id)),
    plan.waves.at(-1)?.key ?? "",
  );

export const waveOf = ({ waves, placed }: WavePlan, { id }: Tagged) =>
  waves.find(({ key }) => key === placed[id]);

/** The waves that have clusters, as a request has them. */
export function filledWaves(plan: WavePlan, clusters: Tagged[]) {
  const members = groupBy(clusters, ({ id }) => plan.placed[id]);
  return plan.waves.flatMap(({ key, name, soak }) => {
    const clusterIds = members.get(key)?.map(({ id }) => id);
    return clusterIds ? { key, wave: { name, soakHours: Number(soak), clusterIds } } : [];
  });
}

/** The usual names of environments, in the order in which a change reaches them. Other names go before the last. */
const STAGES = [
  /\b(sandbox|dev|devel|development)\b/,
  /\b(test|testing|qa|int|integration)\b/,
  /\b(stage|staging|stg|uat|(pre|non)-?prod(uction)?)\b/,
  /\bcanary\b/,
];
const PRODUCTION = /\b(prod|production|prd|live)\b/;

function stageOf(value: string): number {
  const words = value.replace(/[\d_]/g, "-");
  const stage = STAGES.findLastIndex((pattern) => pattern.test(words));
  // `prod-test` may well serve users, but `pre-prod` and `prod-canary` come before production.
  if (PRODUCTION.test(words) && stage < 2) return STAGES.length + 1;
  return stage < 0 ? STAGES.length : stage;
}

/** One wave for each value of a tag. Clusters without the tag go last, since they may be production. */
export function wavesByTag(clusters: Tagged[], tag: string): WavePlan {
  const valueOf = ({ tags }: Tagged) => ownValue(tags, tag) ?? "";
  const values = sortedBy([...new Set(clusters.map(valueOf))], (value) =>
    value ? stageOf(value) + value.replace(/\d+/g, (digits) => digits.padStart(9, "0")) : "untagged",
  );
  return {
    waves: values.map((value, i) => ({
      key: `=${value}`,
      name: value || `No ${tag} tag`,
      soak: i < values.length - 1 ? "24" : "0",
    })),
    placed: Object.fromEntries(clusters.map((cluster) => [cluster.id, `=${valueOf(cluster)}`])),
  };
}
