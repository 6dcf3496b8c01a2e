import { readFileSync } from "node:fs";
import { decompress } from "fzstd";

/** One of the recorded logs that the core's tests use. */
export const recorded = (name) => Buffer.from(decompress(readFileSync(recordedPath(name))));
export const recordedPath = (name) => `crates/tfsift/tests/logs/${name}.log.zst`;

const stamp = (millis) => new Date(Date.UTC(2025, 2, 1, 12) + millis).toISOString();
export const entry = (millis, level, text) => `${stamp(millis)} [${level}] ${text}\n`;
export const START = entry(0, "INFO", "Terraform version: 1.9.8") + entry(1, "INFO", `CLI args: []string{"terraform", "apply"}`);

/** A log whose entry on line N says "step N of the walk". */
export function numbered(lines) {
  const step = (line) => entry(line, line % 1000 === 0 ? "WARN" : "DEBUG", `step ${line} of the walk`);
  return START + Array.from({ length: lines - 2 }, (_, index) => step(index + 3)).join("");
}

/** One call as azurerm dumps it. */
export function call(millis, { method = "GET", path, status = "200 OK", headers = "", body = "{}" }) {
  const logger = "provider.terraform-provider-azurerm_v3.56.0_x5";
  const request = `${method} ${path} HTTP/1.1\nHost: api.example.test\n${headers}\n`;
  const response = `HTTP/1.1 ${status}\nContent-Type: application/json\n\n${body}`;
  const dump = (at, text) => entry(at, "DEBUG", `${logger}: ${text}: timestamp=${stamp(at)}`);
  return dump(millis, `AzureRM Request: \n${request}`) +
    dump(millis + 5, `AzureRM Response for https://api.example.test${path}: \n${response}`);
}
