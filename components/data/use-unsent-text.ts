import { usePathname } from "next/navigation";
import { useRef, useState } from "react";
import { useViewer } from "./session";
import { writeTabStorage } from "./tab-storage";

export function readUnsent(storageKey: string): string {
  try {
    return sessionStorage.getItem(storageKey) ?? "";
  } catch {
    return "";
  }
}

/** The text of a comment or reason, kept in session storage until it is sent, so that it survives a reload. */
export function useUnsentText(purpose: string) {
  const user = useViewer().session.user?.id;
  const storageKey = `slipway.unsent.${user}.${usePathname()}.${purpose}`;
  const [text, show] = useState(() => readUnsent(storageKey));
  function setText(next: string) {
    writeTabStorage(storageKey, next);
    show(next);
  }
  async function sendNow<T>(request: (text: string) => Promise<T>): Promise<T> {
    const result = await request(text);
    // What was typed while the request was under way has not been sent.
    const rest = (now: string) => (now.startsWith(text) ? now.slice(text.length).trimStart() : now);
    writeTabStorage(storageKey, rest(readUnsent(storageKey)));
    show(rest);
    return result;
  }
  // The second click of a double click can arrive before the button is disabled, so it shares the first request.
  const pending = useRef<Promise<unknown>>(undefined);
  function send<T>(request: (text: string) => Promise<T>): Promise<T> {
    pending.current ??= sendNow(request).finally(() => (pending.current = undefined));
    return pending.current as Promise<T>;
  }
  return { text, setText, send };
}
