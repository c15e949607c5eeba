import { api, apiPath, queryString } from "@/components/data/api";
import type { SubmittedRound } from "@/lib/api/round-reviews";

/** The server submits a few clusters in each request. */
export async function submitRound(id: string, onProgress: (submitted: number) => void) {
  const total: Omit<SubmittedRound, "nextCursor"> = { submitted: 0, stopped: [] };
  let cursor: string | undefined;
  do {
    onProgress(total.submitted);
    const batch = await api<SubmittedRound>("POST", apiPath`/rounds/${id}/submit` + queryString({ cursor }));
    total.submitted += batch.submitted;
    total.stopped.push(...batch.stopped);
    cursor = batch.nextCursor ?? undefined;
  } while (cursor);
  return total;
}
