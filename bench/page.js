// Times the built page in Chromium. Every clock runs inside the page, so driving it costs nothing.
import { pathToFileURL } from "node:url";

import { chromium } from "@playwright/test";

import { LAST_WORDS } from "./logs.js";
import { ABSENT_WORD } from "./programs.js";

/** @typedef {import("./logs.js").Log} Log */
/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {ReadableStreamReadResult<Uint8Array<ArrayBuffer>>} Chunk */
/** @typedef {{read(into: Uint8Array<ArrayBuffer> | undefined, options: {min: number}): Promise<Chunk>}} Reader Either kind: only "byob" takes a buffer. */

const PATIENCE_MS = 300_000;
/** From the page being usable to a file being chosen: about as long as finding it takes. */
export const IDLE_MS = 2000;
const PICKER = "input[type=file]";
const ENTRIES = '[aria-label="Log entries"]';

/**
 * Runs in the page. Resolves `window.stopwatch` with the time from the next `event` until `selector` is drawn.
 * @param {{event?: string, selector: string, patience: number}} what With no event, from the page's arrival.
 */
function startStopwatch({ event, selector, patience }) {
  let began = event ? undefined : 0;
  if (event) addEventListener(event, ({ timeStamp }) => (began = timeStamp), { capture: true, once: true });
  window.stopwatch = new Promise((resolve, reject) => {
    setTimeout(reject, patience, new Error(`${selector} never appeared`));
    const observer = new MutationObserver(() => {
      // A zip of several logs asks which to open.
      [...document.querySelectorAll("button")].find((it) => it.textContent === "Open all logs")?.click();
      const refusal = document.querySelector("main[data-state=error]");
      if (refusal) reject(new Error(refusal.textContent));
      if (began === undefined || !document.querySelector(selector)) return;
      const navigation = () => /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]);
      resolve(performance.now() - (began || navigation().responseEnd));
      observer.disconnect();
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true });
  });
}

/** @type {(page: Page, event: string, selector: string, act: () => Promise<unknown>) => Promise<number>} */
async function timed(page, event, selector, act) {
  await page.evaluate(startStopwatch, { event, selector, patience: PATIENCE_MS });
  await act();
  return page.evaluate(() => window.stopwatch);
}

/** @type {(page: Page, log: Log) => Promise<number>} */
const open = (page, log) => timed(page, "change", "main[data-state=ready]", () => page.setInputFiles(PICKER, log.file));

/** @type {(page: Page, name: string) => Promise<void>} */
const showView = (page, name) => page.getByRole("navigation", { name: "Views" }).getByRole("button", { name }).click();

/** @param {Page} page */
async function settle(page) {
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
}

/** @type {(page: Page, label: string) => Promise<void>} */
async function scroll(page, label) {
  const list = page.getByRole("treegrid", { name: label, exact: true });
  await list.hover();
  for (let turn = 0; turn < 30; turn++) await page.mouse.wheel(0, 2000);
  for (const key of ["End", "PageUp", "Home"]) await list.press(key);
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
const HANDLING = {
  async scrolling(page) {
    const section = page.getByRole("button", { name: /^HTTP traffic/ });
    if ((await section.getAttribute("aria-expanded")) !== "true") await section.click();
    await scroll(page, "Calls");
  },
  async sorting(page) {
    const headers = page.getByRole("treegrid", { name: "Calls", exact: true }).getByRole("columnheader").getByRole("button");
    await headers.first().waitFor();
    for (const header of await headers.all()) await header.click().then(() => settle(page));
  },
  async filtering(page) {
    const box = page.getByRole("combobox", { name: "Filter calls" });
    await box.pressSequentially("status:4xx flags", { delay: 40 });
    await settle(page);
    await box.clear();
  },
  async zooming(page) {
    await showView(page, "Timeline");
    for (const name of ["Zoom in", "Zoom out"]) {
      for (let step = 0; step < 8; step++) await page.getByRole("button", { name }).click();
      await scroll(page, "Timeline");
    }
  },
};

export class Browser {
  /** @type {Promise<import("@playwright/test").Browser> | undefined} */
  #launched;

  /** @param {string} file The built page. */
  constructor(file) {
    this.url = pathToFileURL(file).href;
  }

  /** From the page's arrival until it can take a file. */
  startUp() {
    return this.#inTab(async (page) => {
      await page.addInitScript(startStopwatch, { selector: "main[data-state=empty]", patience: PATIENCE_MS });
      await page.goto(this.url);
      return { millis: await page.evaluate(() => window.stopwatch) };
    });
  }

  /** @type {(log: Log, idleMs?: number) => Promise<{millis: number, memory: number}>} */
  open(log, idleMs) {
    return this.#inApp(async (page) => ({
      millis: await open(page, log),
      memory: Number((await page.getAttribute("main", "data-wasm-bytes")) ?? NaN),
    }), idleMs);
  }

  /**
   * Streams the file in a worker and does nothing with it, in the fastest of three ways.
   * @param {Log} log
   * @returns {Promise<{millis: number}>}
   */
  read(log) {
    const drain = async (/** @type {MessageEvent<File>} */ { data: file }) => {
      const pass = async (/** @type {"byob" | undefined} */ mode, min = 1) => {
        const began = performance.now();
        // Chromium may collect a reader that nothing global holds, and its read then never ends.
        const reader = /** @type {Reader} */ (globalThis.reader = file.stream().getReader({ mode }));
        for (let last = /** @type {Chunk} */ ({ value: new Uint8Array(2 << 20) }); !last.done; ) {
          last = await reader.read(mode && new Uint8Array(last.value.buffer), { min });
        }
        return performance.now() - began;
      };
      postMessage({ millis: Math.min(await pass(undefined), await pass("byob"), await pass("byob", 1 << 20)) });
    };
    return this.#inTab(async (page) => {
      await page.setContent("<input type=file>");
      await page.setInputFiles(PICKER, log.file);
      return page.locator(PICKER).evaluate((/** @type {HTMLInputElement} */ input, source) => {
        const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${source}`])));
        worker.postMessage(input.files?.[0]);
        return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
      }, String(drain));
    });
  }

  /**
   * A word that is nowhere, for the whole scan, and one in the log's first lines, for the first match.
   * @param {Log} log
   */
  search(log) {
    return this.#inApp(async (page) => {
      await open(page, log);
      await showView(page, "Log");
      await settle(page);
      const box = page.getByRole("combobox", { name: "Search the log" });
      const millis = await timed(page, "input", `${ENTRIES}[aria-busy=false][hidden]`, () => box.fill(ABSENT_WORD));
      return { millis, firstMatch: await timed(page, "input", `${ENTRIES} mark`, () => box.fill("version")) };
    });
  }

  /** @param {Log} log */
  showLastLine(log) {
    return this.#inApp(async (page) => {
      const millis = await open(page, log);
      await showView(page, "Log");
      await settle(page);
      await page.locator(ENTRIES).press("End");
      await page.locator(ENTRIES).getByText(LAST_WORDS).waitFor();
      return { millis };
    });
  }

  /**
   * For each kind of handling, the lengths of the main thread's tasks that took over 50 ms.
   * @param {Log} log
   */
  longTasks(log) {
    return this.#inApp(async (page) => {
      await open(page, log);
      await settle(page);
      await page.evaluate(() => {
        window.longTasks = [];
        /** @param {PerformanceObserverEntryList} list */
        const note = (list) => window.longTasks.push(...list.getEntries().map((task) => task.duration));
        new PerformanceObserver(note).observe({ type: "longtask" });
      });
      /** @type {Record<string, number[]>} */
      const tasks = {};
      for (const [name, handle] of Object.entries(HANDLING)) {
        await handle(page);
        await settle(page);
        tasks[name] = await page.evaluate(() => window.longTasks.splice(0));
      }
      return tasks;
    });
  }

  async close() {
    await (await this.#launched)?.close();
  }

  /** @type {<T>(use: (page: Page) => Promise<T>, idleMs?: number) => Promise<T>} */
  #inApp(use, idleMs = IDLE_MS) {
    return this.#inTab(async (page) => {
      await page.goto(this.url);
      await page.waitForSelector("main[data-state=empty]");
      await page.waitForTimeout(idleMs);
      return use(page);
    });
  }

  /** @type {<T>(use: (page: Page) => Promise<T>) => Promise<T>} */
  async #inTab(use) {
    this.#launched ??= chromium.launch({ executablePath: process.env.CHROMIUM });
    const page = await (await this.#launched).newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(60_000);
    try {
      return await use(page);
    } finally {
      await page.close();
    }
  }
}
