import { RELEASES } from "../releases";

/** The first AMIs for a Kubernetes version are built a few days before EKS offers it. */
const BUILT_AHEAD_MS = 30 * 24 * 3600 * 1000;

export const releaseDateOf = (version: string) =>
  RELEASES.find(({ minor }) => minor === version)?.released ?? "";

/** Whether an alias pins a release that was built before there were AMIs for this minor. */
export function predates(alias: string, minor: string): boolean {
  const built = Date.parse(alias.replace(/^al2(023)?@v(\d{4})(\d\d)(\d\d)$|.*/, "$2-$3-$4"));
  return built < Date.parse(releaseDateOf(minor)) - BUILT_AHEAD_MS;
}
