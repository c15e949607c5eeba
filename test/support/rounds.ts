/** Shortcuts for the tests of bulk edit rounds. */
import { sample } from "./client";

/** A cluster with the pools core-pool, nb-small and nb-n2-highmem-64. */
export const hub = (name: string) => sample({ name, pools: sample().pools.slice(0, 3) });

export const CAP = { pools: { name: "nb-*" }, set: { "size.max": 20 } };

export const roundBody = (edit, ...waves) => ({
  name: "Cap",
  edit,
  waves: waves.map((own, i) => ({
    name: `w${i}`,
    soakHours: own.soakHours,
    clusterIds: (own.clusters ?? own).map(({ clusterId }) => clusterId),
  })),
});

/** Creates a round, with one wave for each list of clusters, or for each `{ clusters, soakHours }`. */
export async function editRound(api, edit, ...waves) {
  const { id } = await api.post("/rounds", roundBody(edit, ...waves));
  const path = `/rounds/${id}`;
  const parts = async () => (await api.get(`${path}/review`)).waves.flatMap(({ upgrades }) => upgrades);
  const part = async ({ clusterId }) => (await parts()).find((own) => own.clusterId === clusterId);
  /** What a reviewer who opens the round now is shown. */
  const shown = async () =>
    (await parts())
      .flatMap(({ changes }) => changes)
      .filter(({ status }) => status === "in_review" || status === "approved")
      .map(({ approval: { submissionId, losses } }) => ({
        submissionId,
        acknowledged: losses.map(({ name }) => name),
      }));
  const verdict = (reviewer, submissions, more = {}) =>
    reviewer.send("POST", `${path}/verdict`, { approves: true, submissions, ...more });
  const submit = (query = "") => api.post(`${path}/submit${query}`);
  return {
    ...{ id, path, parts, part, shown, verdict, submit },
    get: () => api.get(path),
    change: async (cluster) => api.get(`/changes/${(await part(cluster)).changes.at(-1).id}`),
    ready: async () => (await api.get(`${path}/ready`)).items.map(({ clusterName }) => clusterName),
    async approve(reviewer) {
      await submit();
      return api.ok(verdict(reviewer, await shown()));
    },
  };
}
