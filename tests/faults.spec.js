/* global wasm_bindgen */
import { appendFile, rm, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { App, expect, FILE_URL, test } from "./support/app.js";
import { recorded } from "./support/logs.js";

const LOG = recorded("aws-access-denied");

/** The page's worker, once it has started. */
async function workerOf(page) {
  await expect.poll(() => page.workers().length).toBe(1);
  return page.workers()[0];
}

/** Makes large files come in at a byte every few milliseconds. */
async function slowReading(page) {
  await (await workerOf(page)).evaluate(() => {
    const stream = Blob.prototype.stream;
    const pause = () => new Promise((done) => setTimeout(done, 5));
    const pull = (controller) => pause().then(() => controller.enqueue(new Uint8Array([32])));
    Blob.prototype.stream = function () {
      return this.size > 100_000 ? new ReadableStream({ pull }) : stream.call(this);
    };
  });
}

for (const [fault, happen] of [["changes", (path) => appendFile(path, "more\n")], ["vanishes", (path) => rm(path)]]) {
  test(`the file ${fault} after it was opened`, async ({ page }) => {
    const [app, path] = [new App(page), test.info().outputPath("apply.log")];
    await writeFile(path, LOG, { flush: true });
    await app.visit();
    await page.setInputFiles("input[type=file]", path);
    await app.reaches("ready");
    // Chromium compares times of change to the second on some systems.
    await expect(async () => {
      await happen(path).catch(() => {});
      await app.select(app.rows("Calls").nth(0));
      await app.select(app.rows("Calls").nth(1));
      await expect(app.detail).toContainText("It may have changed or moved", { timeout: 1000 });
    }).toPass();
    await expect(app.verdict).toContainText("Apply failed");
    await app.open(LOG, "again.log");
  });
}

test("reading can be cancelled", async ({ app, page }) => {
  await slowReading(page);
  await app.drop({ "slow.log": LOG });
  await app.reaches("reading");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await app.button("Cancel").click();
  await app.reaches("empty");
  await app.open(LOG);
});

test("a second file dropped in mid-read takes over", async ({ app, page }) => {
  await slowReading(page);
  await app.drop({ "slow.log": LOG });
  await app.reaches("reading");
  await app.openRecorded("state-locked");
  await expect(app.verdict).toContainText("lock");
});

test("a worker that runs out of memory is reported", async ({ page }) => {
  const app = new App(page);
  await app.visit();
  await app.open(LOG);
  await (await workerOf(page)).evaluate(() => {
    // All of a 32-bit memory is taken, so that the allocator's next request really fails.
    const { memory } = wasm_bindgen.initSync();
    memory.grow(65_536 - memory.buffer.byteLength / 65_536);
  });
  await app.button("Compare…").click();
  await app.pick({ "big.log.gz": gzipSync(Buffer.concat(Array(300).fill(LOG)), { level: 1 }) });
  await expect(page.getByRole("alert")).toContainText("ran out of memory");
  await app.open(LOG, "again.log");
});

test("a worker that dies is reported", async ({ page }) => {
  const app = new App(page);
  await app.visit();
  await app.open(LOG);
  await (await workerOf(page)).evaluate(() => setTimeout(() => { throw new Error("dead"); }));
  await expect(page.getByRole("alert")).toContainText("has stopped");
  await app.open(LOG, "again.log");
});

test("a truncated archive opens as far as it goes, and says so", async ({ app }) => {
  const packed = gzipSync(LOG);
  await app.open(packed.subarray(0, packed.length / 2), "cut.log.gz");
  await expect(app.main).toContainText("The archive is damaged or cut short");
});

test("a slow or bad log to compare with leaves the open one as it was", async ({ app, page }) => {
  await app.open(LOG);
  await app.button("Compare…").click();
  await slowReading(page);
  await app.drop({ "slow.log": LOG });
  await expect(page.getByRole("dialog", { name: "In progress" })).toContainText("slow.log");
  await expect(app.dialog).toContainText("Compare with another run");
  await app.button("Cancel").click();
  await app.drop({ "notes.txt": "nothing here\n" });
  await expect(app.dialog).toContainText("holds no Terraform");
  await app.button("Close").click();
  await expect(app.verdict).toContainText("Apply failed");
});

test("a browser whose streams take no buffer reads the log all the same", async ({ app, page }) => {
  await (await workerOf(page)).evaluate(() => delete self.ReadableStreamBYOBReader);
  await app.open(LOG);
  await expect(app.verdict).toContainText("Apply failed");
});

test("a browser that lacks a feature is told which", async ({ page }) => {
  await page.addInitScript(() => (WebAssembly.validate = () => false));
  await page.goto(FILE_URL);
  await expect(page.locator("main[data-state=error]")).toContainText("needs WebAssembly SIMD");
});
