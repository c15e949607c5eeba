/** A toast often says that the server cannot be reached, so its code cannot be fetched on demand and has to be small. */
import clsx from "clsx";
import { useEffect, useState } from "react";
import { createStore, useStore } from "zustand";
import { TEXT_COLORS, type Tone } from "./badge";
import { TONE_ICONS } from "./notice";

const SHOWN_MS = 4000;
const MOST_SHOWN = 3;

interface Message {
  id: number;
  tone: Tone;
  text: string;
}

const store = createStore<Message[]>(() => []);
let lastId = 0;

/** A message that is repeated replaces the earlier copy. */
const show = (tone: Tone) => (text: string) =>
  store.setState((all) => [...all.filter((own) => own.text !== text), { id: ++lastId, tone, text }], true);

export const toast = { success: show("good"), warning: show("warn"), error: show("bad") };

function Toast({ id, tone, text }: Message) {
  const [isHovered, setHovered] = useState(false);
  useEffect(() => {
    if (isHovered) return;
    const remove = () => store.setState((all) => all.filter((own) => own.id !== id), true);
    let timer: number | undefined;
    // A hidden tab draws no frame, so its toasts wait until the user is back.
    const frame = requestAnimationFrame(() => (timer = window.setTimeout(remove, SHOWN_MS)));
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [id, isHovered]);
  const Icon = TONE_ICONS[tone];
  return (
    <div
      className="popup flex gap-2.5 px-4 py-3 font-medium wrap-anywhere"
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <Icon className={clsx("mt-0.5 size-4", TEXT_COLORS[tone])} />
      {text}
    </div>
  );
}

export function Toaster() {
  const messages = useStore(store).slice(0, MOST_SHOWN);
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      className="fixed inset-x-4 bottom-6 z-60 mx-auto max-w-90 space-y-2"
    >
      {messages.map((message) => (
        <Toast key={message.id} {...message} />
      ))}
    </section>
  );
}
