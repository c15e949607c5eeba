/** A toast often says that the server cannot be reached, so its code cannot be fetched on demand and has to be small. */
import clsx from "clsx";
import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { createStore, useStore } from "zustand";
import { TEXT_COLORS } from "./badge";
import { TONE_ICONS } from "./notice";

/** `ms` is the time to notice a toast. The time to read it is added. */
const KINDS = {
  good: { label: "Done", ms: 3000 },
  warn: { label: "Warning", ms: 8000 },
  bad: { label: "Error", ms: 8000 },
};
const MS_PER_CHARACTER = 60;
const MOST_SHOWN = 3;

interface Message {
  id: number;
  tone: keyof typeof KINDS;
  text: string;
}

const store = createStore<Message[]>(() => []);
let lastId = 0;

/** A message that is repeated replaces the earlier copy. */
const show = (tone: Message["tone"]) => (text: string) =>
  store.setState((all) => [...all.filter((own) => own.text !== text), { id: ++lastId, tone, text }], true);

export const toast = { success: show("good"), warning: show("warn"), error: show("bad") };

const dismiss = (id: number) => store.setState((all) => all.filter((own) => own.id !== id), true);

function Toast({ id, tone, text }: Message) {
  const [isHovered, setHovered] = useState(false);
  const [isFocused, setFocused] = useState(false);
  const ms = KINDS[tone].ms + text.length * MS_PER_CHARACTER;
  useEffect(() => {
    if (isHovered || isFocused) return;
    let timer: number | undefined;
    // A hidden tab draws no frame, so its toasts wait until the user is back.
    const frame = requestAnimationFrame(() => (timer = window.setTimeout(() => dismiss(id), ms)));
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [id, ms, isHovered, isFocused]);
  const Icon = TONE_ICONS[tone];
  return (
    <div
      data-toast
      // An open dialog turns off the pointer for the rest of the page.
      className="popup pointer-events-auto flex gap-2.5 py-3 pr-2.5 pl-4 font-medium wrap-anywhere"
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <Icon role="img" aria-label={KINDS[tone].label} className={clsx("mt-0.5 size-4", TEXT_COLORS[tone])} />
      <p className="flex-1">{text}</p>
      <button
        type="button"
        aria-label="Dismiss"
        className="-my-0.5 grid size-6 shrink-0 place-items-center rounded-md text-soft hover:bg-wash hover:text-ink"
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        onClick={() => dismiss(id)}
      >
        <X />
      </button>
    </div>
  );
}

/** It sits above the bars at the bottom of a page, whose buttons are the way to try again after an error. */
export function Toaster() {
  const messages = useStore(store).slice(0, MOST_SHOWN);
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      className="fixed inset-x-4 bottom-20 z-60 mx-auto max-w-90 space-y-2"
    >
      {messages.map((message) => (
        <Toast key={message.id} {...message} />
      ))}
    </section>
  );
}
