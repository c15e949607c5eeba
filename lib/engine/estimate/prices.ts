/**
 * List prices in US dollars an hour. Within a family, a region's prices are nearly in proportion to a base price,
 * so a table holds one base for each machine and one index for each family and region. `npm run catalog` writes them.
 */
export interface PriceTable {
  asOf: string;
  regions: string[];
  /** By family, then by machine. A name such as `c5.large` is shortened to `.large`, which compresses better. */
  base: Record<string, Record<string, number>>;
  /** By family, in thousandths of the base and in the order of `regions`. Zero is no known price. */
  onDemand: Record<string, number[]>;
  spot?: Record<string, number[]>;
  /** By region, then by machine, the on-demand prices that the index would miss by over 4%. */
  exceptions: Record<string, Record<string, number>>;
}

export function priceList(table: PriceTable) {
  const bases = new Map(
    Object.entries(table.base).flatMap(([family, machines]) =>
      Object.entries(machines).map(
        ([name, usd]) => [name.replace(/^\./, `${family}.`), { family, usd }] as const,
      ),
    ),
  );
  const places = new Map(table.regions.map((region, i) => [region, i]));
  return (machine: string, region: string, spot = false): number | undefined => {
    const base = bases.get(machine);
    const index = base && (spot ? table.spot : table.onDemand)?.[base.family]?.[places.get(region) ?? -1];
    if (!base || !index) return undefined;
    return (spot ? undefined : table.exceptions[region]?.[machine]) ?? (base.usd * index) / 1000;
  };
}
