// Usage: node bench/follow.js MEGABYTES…
// Times the built page as it follows a running apply's log of each size, while one call is added at a time.
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { chromium } from "@playwright/test";

const UPDATES = 15;
const PAUSE_MS = 1100;
const PLUGIN = "terraform-provider-azurerm_v3.56.0_x5";
const BODY = JSON.stringify({ notes: "and so on ".repeat(200) });

/** @type {(text: string) => string} */
const entry = (text) => `${new Date().toISOString()} ${text}\n`;
/** @type {(text: string) => string} */
const dump = (text) => entry(`[DEBUG] provider.${PLUGIN}: AzureRM ${text}: timestamp=2025-03-01T12:00:00.000Z`);
/** @type {(name: string) => string} */
const request = (name) => dump(`Request: \nGET /servers/${name} HTTP/1.1\nHost: api.example.test\n\n`);
/** @type {(name: string) => string} */
const response = (name) => dump(`Response for https://api.example.test/servers/${name}: \nHTTP/1.1 200 OK\n\n${BODY}`);

/** Returns how many calls it wrote. @type {(path: string, bytes: number) => number} */
function writeLog(path, bytes) {
  const start = [
    "[INFO] Terraform version: 1.9.8",
    `[INFO] CLI args: []string{"terraform", "apply"}`,
    `[DEBUG] provider: starting plugin: path=${PLUGIN}`,
    `[DEBUG] provider: plugin started: path=${PLUGIN} pid=7`,
    "[DEBUG] Starting graph walk: walkApply",
    "[INFO] Starting apply for azurerm_mssql_server.db",
  ];
  appendFileSync(path, start.map(entry).join(""));
  let calls = 0;
  for (let written = 0; written < bytes; ) {
    const text = Array.from({ length: 200 }, () => request(`db${++calls}`) + response(`db${calls}`)).join("");
    appendFileSync(path, text);
    written += text.length;
  }
  return calls;
}

/** @type {(path: string) => Promise<{waits: number[], cpu: number}>} */
async function follow(path) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const [page, system] = [await browser.newPage(), await browser.newBrowserCDPSession()];
  const cpuMs = async () => {
    const { processInfo } = await system.send("SystemInfo.getProcessInfo");
    return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  };
  page.setDefaultTimeout(300_000);
  await page.goto(pathToFileURL("dist/index.html").href);
  await page.waitForSelector("main[data-state=empty]");
  const input = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await input.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data: { items: [], files: [path], dragOperationsMask: 1 } });
  }
  await page.waitForSelector("main[data-state=ready]");
  /** From a request's being written to the verdict's naming it. @type {(number: number) => Promise<number>} */
  const update = async (number) => {
    const began = performance.now();
    appendFileSync(path, (number ? response(`new${number - 1}x`) : "") + request(`new${number}x`));
    const isNamed = (/** @type {string} */ name) => document.querySelector(".verdict")?.textContent?.includes(name);
    await page.waitForFunction(isNamed, `new${number}x`, { polling: 20 });
    return performance.now() - began;
  };
  // The first waits for the page's copy of the file.
  await update(0);
  await sleep(2 * PAUSE_MS);
  const [waits, before] = [/** @type {number[]} */ ([]), await cpuMs()];
  for (let number = 1; number <= UPDATES; number++) {
    waits.push(await update(number));
    await sleep(PAUSE_MS);
  }
  const cpu = ((await cpuMs()) - before) / UPDATES;
  await browser.close();
  return { waits: waits.sort((one, other) => one - other), cpu };
}

for (const megabytes of process.argv.slice(2)) {
  const folder = mkdtempSync(join(tmpdir(), "tfsift-"));
  const path = join(folder, "terraform.log");
  const calls = writeLog(path, Number(megabytes) * 1e6);
  const { waits, cpu } = await follow(path).finally(() => rmSync(folder, { recursive: true }));
  const [median, longest] = [waits[UPDATES >> 1], waits[UPDATES - 1]].map(Math.round);
  console.log(`${megabytes} MB, ${calls} calls: shown after ${median} ms (at most ${longest}), ${Math.round(cpu)} ms of CPU each`);
}
