/** Creates every kind of record on a server, through its API. */
import { readFileSync } from "node:fs";
import type { ClusterSummary } from "../../lib/api/clusters";
import type { Comment } from "../../lib/api/reviews";
import type { Upgrade } from "../../lib/api/upgrades";
import { readDocuments } from "../../lib/engine/import/documents";
import { findClusters } from "../../lib/workflows/import/find-clusters";
import type { Client } from "../../test/support/client";
import { scenario } from "../conformance/scenarios";

export const IMPORT_FIXTURES = new URL("../../test/fixtures/import/", import.meta.url);

export async function importedDesign(file: string) {
  const [cluster] = await findClusters(readDocuments(readFileSync(new URL(file, IMPORT_FIXTURES))));
  return cluster!.read().design;
}

/** `webhook` is added last, so nothing is waiting to be sent to it. */
export async function populate(owner: Client, webhook: string) {
  const { items } = await owner.post<{ items: ClusterSummary[] }>("/examples");
  const idOf = (name: string) => items.find((cluster) => cluster.name === name)!.id;
  const approver = await owner.invite("approver", "Approver");
  await owner.invitationCode("viewer");
  await owner.call("PATCH", "/team", { reservedRanges: [{ range: "192.0.2.0/24", note: "Office" }] });

  // A cluster with one change applied and the next approved. Terraform's own plans of both are recorded.
  const { before, after } = await scenario("gke");
  const first = await owner.apply(await approver.approve(await owner.submit(await owner.create(before))));
  const draft = await owner.draft(first, { design: after });
  const comments = `/changes/${(await owner.submit(draft)).id}/comments`;
  const { threadId } = await approver.post<Comment>(comments, {
    body: 'Does this **roll** the nodes of "work"?',
    address: "google_container_node_pool.work",
  });
  await owner.post(comments, { body: "No.\n\nIt changes in place ✓", threadId });
  await approver.call("PATCH", `/comments/${threadId}`, { resolved: true });
  const approved = await approver.approve(draft);

  const upgrade = await owner.post<Upgrade>(`/clusters/${idOf("storefront")}/upgrades`, { target: "1.36" });
  const { steps } = await owner.post<Upgrade>(`/upgrades/${upgrade.id}/submit`);
  await owner.apply(await approver.approve(steps[0]!));
  await owner.post("/rounds", {
    name: "Spring",
    target: "1.36",
    waves: [
      { name: "Trial", soakHours: 24, clusterIds: [idOf("sandbox")] },
      { name: "Production", clusterIds: [idOf("analytics"), idOf("locked-down")] },
    ],
  });
  await owner.post("/templates", { cloud: "gke", kind: "pool", name: "Work", values: before.pools[0] });

  const imported = await importedDesign("aks/cluster.json");
  await owner.create(imported);
  const token = await owner.post<{ secret: string }>("/tokens", {
    name: "pipeline",
    role: "editor",
    days: 366,
  });
  await owner.post("/webhooks", { url: webhook });
  return { approver, approved, imported, token: token.secret };
}
