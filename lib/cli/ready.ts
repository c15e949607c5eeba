import type { ReadyChange } from "../api/round-reviews";
import { callJson } from "./client";
import { UsageError } from "./inputs";
import type { Terminal } from "./terminal";

/** It prints one line, which is what the output of a CI job can hold. */
export async function ready(terminal: Terminal, round: string, { limit }: { limit?: number }): Promise<void> {
  const [id] = /\brnd_[a-z0-9]+\b/.exec(round) ?? [];
  if (!id)
    throw new UsageError(
      `${JSON.stringify(round)} does not identify a round. Give the round's ID, such as rnd_0a1b2c, or the URL of its page.`,
    );
  const { items } = await callJson<{ items: ReadyChange[] }>("GET", `/rounds/${id}/ready`);
  terminal.out(`${JSON.stringify(items.slice(0, limit))}\n`);
}
