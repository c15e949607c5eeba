/** A new round's clusters are in the URL's fragment, because a server would refuse a query that names 1,000. */
import { useSyncExternalStore } from "react";

export const roundUrl = (path: string, clusterIds: string[]) => `${path}#clusters=${clusterIds.join()}`;

let latest: string | undefined;

/** Another fragment, such as that of "Skip to content", leaves the selection as it is. */
function readSelection() {
  if (!location.hash || location.hash.startsWith("#clusters=")) latest = location.hash.split("=")[1];
  return latest;
}

function subscribe(onChange: () => void) {
  function onHashChange() {
    // The selection goes back into the URL, or a reload would lose it.
    if (readSelection()) history.replaceState(null, "", `#clusters=${latest}`);
    onChange();
  }
  addEventListener("hashchange", onHashChange);
  return () => removeEventListener("hashchange", onHashChange);
}

/** Undefined if the URL names no clusters. */
export const useClusterIdsInUrl = () =>
  useSyncExternalStore(subscribe, readSelection, () => undefined)?.split(",");
