// Times native programs: tfsift and its peers.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const ABSENT_WORD = "NoSuchWordAnywhere";

/** @typedef {import("./logs.js").Log} Log */
/** @typedef {{millis: number, memory: number}} Cost */

export class Programs {
  /** lnav keeps settings and sessions in its home, and the user's must not count or change. */
  #home = fs.mkdtempSync(path.join(os.tmpdir(), "tfsift-bench-"));

  /** @param {string} tfsift The program's path. */
  constructor(tfsift) {
    this.program = tfsift;
  }

  /** @type {(...words: string[]) => Cost} */
  tfsift = (...words) => this.#run([this.program, ...words]);

  /** @type {(status: number, ...words: string[]) => Cost} */
  endingWith = (status, ...words) => this.#run([this.program, ...words], status);

  /** @param {Log} log */
  search = (log) => this.#run([this.program, "search", "--count", ABSENT_WORD, log.file], 1);

  /** @param {Log} log */
  lnav = (log) => this.#run(["lnav", "-n", "-q", log.file]);

  /** @param {Log} log */
  ripgrep = (log) => this.#run(["rg", "--count", "--ignore-case", "--search-zip", ABSENT_WORD, log.file], 1);

  /** @param {{file: string}} log */
  read = (log) => this.#run(["dd", `if=${log.file}`, "of=/dev/null", "bs=1048576"]);

  close() {
    fs.rmSync(this.#home, { recursive: true });
  }

  /** @type {(command: string[], expectedStatus?: number) => Cost} */
  #run(command, expectedStatus = 0) {
    const report = path.join(this.#home, "memory");
    const env = { ...process.env, HOME: this.#home, XDG_CONFIG_HOME: this.#home };
    const began = performance.now();
    const { status, stderr, error } = spawnSync("time", ["--quiet", "--format=%M", `--output=${report}`, ...command], {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const millis = performance.now() - began;
    if (status !== expectedStatus) throw new Error(`${command.join(" ")}: ${error ?? `status ${status}: ${stderr}`}`);
    return { millis, memory: Number(fs.readFileSync(report, "utf8")) * 1024 };
  }
}
