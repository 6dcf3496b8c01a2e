import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/app.js";
import { recorded } from "./support/logs.js";

/** Goes through every view, and calls `look` at each. */
async function tour(app, look) {
  const visit = async (name) => {
    await app.settle();
    await test.step(name, look);
  };
  await app.pick({ "empty.log": "" });
  await app.reaches("error");
  await visit("welcome");
  await app.openRecorded("azure-read-after-write");
  await app.section("Resources").click();
  await app.section("Provider registration").click();
  await app.select(app.rows("Calls", "PUT").first());
  await expect(app.list("Response body")).toBeAttached();
  await visit("overview");
  await app.tab("Timeline");
  await app.button("Close details").click();
  await visit("timeline");
  await app.tab("Log");
  await app.search.fill("error level:");
  await visit("log");
  for (const dialog of ["Help", "Share safely", "Compare…"]) {
    await app.button(dialog).click();
    await visit(dialog);
    if (dialog !== "Compare…") await app.button("Close").click();
  }
  await app.drop({ "good.log": recorded("azure-throttled") });
  await expect(app.rows("Changes").first()).toBeVisible();
  await visit("changes");
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in any view, ${colorScheme}`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await tour(app, async () => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().include("#app").options({ resultTypes: ["violations"] }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect.soft(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`)).toEqual([]);
    });
  });
}

// 720 by 450 is what 200% zoom leaves of a 1440 by 900 window.
for (const viewport of [{ width: 400, height: 800 }, { width: 720, height: 450 }]) {
  test(`no control is pushed off the side at ${viewport.width} px`, async ({ app, page }) => {
    await page.setViewportSize(viewport);
    await tour(app, async () => {
      const outside = await page.locator("button:visible, input:visible").evaluateAll((controls) =>
        controls.filter((control) => control.getBoundingClientRect().right > innerWidth).map((control) => control.outerHTML));
      expect(outside).toEqual([]);
    });
  });
}
