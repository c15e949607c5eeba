import type { Option } from "../../../design/fields";
import { KARPENTER } from "../../../kubernetes/controller-releases";
import { compareVersions, isLater, minorOf } from "../../../kubernetes/versions";

/** The last patch of each minor, newest first. */
// prettier-ignore
const PATCHES = [
  "1.14.1", "1.13.1", "1.12.2", "1.11.3", "1.10.2", "1.9.2", "1.8.8", "1.7.6", "1.6.8", "1.5.8", "1.4.4", "1.3.8", "1.2.8",
  "1.1.10", "1.0.14",
] as const;

export const [LATEST_KARPENTER] = PATCHES;

/** The oldest and the newest Kubernetes minor that a release supports. */
export function supportedMinors(release: string) {
  const [, oldest = 0, newest = 0] = KARPENTER.rows.findLast(([first]) => !isLater(first, release)) ?? [];
  return { oldest, newest };
}

/** Karpenter's compatibility table says nothing about later minors. */
export const LAST_KNOWN_MINOR = supportedMinors(LATEST_KARPENTER).newest;

export const isNewerThanKnown = (release: string) => compareVersions(release, KARPENTER.newest) > 0;

/** Whether a later release is known to be needed for this Kubernetes version. */
export const isTooOldFor = (release: string, kubernetes: string) =>
  supportedMinors(release).newest < Math.min(minorOf(kubernetes), LAST_KNOWN_MINOR);

/** The oldest release that runs on Kubernetes `from` and also supports `to`, or else the newest that runs on `from`. */
export function karpenterFor(from: string, to = from): string {
  const running = PATCHES.filter((release) => supportedMinors(release).oldest <= minorOf(from));
  const enough = running.findLast((release) => supportedMinors(release).newest >= minorOf(to));
  return enough ?? running[0] ?? LATEST_KARPENTER;
}

export const karpenterOptions = (): Option[] =>
  PATCHES.map((value) => ({ value, hint: `Up to Kubernetes 1.${supportedMinors(value).newest}` }));
