// The logs that are measured. Each is made once, into a cache outside the checkout.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import zlib from "node:zlib";

import { grow } from "./grow.js";
import { worst } from "./worst.js";

/** @type {Record<string, number>} */
export const SIZES = { "2MB": 2e6, "20MB": 2e7, "200MB": 2e8, "2GB": 2e9 };
export const LAST_WORDS = "the very last line of the log";

const APPLY = "Starting apply for";
const HTTP = { seed: "aws-apply", from: APPLY, stem: "shop" };

/** @type {Record<string, {seed: string, from: string, stem: string, wrap?: (text: string) => string, isPacked?: boolean}>} */
export const SHAPES = {
  trace: { seed: "big-aws-trace", from: "Starting graph walk: walkPlan", stem: "platform" },
  http: HTTP,
  azure: { seed: "azure-apply", from: APPLY, stem: "shop" },
  json: { seed: "json-azure-apply", from: APPLY, stem: "(?<=-)status" },
  ci: { ...HTTP, wrap: asGitHubActionsSavesIt },
  gzip: { ...HTTP, isPacked: true },
};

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

export class Logs {
  /** @param {{cache: string, corpus: string}} folders */
  constructor({ cache, corpus }) {
    this.cache = cache;
    this.corpus = corpus;
  }

  /** @type {(shape: string, size: string, day?: number) => Promise<Log>} */
  async shape(shape, size, day = 0) {
    const { seed, isPacked } = SHAPES[shape];
    const isRecorded = shape === "trace" && size === "200MB" && day === 0;
    const name = isRecorded ? seed : `${shape}-${size}${day ? `-day-${day}` : ""}`;
    const make = () => (isRecorded ? [this.#recorded(seed)] : grow(this.#recipe(shape), SIZES[size], day));
    return describe(await this.#cached(`${name}.log${isPacked ? ".gz" : ""}`, make), name);
  }

  /** @type {(name: string, share: number) => Promise<Log>} */
  async worst(name, share) {
    return describe(await this.#cached(`worst-${name}${share === 1 ? "" : `-${share}`}.log`, () => worst(name, share)));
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
    const { seed, wrap = (text) => text } = SHAPES[shape];
    return { ...SHAPES[shape], text: wrap(this.#recorded(seed).toString("latin1")) };
  }

  /** @param {string} seed */
  #recorded(seed) {
    const file = path.join(this.corpus, `${seed}.log`);
    if (fs.existsSync(file)) return fs.readFileSync(file);
    if (fs.existsSync(`${file}.zst`)) return execFileSync("zstd", ["-dc", `${file}.zst`], { maxBuffer: Infinity });
    throw new Error(`${file} is missing. Give --corpus the folder of recorded logs, or name logs of your own.`);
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
