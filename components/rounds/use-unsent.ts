/** The form of a new round stays in this browser tab, also across a reload, until the round is created. */
import { useState } from "react";
import { useViewer } from "@/components/data/session";
import { writeTabStorage } from "@/components/data/tab-storage";
import { readUnsent } from "@/components/data/use-unsent-text";

const STORAGE_KEY = "slipway.unsent.round";

/** Only the latest form is kept, since its address can name a thousand clusters. */
function read(form: string): Record<string, unknown> {
  const stored = JSON.parse(readUnsent(STORAGE_KEY) || "{}") as Record<string, unknown>;
  return stored.form === form ? stored : { form };
}

/** One part of the form, which must be plain JSON. Another selection of clusters starts afresh. */
export function useUnsent<T>(part: string, initial: () => T) {
  const { session, teamId } = useViewer();
  const [form] = useState(() => [session.user?.id, teamId, location.href].join());
  const [value, show] = useState(() => (read(form)[part] as T | undefined) ?? initial());
  function set(next: T) {
    writeTabStorage(STORAGE_KEY, JSON.stringify({ ...read(form), [part]: next }));
    show(next);
  }
  return [value, set] as const;
}

export const forgetUnsent = () => writeTabStorage(STORAGE_KEY, undefined);
