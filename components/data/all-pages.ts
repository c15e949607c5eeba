import { queryOptions } from "@tanstack/react-query";
import { MAX_PAGE_SIZE, type ListPage } from "@/lib/api/paging";
import { api, queryString } from "./api";

/** Every item of a list, for an action that must not stop at the pages that happen to be on screen. */
export const allPagesQuery = <T>(path: string, filters: Record<string, string | undefined> = {}) =>
  queryOptions({
    queryKey: ["all-pages", path, filters],
    async queryFn() {
      const items: T[] = [];
      for (let cursor: string | null = ""; cursor !== null;) {
        const query = queryString({ ...filters, limit: String(MAX_PAGE_SIZE), cursor });
        const page: ListPage<T> = await api("GET", path + query);
        items.push(...page.items);
        cursor = page.nextCursor;
      }
      return items;
    },
  });
