import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { toast } from "sonner";
import type { Change, CreateChangeBody, RebaseChangeBody, UpdateChangeBody } from "@/lib/api/changes";
import { api, messageOf, route } from "./api";
import { downloadFrom } from "./download";
import { changeQuery } from "./queries";

export const toastError = (error: unknown) => void toast.error(messageOf(error));

export const updateChange = (id: string, body: UpdateChangeBody) =>
  api<Change>("PATCH", route`/changes/${id}`, body);

export function useStoreChange() {
  const client = useQueryClient();
  return (change: Change) => client.setQueryData(changeQuery(change.id).queryKey, change);
}

/** Opens a change on a cluster, and goes to the designer or to its review. */
export function useStartChange(clusterId: string, screen: "designer" | "review") {
  const router = useRouter();
  const store = useStoreChange();
  return useMutation({
    mutationFn: (body: CreateChangeBody) => api<Change>("POST", route`/clusters/${clusterId}/changes`, body),
    onSuccess(change) {
      store(change);
      router.push(`/changes/${change.id}${screen === "designer" ? "/design" : ""}`);
    },
    onError: toastError,
  });
}

/** Acts on the version of the change that is on the screen, so an edit made elsewhere is never acted on unseen. */
export function useChangeStep({ id, version }: Change, step: "submit" | "close" | "reopen" | "rebase") {
  return useMutation({
    mutationFn: (body: Partial<RebaseChangeBody>) =>
      api<Change>("POST", route`/changes/${id}/${step}`, { version, ...body }),
    onSuccess: useStoreChange(),
  });
}

export const useDownload = () => useMutation({ mutationFn: downloadFrom, onError: toastError });
