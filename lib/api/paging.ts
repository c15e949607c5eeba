import * as z from "zod";
import { word } from "../design/scalars";

export const MAX_PAGE_SIZE = 200;

const numberIfDigits = (input: unknown) =>
  typeof input === "string" && /^-?\d+$/.test(input) ? Number(input) : input;

/** A number in a query string. */
export const queryNumber = (schema: z.ZodInt) => z.preprocess(numberIfDigits, schema);

export const pageQuery = z.strictObject({
  cursor: word(2000).optional().describe("The nextCursor value of the previous page."),
  limit: queryNumber(z.int().min(1).max(MAX_PAGE_SIZE)).default(50),
});
export type PageQuery = z.infer<typeof pageQuery>;

export const pageOf = <T extends z.ZodType>(item: T) =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });

export interface ListPage<T> {
  items: T[];
  nextCursor: string | null;
}
