/** The form that a new round has, whatever its kind: a name, waves, and a preview. */
import { useMutation } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, fieldError } from "@/components/data/api";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { Round, RoundBody } from "@/lib/api/rounds";
import { forgetUnsent, useUnsent } from "./use-unsent";
import { EMPTY_PLAN, filledWaves, ONE_WAVE, waveOf, withRestLast } from "./wave-plan";

export interface Previewed<T> {
  body: RoundBody;
  clusters: T[];
}

/** The server previews some clusters in each request. Its `edit` pins a template's version for the later ones. */
async function fetchPreview<T>(body: RoundBody, onProgress: (count: number) => void): Promise<Previewed<T>> {
  type Page = Pick<RoundBody, "edit"> & { items: T[]; total: number };
  const clusters: T[] = [];
  for (;;) {
    const { items, total, edit } = await api<Page>("POST", `/rounds/preview?offset=${clusters.length}`, body);
    body = { ...body, edit };
    onProgress(clusters.push(...items));
    if (clusters.length >= total) return { body, clusters };
  }
}

export async function createRound(body: RoundBody): Promise<string> {
  const { id } = await api<Round>("POST", "/rounds", body);
  forgetUnsent();
  return id;
}

/** Clusters that the user has already selected start in one wave. */
export function useNewRound<T>(clusters: ClusterSummary[], areSelected: boolean) {
  const [name, setName] = useUnsent("name", () => "");
  const [kept, setPlan] = useUnsent("waves", () => (areSelected ? ONE_WAVE : EMPTY_PLAN));
  const plan = useMemo(
    () => (areSelected ? withRestLast(kept, clusters) : kept),
    [kept, clusters, areSelected],
  );
  const [previewedCount, setPreviewedCount] = useState(0);
  const members = useMemo(() => clusters.filter((cluster) => waveOf(plan, cluster)), [clusters, plan]);
  const preview = useMutation({
    mutationFn: ({ body }: { body: RoundBody; keys: string[] }) => fetchPreview<T>(body, setPreviewedCount),
  });
  const errorAt = (path: string) => fieldError(preview.error, path);
  return {
    ...{ clusters, members, name, setName, plan, setPlan, preview, previewedCount, errorAt },
    // Empty waves are not sent, so a wave's position in the request can differ from its position in the form.
    waveError: (key: string, field: string) =>
      errorAt(`waves[${preview.variables?.keys.indexOf(key)}].${field}`),
    startPreview(defaultName: string, what: Pick<RoundBody, "target" | "edit">) {
      const filled = filledWaves(plan, members);
      setPreviewedCount(0);
      preview.mutate({
        body: { name: name.trim() || defaultName, ...what, waves: filled.map(({ wave }) => wave) },
        keys: filled.map(({ key }) => key),
      });
    },
  };
}
export type NewRound = ReturnType<typeof useNewRound<unknown>>;

/** A default name for a round, cut to the length that a name can have. */
export const asRoundName = (text: string) =>
  text.length > 100 ? `${text.slice(0, 99).toWellFormed()}…` : text;
