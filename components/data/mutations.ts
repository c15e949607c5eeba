import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { toast } from "@/components/ui/toast";
import type { Change, CreateChangeBody, RebaseChangeBody, UpdateChangeBody } from "@/lib/api/changes";
import { api, apiPath, describeError } from "./api";
import { downloadFrom } from "./download";
import { changeQuery } from "./queries";

export const toastError = (error: unknown) => void toast.error(describeError(error));

export const patchChange = (id: string, body: UpdateChangeBody) =>
  api<Change>("PATCH", apiPath`/changes/${id}`, body);

export function useStoreChange() {
  const client = useQueryClient();
  return (change: Change) => client.setQueryData(changeQuery(change.id).queryKey, change);
}

/** Opens a change on a cluster, and goes to the designer or to its review. */
export function useStartChange(clusterId: string, screen: "designer" | "review") {
  const router = useRouter();
  const store = useStoreChange();
  return useMutation({
    mutationFn: (body: CreateChangeBody) =>
      api<Change>("POST", apiPath`/clusters/${clusterId}/changes`, body),
    onSuccess(change) {
      store(change);
      router.push(`/changes/${change.id}${screen === "designer" ? "/design" : ""}`);
    },
    onError: toastError,
  });
}

/** Sends the displayed version, so that the server rejects the action if the change was edited elsewhere. */
export function useChangeAction({ id, version }: Change, step: "submit" | "close" | "reopen" | "rebase") {
  return useMutation({
    mutationFn: (body: Partial<RebaseChangeBody>) =>
      api<Change>("POST", apiPath`/changes/${id}/${step}`, { version, ...body }),
    onSuccess: useStoreChange(),
  });
}

export const useDownload = () => useMutation({ mutationFn: downloadFrom, onError: toastError });
