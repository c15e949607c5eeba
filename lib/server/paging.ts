import * as z from "zod";
import type { Page, PageQuery } from "../api/paging";
import { InputError } from "../design/problems";
import { freeText } from "../design/scalars";
import { empty, named, sql } from "./db";

const moment = z.iso.datetime().refine((text) => text >= "1970");

/** The columns that a list can be sorted by, with what a cursor may hold for each. */
const COLUMNS = {
  name: freeText(),
  region: freeText(),
  versionKey: freeText(),
  poolCount: z.int32(),
  number: z.int32(),
  sequence: z.int32(),
  costMax: z.number(),
  supportEnds: freeText(),
  createdAt: moment,
  updatedAt: moment,
};
export type SortColumn = keyof typeof COLUMNS;

function readCursor(cursor: string, column: SortColumn, order: string) {
  try {
    return z
      .tuple([z.literal(column), z.literal(order), COLUMNS[column], freeText()])
      .parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new InputError([{ path: "cursor", message: "Not a nextCursor of this list in this order." }]);
  }
}

/** Pages by the last row's sort value and id, so a row added or removed meanwhile shifts no other. */
export function pager<C extends SortColumn>({ cursor, limit }: PageQuery, column: C, order: "asc" | "desc") {
  const past = order === "asc" ? "gt" : "lt";
  const after = ([, , value, id]: ReturnType<typeof readCursor>) => ({
    [column]: { [`${past}e`]: value },
    OR: [{ [column]: { [past]: value } }, { id: { [past]: id } }],
  });
  return {
    /** The arguments of `findMany`. It asks for one row too many, to learn whether there is a next page. */
    find: <Where>(where: Where) => ({
      where: { AND: [where, cursor ? after(readCursor(cursor, column, order)) : {}] },
      orderBy: [{ [column]: order }, { id: order }],
      take: limit + 1,
    }),
    /** The same in SQL, to follow the conditions of a WHERE on a table called `own`. */
    tail() {
      const [, , value, id] = cursor ? readCursor(cursor, column, order) : [];
      const [beyond, way] = order === "asc" ? [sql`>`, sql`ASC`] : [sql`<`, sql`DESC`];
      const key = sql`own.${named(column)}`;
      return sql`${cursor ? sql`AND (${key}, own.id) ${beyond} (${value}, ${id})` : empty}
        ORDER BY ${key} ${way}, own.id ${way} LIMIT ${limit + 1}`;
    },
    page<Row extends Record<C | "id", unknown>, Item>(rows: Row[], toItem: (row: Row) => Item): Page<Item> {
      const last = rows.length > limit ? rows[limit - 1] : undefined;
      const place = last && JSON.stringify([column, order, last[column], last.id]);
      return {
        items: rows.slice(0, limit).map(toItem),
        nextCursor: place ? Buffer.from(place).toString("base64url") : null,
      };
    },
  };
}

/** So that LIKE finds no wildcard in it. */
export const literally = (text: string) => text.replace(/[\\%_]/g, "\\$&");

/** Prisma hands `contains` to LIKE as it is. */
export const containing = (text: string) => ({ contains: literally(text), mode: "insensitive" }) as const;
