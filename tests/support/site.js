import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** Puts the hosted build on `server`, and returns its address. scripts/build has compiled the bundler. */
export function host(server, folder) {
  const url = `${server.origin}/hosted/`;
  execFileSync("target/debug/tfsift-bundle", ["site", folder, url]);
  server.files["/hosted/"] = readFileSync(`${folder}/index.html`, "utf8");
  server.files["/hosted/service-worker.js"] = readFileSync(`${folder}/service-worker.js`, "utf8");
  return url;
}

/** Runs in a page or a worker: tries each way that it has to reach `url`, and waits until all have ended. */
export async function tryToReach(url) {
  const ended = (target) => new Promise((done) => (target.onerror = target.onload = target.onmessage = done));
  const attempts = [
    () => fetch(`${url}?fetch`, { mode: "no-cors" }),
    () => navigator.sendBeacon(`${url}?beacon`),
    () => ended(Object.assign(new Image(), { src: `${url}?image` })),
    () => ended(new Worker(`${url}?worker`)),
    () => self.importScripts(`${url}?script`),
    () => navigator.serviceWorker.register(`${url}?service-worker`),
  ];
  await Promise.allSettled(attempts.map(async (attempt) => attempt()));
}
