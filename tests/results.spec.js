// What a sort, a search or a click shows is what it says.
import { expect, test } from "./support/app.js";
import { call, entry, numbered, recorded, START } from "./support/logs.js";

const status = (page) => page.locator(".view:not([inert]) .status[role=status]");
const selected = (app, list) => app.list(list).getByRole("row", { selected: true });
const PROVIDER = "provider.terraform-provider-foo_v1.0.0";

test("a folded call shows, sorts by and opens the same attempt", async ({ app }) => {
  await app.openRecorded("aws-throttled");
  await app.button("Status").click();
  await expect(app.rows("Calls").first()).toHaveText(/^400/);
  await app.settle();
  expect((await app.rows("Calls").allTextContents()).map((row) => row[0]).join("")).toMatch(/^4+2+–?$/);
  await app.select(app.rows("Calls").first());
  await expect(app.detail.getByRole("heading", { level: 2 })).toHaveText(/^400/);
});

test("a field that is named like a filter filters as a field", async ({ app }) => {
  const fields = { host: "db.internal", url: "https://api.example.test/v1/x", status: "200", method: "GET", level: "gold" };
  const pairs = Object.entries(fields).map(([name, value]) => `${name}=${value}`).join(" ");
  await app.open(START + entry(5, "DEBUG", `${PROVIDER}: login: ${pairs} timestamp=2025-03-01T12:00:00.005Z`));
  await app.tab("Log");
  await app.select(app.rows("Log entries", "login"));
  for (const value of Object.values(fields)) {
    await app.button(value, app.detail).click();
    await expect(app.search).toHaveValue(new RegExp(value));
    await app.settle();
    await expect(app.rows("Log entries")).toHaveText([/login/]);
  }
});

test("text is found at the end of a message, behind a JSON escape and in a URL", async ({ app }) => {
  const sent = entry(5, "DEBUG", `${PROVIDER}: HTTP Request Sent: tf_rpc=Configure timestamp=2025-03-01T12:00:00.005Z`);
  await app.open(START + sent + call(10, { path: "/find?q=blue+whale", body: String.raw`{"carrier":"AT\u0026T"}` }));
  await app.tab("Log");
  for (const [query, marked] of [["/^HTTP Request Sent$/", "HTTP Request Sent"], ["AT&T", String.raw`AT\u0026T`], ['"blue whale"', "blue+whale"]]) {
    await app.search.fill(query);
    await expect(app.list("Log entries").locator("mark").first()).toHaveText(marked);
  }
});

test("no matches says when another run or a switched-off level has some", async ({ app, page }) => {
  await app.open(numbered(2000) + START + entry(5, "INFO", "the second run"));
  await app.tab("Log");
  await app.search.fill('"step 1000 of"');
  await expect(status(page)).toContainText("There are some in other runs");
  await app.button("Search everywhere").first().click();
  await expect(app.rows("Log entries")).toHaveText([/step 1000 of/]);
  await app.button("Warn").click();
  await expect(status(page)).toContainText("at levels that are switched off");
  await app.search.fill("nowhere");
  await expect(status(page)).toHaveText("No matches");
});

test("the count says which match is selected", async ({ app, page }) => {
  await app.open(numbered(5000));
  await app.tab("Log");
  await app.search.fill("/step 4\\d00 of/");
  await app.button("Previous match").click();
  await expect(status(page)).toHaveText("10 of 10 matches");
  await app.select(app.rows("Log entries", "step 4200 of"));
  await expect(status(page)).toHaveText("3 of 10 matches");
});

test("a filter on calls steps from call to call, and not through their headers", async ({ app, page }) => {
  await app.openRecorded("azure-read-after-write");
  await app.tab("Log");
  await app.search.fill("status:404 ");
  await expect(status(page)).toHaveText("7 matches");
  for (const match of [1, 2]) {
    await app.button("Next match").click();
    await expect(status(page)).toHaveText(`${match} of 7 matches`);
    await expect(selected(app, "Log entries")).toContainText(/\+\d+ lines AzureRM Response for/);
  }
});

test("going to a line that is filtered out shows it, and says so", async ({ app, page }) => {
  await app.open(numbered(5000));
  await app.tab("Log");
  await app.search.fill("/step 4\\d00 of/");
  await page.getByLabel("Go to line or time").fill("4250");
  await page.keyboard.press("Enter");
  await expect(selected(app, "Log entries")).toContainText(/filtered out.*step 4250 of/);
  await expect(app.rows("Log entries")).toHaveCount(11);
});

test("a body's Find text stays with its call", async ({ app }) => {
  const body = JSON.stringify(Array.from({ length: 30 }, (_, index) => `item-${index}`));
  await app.open(START + call(10, { path: "/a", body }) + call(50, { path: "/b", body }));
  await app.select(app.rows("Calls").first());
  await app.detail.getByRole("searchbox").fill("item-29");
  await app.select(app.rows("Calls").last());
  await expect(app.detail.getByRole("heading", { level: 2 })).toContainText("/b");
  await expect(app.detail.getByRole("searchbox")).toHaveValue("");
  await expect(app.rows("Response body", '"item-0"')).toBeVisible();
});

test("evidence inside a fold marks the fold, in a group too", async ({ app }) => {
  await app.openRecorded("aws-throttled");
  await app.verdict.locator(".step", { hasText: "400" }).first().click();
  await expect(selected(app, "Calls")).toContainText("throttled");
  await selected(app, "Calls").locator(".arrow").click();
  await expect(selected(app, "Calls")).toHaveAttribute("aria-level", "2");
  await app.button("By host").click();
  await expect(selected(app, "Calls")).toContainText(/\d+ calls/);
});

test("a provider that crashed says so on its own row", async ({ app }) => {
  await app.openRecorded("provider-panic");
  await app.section("Provider registration").click();
  await expect(app.rows("Providers").first()).toContainText("exited with an error");
});

test("an export with nothing in it is refused", async ({ app, page }) => {
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  await app.open(numbered(50));
  await app.tab("Log");
  await app.search.fill("nowhere");
  await app.button("Share safely").click();
  await app.button("Save filtered entries").click();
  await expect(app.toast).toContainText("No entry passes");
  await app.button("Save HAR").click();
  await expect(app.toast).toContainText("no HTTP calls");
  expect(downloads).toEqual([]);
});

test("two logs of one name are told apart", async ({ app, page }) => {
  await app.open(recorded("azure-read-after-write"), "terraform.log");
  await app.button("Compare…").click();
  await app.drop({ "terraform.log": recorded("azure-throttled") });
  await expect(page.getByRole("heading", { name: /^From/ })).toHaveText("From terraform.log (opened second) to terraform.log (opened first)");
});

test("a run is never compared with itself", async ({ app, page }) => {
  await app.open(Buffer.concat([recorded("azure-throttled"), recorded("azure-read-after-write")]));
  await app.button("Compare…").click();
  await app.select(app.rows("Runs in apply.log", "failed"));
  await expect(app.toast).toContainText("That is the run on screen");
  await app.select(app.rows("Runs in apply.log", "succeeded"));
  await app.button("Run 2 of 2").click();
  await app.select(app.rows("Runs", "succeeded"));
  await expect(app.button("Run 1 of 2")).toBeVisible();
  await expect(page.getByRole("heading", { name: /^From/ })).toHaveText("From apply.log, run 1 to apply.log, run 2");
});

test("the HTTP table says which other run has matches", async ({ app, page }) => {
  const run = (path) => START + call(10, { path, body: JSON.stringify({ owner: `team${path}` }) });
  await app.open(run("/queues") + run("/topics") + run("/buckets"));
  const filter = page.getByRole("combobox", { name: "Filter calls" });
  await filter.fill("team/queues ");
  await app.button("run 1").first().click();
  await expect(app.rows("Calls")).toHaveText([/queues/]);
  await filter.fill("team/nowhere ");
  await expect(page.locator(".traffic .nothing")).toHaveText("0 of 1 call");
});

test("a name that is cut in the middle shows a match at its end", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open(START + call(10, { path: "/a-collection-with-a-long-name/an-object-in-zone-west" }));
  await page.getByRole("combobox", { name: "Filter calls" }).fill("zone ");
  const name = app.rows("Calls").locator(".cut-middle:has(mark)");
  const end = await name.evaluate((name) => {
    const { width, backgroundImage } = getComputedStyle(name, "::after");
    return { width: parseFloat(width), backgroundImage, letter: name.firstChild.scrollWidth / [...name.dataset.text].length };
  });
  const [, markEnd] = [...end.backgroundImage.matchAll(/rgb\([^)]*\) ([\d.]+)px/g)].map(([, px]) => Number(px));
  expect(markEnd / end.letter).toBeCloseTo("zone-west".length, 0);
  expect(end.width).toBeGreaterThan(markEnd);
});
