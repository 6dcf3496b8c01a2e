// Playwright drives only its own build of Firefox. Puppeteer drives the one that people have.
import { writeFile } from "node:fs/promises";
import puppeteer from "puppeteer-core";
import { expect, FILE_URL, test } from "./support/app.js";
import { recorded } from "./support/logs.js";
import { host, tryToReach } from "./support/site.js";

test("the main path works in Firefox, from a file and hosted, and stays off the network", async ({ server }) => {
  test.slow();
  const [log, hosted] = [test.info().outputPath("apply.log"), host(server, test.info().outputPath())];
  await writeFile(log, recorded("azure-read-after-write"));
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 120_000 });
  try {
    const page = await firefox.newPage();
    // The page asks before it is left with a search in it.
    page.on("dialog", (dialog) => dialog.accept());
    await page.setViewport({ width: 1440, height: 900 });
    const click = async (selector) => (await page.waitForSelector(selector)).click();
    const shows = (selector, text) => expect.poll(() => page.$$eval(selector, (all) => all.map((it) => it.textContent).join())).toContain(text);

    for (const url of [FILE_URL, hosted]) {
      await page.goto(url);
      await page.waitForSelector("main[data-state=empty]");
      await (await page.$("input[type=file]")).uploadFile(log);
      await shows(".verdict", "Apply failed");
      await click(".evidence .step");
      await shows(".detail .body", "provisioningState");
      await click(".tabs button:nth-child(2)");
      await shows(".lanes", "azurerm_resource_group.main");
      await click(".tabs button:nth-child(3)");
      await (await page.waitForSelector("[aria-label='Search the log']")).type("inconsistent");
      await shows(".log mark", "inconsistent");
      await click(".top .primary");
      await shows("dialog", "Found");
      await page.evaluate(tryToReach, `${hosted}service-worker.js`);
    }
    expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).scope)).toBe(hosted);
    await page.goto(`${server.origin}/tools/tfsift/`);
    expect(server.requests.filter((request) => request.includes("?"))).toEqual([]);
  } finally {
    await firefox.close();
  }
});
