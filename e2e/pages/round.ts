import { Screen } from "./screen";

/** A round's page, and the preview that comes before it. */
export class RoundPage extends Screen {
  readonly totals = this.page.getByRole("region", { name: "Totals" });
  readonly results = this.page.getByRole("list", { name: "Results" });
  readonly groups = this.results.locator("> li");

  cluster(name: string) {
    return this.results.getByRole("listitem", { name, exact: true });
  }

  showPlan(name: string) {
    return this.cluster(name).getByRole("button", { expanded: false }).first().click();
  }

  /** Fetches the round now, as the page does by itself every few seconds. */
  poll() {
    return this.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  }
}
