// The targets, and the table that checks each. A speed is always a ratio of times taken in this run.
import fs from "node:fs";
import zlib from "node:zlib";

import { HOSTILE } from "./hostile.js";
import { IDLE_MS } from "./page.js";
import { megabytes, time, times } from "./table.js";
import { WORST } from "./worst.js";

/** @typedef {import("./logs.js").Log} Log */
/** @typedef {import("./main.js").Bench} Bench */

/** @type {Record<string, (bench: Bench) => Promise<void>>} */
export const ROWS = { open, idle, scaling, memory, worst, hostile, huge, search, smooth, exports, size };

/** @type {(bench: Bench, where: string, log: Log) => Promise<{millis: number, memory: number}>} */
function opening({ median, programs, browser }, where, log) {
  return median(`open ${where}`, log, () => (where === "CLI" ? programs.tfsift("report", log.file) : browser.open(log)));
}

/** @type {(bench: Bench, where: string, log: Log) => Promise<{millis: number}>} */
function bareRead({ median, programs, browser }, where, log) {
  return median(`read ${where}`, log, () => (where === "CLI" ? programs : browser).read(log));
}

/** Of lnav's speed. The first that fits a log's name holds. */
const TARGETS = [
  { name: /^big-aws-trace/, page: 2, cli: 2 },
  { name: /^mixed/, page: 1, cli: 2 },
  { name: /./, page: 0.5, cli: 1 },
];

/** @param {Bench} bench */
async function open(bench) {
  const { tables, median, programs } = bench;
  const columns = ["tfsift", "lnav", "ripgrep", "Bare read", "Of bare read", "Of ripgrep", "Of lnav's speed", "Target"];
  tables.begin("The whole analysis", ["Log", ...columns]);
  for await (const log of bench.everyLog()) {
    for (const where of bench.places) {
      await tables.row(`${log.name}, ${where}`, async () => {
        const target = TARGETS.find(({ name }) => name.test(log.name))?.[where === "CLI" ? "cli" : "page"] ?? 0;
        const read = await bareRead(bench, where, log);
        const ripgrep = await median("ripgrep", log, () => programs.ripgrep(log));
        const lnav = await median("lnav", log, () => programs.lnav(log));
        const own = await opening(bench, where, log);
        const ratios = [read, ripgrep, lnav].map(({ millis }) => times(millis / own.millis));
        const cells = [...[own, lnav, ripgrep, read].map(({ millis }) => time(millis)), ...ratios, `≥ ${target}×`];
        return { cells, isMet: lnav.millis / own.millis >= target };
      });
    }
  }
}

/**
 * The browser compiles the parser while the page is idle, so a file that is chosen sooner opens slower.
 * @param {Bench} bench
 */
async function idle(bench) {
  const { tables, median, programs, browser } = bench;
  if (!bench.places.includes("page")) return;
  tables.begin("The page, by how long it had been open", ["Log, and time open", "tfsift", "lnav", "Of lnav's speed"]);
  for await (const log of bench.mainLogs()) {
    for (const idleMs of [0, IDLE_MS]) {
      await tables.row(`${log.name}, ${time(idleMs)}`, async () => {
        const lnav = await median("lnav", log, () => programs.lnav(log));
        const own = await (idleMs === IDLE_MS ? opening(bench, "page", log) : median(`open after ${idleMs}`, log, () => browser.open(log, idleMs)));
        return { cells: [time(own.millis), time(lnav.millis), times(lnav.millis / own.millis)] };
      });
    }
  }
}

const GROWTH = ["Small", "Large", "For 10× the input", "Target"];

/** @type {(name: string, bench: Bench, small: Log, large: Log, cost: (log: Log) => Promise<{millis: number}>) => Promise<void>} */
function growth(name, { tables }, small, large, cost) {
  return tables.row(name, async () => {
    const [less, more] = [(await cost(small)).millis, (await cost(large)).millis];
    // The sizes are only near a ratio of ten.
    const ratio = (more / less / (large.size / small.size)) * 10;
    return { cells: [time(less), time(more), times(ratio), "≤ 11×"], isMet: ratio <= 11 };
  });
}

/** @param {Bench} bench */
async function scaling(bench) {
  bench.tables.begin("Ten times the input", ["Logs", ...GROWTH]);
  for await (const [small, large] of bench.tenfoldPairs()) {
    for (const where of bench.places) {
      await growth(`${small.name} to ${large.name}, ${where}`, bench, small, large, (log) => opening(bench, where, log));
    }
  }
}

/** @param {Bench} bench */
async function memory(bench) {
  bench.tables.begin("Peak memory of the CLI, and of the worker's wasm", ["Log", "Unpacked", "Peak", "48 MB + 15%"]);
  for await (const log of bench.everyLog()) {
    for (const where of bench.places) {
      await bench.tables.row(`${log.name}, ${where}`, async () => {
        const [{ memory: peak }, limit] = [await opening(bench, where, log), 48e6 + log.size * 0.15];
        // The copy of an unpacked log is outside the limit, and cannot be told from the rest.
        const isMet = peak <= limit || (log.isPacked ? undefined : false);
        return { cells: [log.size, peak, limit].map(megabytes), isMet };
      });
    }
  }
}

/** @param {Bench} bench */
async function worst(bench) {
  const { tables, median, programs, logs, share } = bench;
  tables.begin(`Worst cases stay linear${share === 1 ? "" : `, at ${share} of their size`}`, ["Case", ...GROWTH]);
  for (const [name, { title }] of Object.entries(WORST)) {
    const [small, large] = [await logs.worst(name, share / 10), await logs.worst(name, share)];
    for (const where of bench.places) {
      await growth(`${title}, ${where}`, bench, small, large, (log) => opening(bench, where, log));
    }
    if (name === "secrets" && bench.places.includes("CLI")) {
      const redact = (/** @type {Log} */ log) => median("redact", log, () => programs.tfsift("redact", log.file));
      await growth(`${title}, redact`, bench, small, large, redact);
    }
  }
}

/** @param {Bench} bench */
async function hostile({ tables, median, programs, logs, places }) {
  if (!places.includes("CLI")) return;
  tables.begin("Input that is made to take long", ["Case", "Time", "Target"]);
  for (const [name, { title, command, status }] of Object.entries(HOSTILE)) {
    await tables.row(title, async () => {
      const log = await logs.hostile(name);
      const { millis } = await median(command, log, () => programs.endingWith(status, command, log.file));
      return { cells: [time(millis), "about a second"] };
    });
  }
}

/** @param {Bench} bench */
async function huge({ tables, logs, browser, places, share }) {
  if (!places.includes("page")) return;
  tables.begin("The largest log", ["Log", "Opens in", "Target"]);
  const log = await logs.endingInLastWords(5e9 * share);
  await tables.row(`${megabytes(log.size)}, page`, async () => ({
    cells: [time((await browser.showLastLine(log)).millis), "opens, and shows its last line"],
    isMet: true,
  }));
}

/** @param {Bench} bench */
async function search(bench) {
  const { tables, median, programs, browser } = bench;
  tables.begin("Text search over the whole log", ["Log", "Time", "Against", "Ratio", "Target"]);
  for await (const log of bench.mainLogs()) {
    if (bench.places.includes("page")) {
      const searched = () => median("search page", log, () => browser.search(log));
      await tables.row(`${log.name}, page`, async () => {
        const [{ millis }, read] = [await searched(), await bareRead(bench, "page", log)];
        const ratio = read.millis / millis;
        // A packed file is searched in memory, and its bare read is of far fewer bytes.
        const isMet = log.isPacked ? undefined : ratio >= 0.6;
        return { cells: [time(millis), `bare read, ${time(read.millis)}`, times(ratio), "≥ 0.6×"], isMet };
      });
      await tables.row(`${log.name}, page, first match`, async () => {
        const { firstMatch } = await searched();
        return { cells: [time(firstMatch), "", "", "≤ 100 ms"], isMet: firstMatch <= 100 };
      });
    }
    if (bench.places.includes("CLI")) {
      await tables.row(`${log.name}, CLI, with the analysis`, async () => {
        const own = await median("search CLI", log, () => programs.search(log));
        const ripgrep = await median("ripgrep", log, () => programs.ripgrep(log));
        return { cells: [time(own.millis), `ripgrep, ${time(ripgrep.millis)}`, times(ripgrep.millis / own.millis), ""] };
      });
    }
  }
}

/** @param {Bench} bench */
async function smooth({ tables, logs, browser, places, share }) {
  if (!places.includes("page")) return;
  const calls = Math.round(WORST.resources.count * share).toLocaleString("en");
  tables.begin(`The main thread, with ${calls} calls`, ["While", "Tasks over 50 ms", "Longest", "Target"]);
  const log = await logs.worst("resources", share);
  /** @type {Promise<Record<string, number[]>> | undefined} */
  let measured;
  for (const name of ["scrolling", "sorting", "filtering", "zooming"]) {
    await tables.row(name, async () => {
      const tasks = (await (measured ??= browser.longTasks(log)))[name];
      const longest = tasks.length > 0 ? time(Math.max(...tasks)) : "";
      return { cells: [String(tasks.length), longest, "none"], isMet: tasks.length === 0 };
    });
  }
}

/** @param {Bench} bench */
async function exports(bench) {
  const { tables, median, programs } = bench;
  if (!bench.places.includes("CLI")) return;
  tables.begin("Other commands", ["Command", "Time", "report", "Of its speed", "Target"]);
  for await (const log of bench.mainLogs()) {
    const other = await bench.nextDay(log);
    /** @type {[string[], Log[]][]} */
    const commands = [
      [["redact"], [log]],
      [["export", "har"], [log]],
      [["export", "markdown"], [log]],
      [["profile"], [log]],
      [["compare"], [log, other]],
    ];
    for (const [words, inputs] of commands) {
      await tables.row(`${log.name}, ${words.join(" ")}`, async () => {
        const own = await median(words.join(" "), log, () => programs.tfsift(...words, ...inputs.map(({ file }) => file)));
        let report = 0;
        for (const input of inputs) report += (await opening(bench, "CLI", input)).millis;
        const ratio = report / own.millis;
        return { cells: [time(own.millis), time(report), times(ratio), "≥ 0.25×"], isMet: ratio >= 0.25 };
      });
    }
  }
}

/** @param {Bench} bench */
async function size({ tables, median, browser, page, places }) {
  if (!places.includes("page")) return;
  tables.begin("dist/index.html", ["What", "Measured", "Target"]);
  await tables.row("Gzipped", async () => {
    const bytes = zlib.gzipSync(fs.readFileSync(page)).length;
    return { cells: [megabytes(bytes), "≤ 2 MB"], isMet: bytes <= 2e6 };
  });
  await tables.row("Usable after it loads", async () => {
    const { millis } = await median("start", { file: page }, () => browser.startUp());
    return { cells: [time(millis), "≤ 300 ms"], isMet: millis <= 300 };
  });
}
