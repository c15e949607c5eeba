/** The columns that the fleet is listed, sorted and checked by, so that none of that reads a design. */
import type { LoadedDesign } from "../../design/read";
import { estimate } from "../../estimate/estimate";
import { neighbourOf, type Fleet, type Neighbour, type ReservedRange } from "../../estimate/ranges";
import { outlookOf, supportEnds } from "../../upgrade/outlook";
import type { Caller } from "../access/permit";
import { db, type Transaction } from "../db";
import { notFound } from "../ids";
import { logError } from "../log";
import { readStoredDesign, today } from "../stored";

/** A text that holds another holds all of its pairs. */
export function letterPairs(...texts: string[]): string[] {
  const lettersOf = (text: string) => Array.from(text, (letter) => letter.toLowerCase());
  const pairsOf = (letters: string[]) => letters.slice(1).map((letter, i) => `${letters[i]}${letter}`);
  return [...new Set(texts.map(lettersOf).flatMap(pairsOf))];
}

export function factsOf({ cloud, design }: LoadedDesign) {
  const { version, region } = design.cluster;
  const { cost } = estimate(cloud, design, today());
  const { network, ranges } = neighbourOf(cloud, design);
  const outlook = outlookOf(cloud, design);
  return {
    name: design.name,
    region,
    version,
    versionKey: version.replace(/\d+/g, (number) => number.padStart(10, "0")),
    letterPairs: letterPairs(design.name, region, version),
    poolCount: design.pools.length,
    costMin: cost.min,
    costMax: cost.max,
    costOmits: cost.leftOut,
    network: network ?? null,
    ranges: JSON.stringify(ranges),
    outlook: design.retired ? null : JSON.stringify(outlook),
    supportEnds: (!design.retired && supportEnds(outlook)) || "9999",
    factsOn: today(),
  };
}

const MOST_NEIGHBOURS = 500;

export async function surroundingsOf(
  client: Transaction,
  { id, teamId }: { id: string; teamId: string },
  network?: string,
): Promise<Fleet> {
  type Row = { reservedRanges: string; others: { name: string; ranges: string }[] };
  const [team = notFound("team")] = await client.$queryRaw<Row[]>`
    SELECT "reservedRanges", to_json(array(
      SELECT json_build_object('name', name, 'ranges', ranges) FROM "Cluster"
      WHERE "teamId" = ${teamId} AND network = ${network || null} AND id <> ${id} ORDER BY id LIMIT ${MOST_NEIGHBOURS}
    )) AS others FROM "Team" WHERE id = ${teamId}`;
  return {
    reserved: JSON.parse(team.reservedRanges) as ReservedRange[],
    neighbours: team.others.map(({ name, ranges }) => ({
      name,
      network,
      ranges: JSON.parse(ranges) as Neighbour["ranges"],
    })),
  };
}

export const getSurroundings = ({ teamId }: Caller, id: string, network?: string) =>
  surroundingsOf(db(), { id, teamId }, network);

const AT_ONCE = 25;

/** Redoes some that date from an earlier day. True when there may be more. */
export async function refreshFacts(): Promise<boolean> {
  const rows = await db().cluster.findMany({
    where: { factsOn: { lt: today() } },
    select: { id: true, updatedAt: true, baseline: { select: { design: true } } },
    take: AT_ONCE,
  });
  for (const { id, updatedAt, baseline } of rows) {
    const source =
      baseline ??
      (await db().change.findFirst({
        where: { clusterId: id },
        orderBy: { updatedAt: "desc" },
        select: { design: true },
      }));
    const facts = await readStoredDesign(source?.design ?? "")
      .then(factsOf)
      .catch((error: unknown) => {
        logError(`Cannot read the design of ${id}.`, error);
        return { factsOn: today() };
      });
    // A write meanwhile has moved `updatedAt`, and brought newer facts.
    await db().cluster.updateMany({ where: { id, updatedAt }, data: { ...facts, updatedAt } });
  }
  return rows.length === AT_ONCE;
}
