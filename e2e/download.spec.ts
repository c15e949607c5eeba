import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("a download that breaks off is reported, and not saved", async ({ page }) => {
  const broken = createServer((_request, response) => {
    response.writeHead(200, {
      "content-length": 100,
      "content-disposition": 'attachment; filename="audit.csv"',
    });
    response.write("at,actor\r\n", () => response.socket.end());
  });
  await once(broken.listen(0, "127.0.0.1"), "listening");
  const saved = [];
  page.on("download", (download) => saved.push(download));
  await page.route("**/audit/csv*", (route) =>
    route.continue({ url: `http://127.0.0.1:${broken.address().port}` }),
  );
  await page.goto("/audit");
  await page.getByRole("list", { name: "Events" }).waitFor();
  await page.getByRole("button", { name: "Export as CSV" }).click();
  await expect(page.getByText("The download of audit.csv was interrupted")).toBeVisible();
  expect(saved).toEqual([]);
  broken.close();
});
