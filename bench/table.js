// Prints results as Markdown tables, a row as soon as it is known.

/** @param {number} millis */
export const time = (millis) => (millis < 1000 ? `${millis.toFixed(0)} ms` : `${(millis / 1000).toFixed(2)} s`);

/** @param {number} bytes */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;

/** @param {number} ratio */
export const times = (ratio) => `${ratio.toFixed(2)}×`;

/** @typedef {{cells: string[], isMet?: boolean}} Result A result with no target has no `isMet`. */

export class Tables {
  met = 0;
  missed = 0;
  /** @type {number[]} */
  #widths = [];

  /** @type {(title: string, columns: string[]) => void} */
  begin(title, columns) {
    this.#widths = [...columns, "Met"].map((name, at) => Math.max(name.length, at === 0 ? 40 : 9));
    console.log(`\n### ${title}\n`);
    this.#print([...columns, "Met"]);
    this.#print(this.#widths.map((width) => "-".repeat(width)));
  }

  /**
   * A measurement that fails is a missed target, and the others still run.
   * @type {(name: string, measure: () => Promise<Result>) => Promise<void>}
   */
  async row(name, measure) {
    /** @type {Result} */
    const { cells, isMet } = await measure().catch((error) => ({
      cells: this.#widths.slice(2).map((_, at) => (at === 0 ? `failed: ${error.message.split("\n")[0]}` : "")),
      isMet: false,
    }));
    if (isMet !== undefined) this[isMet ? "met" : "missed"]++;
    this.#print([name, ...cells, isMet === undefined ? "no target" : isMet ? "yes" : "NO"]);
  }

  /** @param {string[]} cells */
  #print(cells) {
    console.log(`| ${cells.map((cell, at) => cell.padEnd(this.#widths[at])).join(" | ")} |`);
  }
}
