import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { ListedCounts } from "./summary";

const shown = (destroy) =>
  renderToStaticMarkup(<ListedCounts counts={{ add: 0, change: 0, destroy }} />).replace(/<.*?>/g, "");

test("a list does not show three zeros for a change that Terraform's counts leave out", () => {
  expect([shown(0), shown(2)]).toEqual(["No Terraform resource changes", "+0~0−2"]);
});
