// Small files that are made to take long.
import zlib from "node:zlib";

const BANNER = "2025-03-01T12:00:00.000Z [INFO]  Terraform version: 1.9.8\n";

/**
 * 100 MB of `line` is packed once and repeated, since gzip members can follow each other.
 * @param {string} line
 */
function bomb(line) {
  const part = zlib.gzipSync(Buffer.alloc(1e8 - (1e8 % line.length), line), { level: 9 });
  return [zlib.gzipSync(BANNER), ...Array(500).fill(part)];
}

/** @type {Record<string, {title: string, command: string, status: number, make: () => Iterable<string | Buffer>}>} */
export const HOSTILE = {
  "empty-lines.bomb": { title: "refusing 50 GB of empty lines", command: "report", status: 2, make: () => bomb("\n") },
  "one-line.bomb": { title: "refusing 50 GB on one line", command: "report", status: 2, make: () => bomb("a") },
  "entries.bomb": {
    title: "refusing 50 GB of one entry",
    command: "report",
    status: 2,
    make: () => bomb("2025-03-01T12:00:00.000Z [DEBUG] again\n"),
  },
  "keys.log": {
    title: "redacting a 20 MB line of `key=`",
    command: "redact",
    status: 0,
    make: () => [BANNER, "2025-03-01T12:00:00.000Z [DEBUG] ", "key=".repeat(5e6), "\n"],
  },
};
