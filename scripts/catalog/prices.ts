/** Compresses a list of prices into base prices and regional indexes, and measures the result's accuracy. */
import { priceList, type PriceTable } from "../../lib/engine/estimate/prices";
import type { Machine } from "../../lib/engine/model";
import { grouped } from "./tables";

export interface PriceRow {
  name: string;
  region: string;
  usd: number;
  spot?: number;
}

const median = (figures: number[]) => figures.toSorted((a, b) => a - b)[Math.floor(figures.length / 2)] ?? 0;
const missBy = (price: number | undefined, reference: number) =>
  price === undefined ? Infinity : Math.abs(price / reference - 1);

/** Only the rows of catalogued machines, in regions that a design can name. */
export function priceTable(asOf: string, machines: Machine[], rows: PriceRow[]): PriceTable {
  const families = new Map(machines.map(({ name, family }) => [name, family]));
  const regions = [...new Set(rows.map(({ region }) => region))].sort();
  const table: PriceTable = { asOf, regions, base: {}, onDemand: {}, exceptions: {} };
  for (const [family, own] of grouped(rows, ({ name }) => families.get(name) ?? "")) {
    // Against its region's median, a machine's price does not depend on which regions happen to offer it.
    const rough = new Map(
      grouped(own, ({ name }) => name).map(([name, some]) => [name, median(some.map(({ usd }) => usd))]),
    );
    const level = new Map(
      grouped(own, ({ region }) => region).map(([region, some]) => [
        region,
        median(some.map(({ name, usd }) => usd / rough.get(name)!)),
      ]),
    );
    const base = Object.fromEntries(
      grouped(own, ({ name }) => name).map(([name, some]) => [
        name,
        Number(median(some.map(({ region, usd }) => usd / level.get(region)!)).toPrecision(4)),
      ]),
    );
    const index = (price: (row: PriceRow) => number | undefined) =>
      regions.map((region) =>
        Math.round(
          1000 *
            median(
              own.flatMap((row) =>
                row.region === region && price(row) ? price(row)! / base[row.name]! : [],
              ),
            ),
        ),
      );
    table.base[family] = Object.fromEntries(
      Object.entries(base).map(([name, usd]) => [
        name.startsWith(`${family}.`) ? name.slice(family.length) : name,
        usd,
      ]),
    );
    table.onDemand[family] = index(({ usd }) => usd);
    if (own.some(({ spot }) => spot)) (table.spot ??= {})[family] = index(({ spot }) => spot);
  }
  const priceOf = priceList(table);
  for (const { name, region, usd } of rows)
    if (missBy(priceOf(name, region), usd) > 0.04) (table.exceptions[region] ??= {})[name] = usd;
  return table;
}

/** The share of the rows whose price comes within 5%. */
export function accuracy(
  rows: PriceRow[],
  priceOf: (row: PriceRow) => number | undefined,
  reference: (row: PriceRow) => number | undefined,
): string {
  const priced = rows.filter(reference);
  const near = priced.filter((row) => missBy(priceOf(row), reference(row)!) <= 0.05).length;
  return priced.length > 0
    ? `${near} of ${priced.length} (${((100 * near) / priced.length).toFixed(1)}%)`
    : "no reference";
}
