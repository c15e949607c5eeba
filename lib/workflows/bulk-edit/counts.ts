/** A round can have thousands of clusters and pools. `plural` has no separators, since Terraform's text has none. */
import { whole } from "../../engine/estimate/format";

/** Formats `1 cluster` or `1,000 clusters`. */
export const counted = (count: number, noun: string, nouns = `${noun}s`) =>
  `${whole(count)} ${count === 1 ? noun : nouns}`;

/** Formats `1,000 of 1,200 clusters`. */
export const countedOf = (part: number, total: number, noun: string) =>
  `${whole(part)} of ${counted(total, noun)}`;
