/** What else the cloud may be, besides the baseline: an approved bundle may have been applied and not recorded. */
import type { Frozen } from "../../approval/frozen";
import type { Outcomes } from "../../approval/partial";
import { withUnconfirmedBundle, withUnfinished } from "../../approval/unreviewed";
import type { Design } from "../../design/envelope";
import type { Review } from "../../review";
import type { Files } from "../../terraform/bundle";
import { MANIFEST_FILE } from "../../terraform/manifest";
import type { Transaction } from "../db";
import { readBasis, unpackJson } from "../stored";

const MOST_BUNDLES = 20;

const lastApply = (client: Transaction, clusterId: string) =>
  client.change.findFirst({
    where: { clusterId, status: "applied" },
    orderBy: { appliedAt: "desc" },
    select: { outcomes: true, submissionId: true },
  });

/** The approved bundles that have left the server since the last apply, but for those of this very design. */
export async function unconfirmedBundles(client: Transaction, clusterId: string, design: Design) {
  const exports = await client.$queryRaw<
    { number: number; by: string; at: Date; design: string; files: string }[]
  >`
    SELECT c.number, e."exportedBy" AS by, e."exportedAt" AS at, e.design,
      (SELECT files FROM "Submission" WHERE "changeId" = c.id AND digest = e.digest LIMIT 1) AS files
    FROM "Export" e JOIN "Change" c ON c.id = e."changeId"
    WHERE c."clusterId" = ${clusterId} AND e.approved
      AND e."exportedAt" > ALL (SELECT "appliedAt" FROM "Change" WHERE "clusterId" = ${clusterId} AND status = 'applied')
    ORDER BY e."exportedAt" DESC, e.digest LIMIT ${MOST_BUNDLES}`;
  return exports
    .filter((own) => own.design !== JSON.stringify(design))
    .map(({ number, by, at, files }) => ({
      number,
      by,
      at: at.toISOString(),
      files: unpackJson(files) as Files,
    }));
}

/** Adds to a review what it destroys if such a bundle was applied, and what a partial apply has left undecided. */
export async function withUnconfirmed(
  client: Transaction,
  clusterId: string,
  planned: Review,
): Promise<Review> {
  let review = planned;
  for (const { number, by, at, files } of await unconfirmedBundles(client, clusterId, planned.design)) {
    const title = `An approved bundle of change #${number} was downloaded, and is not marked as applied`;
    review = withUnconfirmedBundle(review, { title, by, at }, await readBasis(files[MANIFEST_FILE] ?? ""));
  }
  const last = planned.baseline?.state.apart ? await lastApply(client, clusterId) : null;
  if (!last?.outcomes || !last.submissionId) return review;
  const { review: frozen } = await client.submission.findUniqueOrThrow({
    where: { id: last.submissionId },
    select: { review: true },
  });
  const { unreviewed } = unpackJson(frozen) as Frozen;
  return unreviewed ? withUnfinished(review, unreviewed, JSON.parse(last.outcomes) as Outcomes) : review;
}
