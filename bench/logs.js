// The logs that are measured. Each is made once, into a cache outside the checkout.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import zlib from "node:zlib";

import { zipSync } from "fflate";

import { grow, mix } from "./grow.js";
import { HOSTILE } from "./hostile.js";
import { worst } from "./worst.js";

/** @type {Record<string, number>} */
export const SIZES = { "2MB": 2e6, "20MB": 2e7, "200MB": 2e8, "2GB": 2e9 };
export const LAST_WORDS = "the very last line of the log";

const APPLY = "Starting apply for";
const HTTP = { seed: "aws-apply", from: APPLY, stem: "shop" };

/**
 * @typedef {object} Shape
 * @property {{seed: string, from: string, stem: string}} [grown] The one log that is grown. Without it, many are mixed.
 * @property {(text: string) => string} [wrap] Changes each line.
 * @property {string} [heading]
 * @property {string} [ending] Of the file's name, which decides how it is packed.
 */

/** @type {Record<string, Shape>} */
export const SHAPES = {
  mixed: {},
  trace: { grown: { seed: "big-aws-trace", from: "Starting graph walk: walkPlan", stem: "platform" } },
  http: { grown: HTTP },
  azure: { grown: { seed: "azure-apply", from: APPLY, stem: "shop" } },
  json: { grown: { seed: "json-azure-apply", from: APPLY, stem: "(?<=-)status" } },
  ci: { grown: HTTP, wrap: asGitHubActionsSavesIt },
  prefix: { grown: HTTP, wrap: (text) => text.replace(/^(?=[^])/gm, "runner-7 deploy[4182] out> ") },
  csv: { grown: HTTP, wrap: asCsvRows, heading: "stream,message\n" },
  gzip: { grown: HTTP, ending: ".gz" },
  zip: { ending: ".zip" },
};

const JOBS = 100;

/** @param {string} text */
function asCsvRows(text) {
  return text.replace(/^.*\n/gm, (line) => `deploy,"${line.slice(0, -1).replaceAll('"', '""')}"\n`);
}

/**
 * A CI system's archive, with the runs dealt out among its jobs.
 * @param {Iterable<Buffer>} runs
 */
function asZipOfJobs(runs) {
  const all = [...runs];
  const job = (/** @type {number} */ number) => Buffer.concat(all.filter((_, at) => at % JOBS === number));
  const jobs = Array.from({ length: Math.min(JOBS, all.length) }, (_, number) => [`${number}_deploy.txt`, job(number)]);
  return Buffer.from(zipSync(Object.fromEntries(jobs)));
}

/** @param {string} text */
const isOrdinaryDebug = (text) =>
  /^\d{4}-\S+ \[INFO\] +(Terraform|OpenTofu) version/.test(text) && text.includes("[DEBUG]") && !text.includes("[TRACE]");

/** @param {string} text */
function asGitHubActionsSavesIt(text) {
  let time = "";
  return text.replace(/^(\d{4}-\d\d-\d\dT[\d:.]{12})?(?=[^])/gm, (_, own = "") => `${(time = own || time)}0000Z ${own}`);
}

/**
 * @typedef {object} Log
 * @property {string} name
 * @property {string} file
 * @property {number} size Unpacked, in bytes.
 * @property {boolean} isPacked
 */

/** @type {(file: string, name?: string) => Log} */
export function describe(file, name = path.basename(file)) {
  const unpack = { ".gz": "gzip -dc", ".zst": "zstd -dc", ".zip": "unzip -p" }[path.extname(file)];
  const size = unpack ? Number(execFileSync("sh", ["-c", `${unpack} "$0" | wc -c`, file])) : fs.statSync(file).size;
  return { name, file, size, isPacked: Boolean(unpack) };
}

/** @param {string} file */
const contents = (file) => (file.endsWith(".zst") ? execFileSync("zstd", ["-dc", file], { maxBuffer: Infinity }) : fs.readFileSync(file));

export class Logs {
  /** @param {{cache: string, corpus: string}} folders */
  constructor({ cache, corpus }) {
    this.cache = cache;
    this.corpus = corpus;
  }

  /** @type {(shape: string, size: string, day?: number) => Promise<Log>} */
  async shape(shape, size, day = 0) {
    const { grown, heading = "", ending = "" } = SHAPES[shape];
    const seed = shape === "trace" && size === "200MB" && day === 0 ? grown?.seed : undefined;
    const name = seed ?? `${shape}-${size}${day ? `-day-${day}` : ""}`;
    const runs = () => (grown ? grow(this.#recipe(shape), SIZES[size], day) : mix(this.#ordinary(), SIZES[size], day));
    function* whole() {
      yield heading;
      yield* runs();
    }
    const make = () => (seed ? [this.#recorded(seed)] : ending === ".zip" ? [asZipOfJobs(runs())] : whole());
    return describe(await this.#cached(`${name}.log${ending}`, make), name);
  }

  /** @type {(name: string, share: number) => Promise<Log>} */
  async worst(name, share) {
    return describe(await this.#cached(`worst-${name}${share === 1 ? "" : `-${share}`}.log`, () => worst(name, share)));
  }

  /** @param {string} name */
  async hostile(name) {
    return { file: await this.#cached(`hostile-${name}`, HOSTILE[name].make) };
  }

  /** @param {number} size */
  async endingInLastWords(size) {
    const recipe = () => this.#recipe("trace");
    const file = await this.#cached(`ending-${size / 1e6}MB.log`, function* () {
      yield* grow(recipe(), size);
      yield `2027-01-09T00:00:00.000Z [INFO]  ${LAST_WORDS}\n`;
    });
    return describe(file);
  }

  /** @param {string} shape */
  #recipe(shape) {
    const { grown = HTTP, wrap = (text) => text } = SHAPES[shape];
    return { ...grown, text: wrap(this.#recorded(grown.seed).toString("latin1")) };
  }

  /** Every DEBUG log in the corpus that begins with its banner. */
  #ordinary() {
    const files = ["recorded", "public"].flatMap((folder) => this.#files(folder));
    const texts = files.filter((file) => !file.includes("-trace")).map((file) => contents(file).toString("latin1"));
    return texts.filter(isOrdinaryDebug).map((text) => (text.endsWith("\n") ? text : `${text}\n`));
  }

  /** @param {string} seed */
  #recorded(seed) {
    const file = this.#files("recorded").find((file) => path.basename(file).startsWith(`${seed}.log`));
    if (!file) throw new Error(`${this.corpus} has no recorded log named ${seed}.`);
    return contents(file);
  }

  /** @param {string} name */
  #files(name) {
    const folder = path.join(this.corpus, name);
    if (!fs.existsSync(folder)) throw new Error(`${folder} is missing. Give --corpus, or name logs of your own.`);
    return fs.readdirSync(folder).filter((file) => /\.log(\.zst)?$/.test(file)).sort().map((file) => path.join(folder, file));
  }

  /** @type {(name: string, make: () => Iterable<Buffer | string>) => Promise<string>} */
  async #cached(name, make) {
    const file = path.join(this.cache, name);
    if (!fs.existsSync(file)) {
      console.error(`Making ${file}`);
      fs.mkdirSync(this.cache, { recursive: true });
      const packing = name.endsWith(".gz") ? [zlib.createGzip({ chunkSize: 1 << 20 })] : [];
      await pipeline([Readable.from(make(), { highWaterMark: 1 }), ...packing, fs.createWriteStream(`${file}.part`)]);
      fs.renameSync(`${file}.part`, file);
    }
    return file;
  }
}
