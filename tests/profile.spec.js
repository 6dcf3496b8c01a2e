import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect, test } from "./support/app.js";
import { recordedPath } from "./support/logs.js";

async function openSlowSample(app) {
  await app.button("Try a slow run").click();
  await app.reaches("ready");
}

/** Loads a trace in speedscope, and returns the names of the tracks that it found. */
async function tracksInSpeedscope(browser, trace) {
  const page = await browser.newPage();
  const complaints = [];
  // It warns of each slice that does not nest.
  page.on("console", (message) => ["warning", "error"].includes(message.type()) && !/GL|GPU/.test(message.text()) && complaints.push(message.text()));
  await page.goto(pathToFileURL("node_modules/speedscope/dist/release/index.html").href);
  await page.setInputFiles("input[type=file]", { name: "trace.json", mimeType: "", buffer: Buffer.from(trace) });
  await expect(page).toHaveTitle(/^trace\.json/);
  await page.keyboard.press("t");
  const tracks = await page.locator("body").innerText();
  await page.close();
  expect(complaints).toEqual([]);
  return tracks;
}

test("a healthy slow run leads with why, and the fix", async ({ app }) => {
  await openSlowSample(app);
  await expect(app.verdict.getByRole("heading")).toHaveText(/^A chain of 4 resources took/);
  await expect(app.verdict).toContainText("If module.services does not really need terraform_data.database");
  await expect(app.verdict).not.toContainText("went wrong");
  await expect(app.verdict.getByRole("list", { name: "The wall clock" })).toContainText("Resources 28 s");
});

test("the timeline shows the critical path, the queue and the slots", async ({ app, page }) => {
  await openSlowSample(app);
  await app.tab("Timeline");
  await expect(app.rows("Timeline", "Slots in use").locator(".bar.level").first()).toBeVisible();
  await expect(page.getByRole("table", { name: "What if" })).toContainText(/-parallelism=30\s*23 s/);
  await app.button("Critical path only").click();
  await expect(app.rows("Timeline", "terraform_data")).toHaveText([/network/, /database/, /deploy/, /dns/]);
  await expect(app.rows("Timeline", "deploy").locator(".bar.queue.critical")).toBeVisible();

  await app.select(app.rows("Timeline", "database"));
  await expect(app.detail).toContainText(/Waited for\s*terraform_data\.network/);
  await expect(app.detail).toContainText(/Held up\s*module\.services\.terraform_data\.deploy/);
});

test("data sources have lanes at DEBUG, where no line names their start", async ({ app }) => {
  await app.openRecorded("slow/wide-plan-debug");
  await app.tab("Timeline");
  await expect(app.rows("Timeline", "data.external.w").first().locator(".bar.span")).toBeVisible();
});

test("provider RPCs are listed under Provider registration", async ({ app }) => {
  await app.openRecorded("slow/data-sources");
  await app.section("Provider registration").click();
  await expect(app.page.getByRole("row").filter({ hasText: "ReadDataSource external" })).toContainText(/\d+ calls/);
});

test("speedscope loads the page's trace and the command line's", async ({ app, browser }) => {
  await openSlowSample(app);
  await app.tab("Timeline");
  const saved = await tracksInSpeedscope(browser, await app.download(app.button("Save trace for Perfetto")));
  expect(saved).toMatch(/Critical path[^]*Slot 10/);
  expect(saved).not.toContain("Slot 11");

  const printed = execFileSync("target/release/tfsift", ["export", "trace", recordedPath("aws-apply-trace")]);
  expect(await tracksInSpeedscope(browser, printed)).toContain("Provider processes");
});

test("the wait for approval is no part of the plan's phase", async ({ app }) => {
  await app.openRecorded("slow/approval-prompt");
  await app.tab("Timeline");
  // The last two phases are the plan and the apply.
  await expect(app.rows("Timeline", "Phases")).toContainText("Apply");
  const plan = await app.rows("Timeline", "Phases").locator(".bar.span").nth(-2).boundingBox();
  const prompt = await app.rows("Timeline", "Wall clock").locator(".bar.prompt").boundingBox();
  expect(plan.x + plan.width).toBeCloseTo(prompt.x, -1);
});
