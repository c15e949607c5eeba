/** Copies values from designs into columns, so that listing, sorting and checking the fleet parses no design. */
import type { LoadedDesign } from "../../clouds/load-design";
import { isNotInPlan } from "../../design/assumed";
import { identityKey, type Claim } from "../../design/identity";
import type { Fleet, Neighbor, ReservedRange } from "../../engine/estimate/address-range";
import { estimate, type Cost } from "../../engine/estimate/estimate";
import { claimOf, neighborOf, type FleetQuery } from "../../engine/estimate/ranges";
import type { LiveFacts } from "../../engine/live/facts";
import { runningDesign, type State } from "../../terraform/state";
import { outlookOf, supportEnds } from "../../workflows/upgrade/outlook";
import type { Caller } from "../access/caller";
import { db, sql, type Transaction } from "../db";
import { notFound } from "../ids";
import { logError } from "../log";
import { readStoredDesign, today } from "../stored";
import { loadFacts } from "./snapshot-columns";
import { templateVersionsColumn } from "./template-usage";

/** Lower-cases text for search, so that results do not depend on the database's locale. Σ has two lower cases. */
export const foldCase = (text: string) => text.toLowerCase().replaceAll("ς", "σ");

export function claimColumns({ cloud, design }: LoadedDesign) {
  const claim = claimOf(cloud, design);
  return {
    claim: JSON.stringify(claim),
    identity: design.retired ? null : identityKey(claim.identity),
    stateLocation: design.retired ? null : (claim.state ?? null),
  };
}

const NO_CLUSTER: Cost = { min: 0, max: 0, leftOut: ["the resources left by the failed apply"], assumed: [] };

/**
 * `state` is the baseline's state. Without one, the design is a draft of a cluster that was never applied. A design that
 * was read from a plan gives only these columns, since its identity and its network may be placeholders.
 */
export function designColumns({ cloud, design }: LoadedDesign, state?: State, facts?: LiveFacts) {
  const isLive = state !== undefined && runningDesign({ design, state }) !== undefined;
  const isMissing = state !== undefined && !isLive && !design.retired;
  const region = isNotInPlan(design, ["cluster.region"]) ? "" : design.cluster.region;
  const version = isMissing || isNotInPlan(design, ["cluster.version"]) ? "" : design.cluster.version;
  const cost = isMissing ? NO_CLUSTER : estimate(cloud, design, today(), facts).cost;
  const outlook = design.retired || version === "" ? undefined : outlookOf(cloud, design, facts);
  return {
    status: isLive ? "live" : state && design.retired ? "retired" : "new",
    name: design.name,
    region,
    version,
    versionKey: version.replace(/\d+/g, (number) => number.padStart(10, "0")),
    searchText: foldCase([design.name, region, version].join("\n")),
    poolCount: isMissing ? 0 : design.pools.length,
    costMin: cost.min,
    costMax: cost.max,
    costExpected: cost.expected ?? null,
    costKey: cost.expected ?? cost.max,
    costOmits: cost.leftOut,
    outlook: outlook ? JSON.stringify(outlook) : null,
    supportEnds: (outlook && supportEnds(outlook)) ?? "9999",
    factsOn: today(),
  } as const;
}

export function fleetColumns(loaded: LoadedDesign, state?: State, facts?: LiveFacts) {
  const { network, ranges } = neighborOf(loaded.cloud, loaded.design);
  return {
    ...designColumns(loaded, state, facts),
    ...claimColumns(loaded),
    network: network ?? null,
    ranges: JSON.stringify(ranges),
    templateVersions: templateVersionsColumn(loaded.design),
  };
}

const MAX_NEIGHBORS = 500;

export async function loadFleet(
  client: Transaction,
  { id, teamId }: { id: string; teamId: string },
  { network, identity, state }: FleetQuery,
): Promise<Fleet> {
  type Row = { reservedRanges: string; others: { name: string; ranges: string }[]; claims: string[] };
  const isClaimed = sql`(identity = ${identity ?? null} OR "stateLocation" = ${state ?? null})`;
  const [team = notFound("team")] = await client.$queryRaw<Row[]>`
    SELECT "reservedRanges", to_json(array(
      SELECT json_build_object('name', name, 'ranges', ranges) FROM "Cluster"
      WHERE "teamId" = ${teamId} AND network = ${network || null} AND id <> ${id} ORDER BY id LIMIT ${MAX_NEIGHBORS}
    )) AS others, to_json(array(
      SELECT claim FROM "Cluster" WHERE ${isClaimed} AND "teamId" = ${teamId} AND id <> ${id}
      UNION SELECT claim FROM "Submission" s JOIN "Change" c ON c."submissionId" = s.id
      WHERE ${isClaimed} AND "teamId" = ${teamId} AND "clusterId" <> ${id} AND status IN ('in_review', 'approved')
      ORDER BY claim
    )) AS claims FROM "Team" WHERE id = ${teamId}`;
  return {
    reserved: JSON.parse(team.reservedRanges) as ReservedRange[],
    neighbours: team.others.map(({ name, ranges }) => ({
      name,
      network,
      ranges: JSON.parse(ranges) as Neighbor["ranges"],
    })),
    claims: team.claims.map((claim) => JSON.parse(claim) as Claim),
  };
}

export const getSurroundings = ({ teamId }: Caller, id: string, query: FleetQuery) =>
  loadFleet(db(), { id, teamId }, query);

const BATCH_SIZE = 25;

/** Recomputes one batch of clusters whose prices and support dates are from an earlier day. True if there may be more. */
export async function refreshFleetColumns(): Promise<boolean> {
  const rows = await db().cluster.findMany({
    where: { factsOn: { lt: today() } },
    select: {
      id: true,
      updatedAt: true,
      ownTerraform: true,
      snapshotId: true,
      baseline: { select: { design: true, state: true } },
    },
    take: BATCH_SIZE,
  });
  for (const { id, updatedAt, ownTerraform, snapshotId, baseline } of rows) {
    const columnsOf = ownTerraform ? designColumns : fleetColumns;
    const source =
      baseline ??
      (await db().change.findFirst({
        where: { clusterId: id },
        orderBy: { updatedAt: "desc" },
        select: { design: true },
      }));
    const facts = await loadFacts(db(), { snapshotId });
    const columns = await readStoredDesign(source?.design ?? "")
      .then((loaded) =>
        columnsOf(loaded, baseline ? (JSON.parse(baseline.state) as State) : undefined, facts),
      )
      .catch((error: unknown) => {
        logError(`Cannot read the design of ${id}.`, error);
        return { factsOn: today() };
      });
    // If `updatedAt` or the snapshot has changed, another write has already stored newer values.
    await db().cluster.updateMany({
      where: { id, updatedAt, snapshotId },
      // A snapshot's list of versions expires, and a new release may have new rules.
      data: { ...columns, updatedAt, ...(snapshotId && { recheckAt: new Date() }) },
    });
  }
  return rows.length === BATCH_SIZE;
}
