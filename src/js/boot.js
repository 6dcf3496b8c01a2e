// Checks the browser, unpacks the embedded wasm and starts the page. All else is in Rust.
"use strict";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id An element that holds gzip, as base64. */
function embedded(id) {
  const text = atob(element(id).textContent ?? "");
  // A loop is many times faster here than Uint8Array.from.
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} id */
const embeddedLog = async (id) => new File([await embedded(id)], `${id}.log`);

/** @returns {string[]} */
function missingFeatures() {
  // The smallest module with a SIMD type: its only content is the signature `() -> v128`.
  const simd = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]);
  const hasWasm = "WebAssembly" in window;
  const features = {
    WebAssembly: hasWasm,
    "WebAssembly SIMD": !hasWasm || WebAssembly.validate(simd),
    "Web Workers": "Worker" in window,
    DecompressionStream: "DecompressionStream" in window,
    "CSS light-dark()": CSS.supports("color", "light-dark(red, red)"),
  };
  return Object.entries(features).flatMap(([name, isThere]) => (isThere ? [] : [name]));
}

/** @param {string} message */
function refuse(message) {
  const main = document.createElement("main");
  Object.assign(main, { className: "unsupported", textContent: message });
  main.dataset.state = "error";
  element("app").replaceChildren(main);
}

const strictPolicy = () => element("policy").getAttribute("content")?.replace(/(worker-src blob:).*/, "$1") ?? "";

// A policy cannot limit a URL's query, so even the one allowed URL could carry text out. The
// allowance is therefore used once and withdrawn, before any log can be opened.
function registerServiceWorker() {
  const { serviceWorker } = element("policy").dataset;
  if (!serviceWorker) return;
  navigator.serviceWorker?.register(serviceWorker).catch((error) => console.warn("No offline use:", error));
  const policy = document.createElement("meta");
  document.head.append(Object.assign(policy, { httpEquiv: "Content-Security-Policy", content: strictPolicy() }));
}

/**
 * @param {HTMLElement} pristine The document as it was before anything was drawn.
 * @param {HTMLElement[]} additions
 */
function offlineCopy(pristine, additions = []) {
  const page = /** @type {HTMLElement} */ (pristine.cloneNode(true));
  const policy = /** @type {HTMLMetaElement} */ (page.querySelector("#policy"));
  policy.content = strictPolicy();
  delete policy.dataset.serviceWorker;
  page.querySelectorAll(".saved").forEach((part) => part.remove());
  page.querySelector("#wasm")?.before(...additions);
  return new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" });
}

/**
 * An element that holds gzip, as base64. No text of a log can end it or add markup.
 * @param {string} id
 * @param {Blob} content
 */
async function embedding(id, content) {
  const packed = await new Response(content.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(packed));
  const url = String(reader.result);
  // A browser gives an empty result where the string would be too long.
  if (!url.includes(",")) throw new Error("the log is too large for one page");
  const textContent = url.slice(url.indexOf(",") + 1);
  return Object.assign(document.createElement("script"), { id, className: "saved", type: "application/gzip", textContent });
}

/**
 * The page with logs inside.
 * @param {HTMLElement} pristine
 * @param {File[]} files
 * @param {Uint8Array} place Where it is to open.
 */
async function pageWith(pristine, files, place) {
  const contents = JSON.stringify({ names: files.map((file) => file.name), place: [...place] });
  const logs = files.map((file, index) => embedding(`saved-${index}`, file));
  return offlineCopy(pristine, await Promise.all([embedding("saved", new Blob([contents])), ...logs]));
}

/** What `pageWith` put into this page. */
async function savedContents() {
  if (!element("saved")) return { savedFiles: [] };
  /** @type {{ names: string[], place: number[] }} */
  const { names, place } = await new Response(await embedded("saved")).json();
  const files = names.map(async (name, index) => new File([await embedded(`saved-${index}`)], name));
  return { savedFiles: await Promise.all(files), savedPlace: new Uint8Array(place) };
}

// Its source is appended to the bindings to make the worker's script.
function workerMain() {
  onmessage = ({ data: { module, rehearsals } }) => {
    wasm_bindgen.initSync({ module });
    wasm_bindgen.run_worker(rehearsals);
  };
}

// In WebKit, a worker of a page that was opened from a file can read no Blob, not even one of its own.
// There the page reads each file whole, and hands the worker its bytes.
const needsFilesInMemory = location.protocol === "file:" && navigator.vendor.startsWith("Apple");

/** @param {Worker} worker */
function sendFilesAsBytes(worker) {
  const post = worker.postMessage.bind(worker);
  // A file that cannot be read is passed on as it is, for the worker to report.
  const read = (/** @type {File} */ file) => file.arrayBuffer().then((buffer) => ({ name: file.name, buffer }), () => file);
  let queue = Promise.resolve();
  worker.postMessage = ([request, attachment]) => {
    queue = queue.then(async () => {
      if (!Array.isArray(attachment)) return post([request, attachment]);
      const files = await Promise.all(attachment.map(read));
      post([request, files], files.flatMap((file) => ("buffer" in file ? [file.buffer] : [])));
    });
  };
}

// Runs in the worker, where it gives those bytes the few methods of a File that the Rust code calls.
function receiveFilesAsBytes() {
  const CHUNK = 2 << 20;
  /** @type {(name: string, bytes: Uint8Array) => object} */
  const fileOf = (name, bytes) => ({
    name,
    bytes,
    size: bytes.length,
    slice: (/** @type {number} */ start, /** @type {number} */ end) => fileOf(name, bytes.subarray(start, end)),
    stream() {
      let at = 0;
      return new ReadableStream({ pull: (to) => (at < bytes.length ? to.enqueue(bytes.subarray(at, (at += CHUNK))) : to.close()) });
    },
  });
  const { prototype } = Reflect.get(self, "FileReaderSync");
  const readBlob = prototype.readAsArrayBuffer;
  prototype.readAsArrayBuffer = function (/** @type {Blob} */ file) {
    const bytes = Reflect.get(file, "bytes");
    return bytes instanceof Uint8Array ? bytes.slice().buffer : readBlob.call(this, file);
  };
  addEventListener("message", ({ data }) => {
    if (Array.isArray(data[1])) data[1] = data[1].map((file) => (file.buffer ? fileOf(file.name, new Uint8Array(file.buffer)) : file));
  });
}

async function start() {
  const missing = missingFeatures();
  if (missing.length > 0) {
    refuse(`tfsift needs ${missing.join(" and ")}, which this browser lacks or has turned off. ` +
      "A current Chrome, Edge, Firefox or Safari has all that it needs.");
    return;
  }
  const pristine = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  registerServiceWorker();

  const module = await WebAssembly.compile(await embedded("wasm"));
  // As plain text, so that the worker rehearses the way that most logs are read.
  const [sample, slowSample, warmUp] = await Promise.all(["sample", "slow", "warm-up"].map(embeddedLog));
  const rehearsals = [sample, warmUp];
  // A classic worker made from a Blob inherits this page's policy, and starts under file:// too.
  const calls = [...(needsFilesInMemory ? [receiveFilesAsBytes] : []), workerMain].map((main) => `;(${main})()`);
  const script = new Blob([element("bindings").textContent ?? "", ...calls], { type: "text/javascript" });
  const scriptUrl = URL.createObjectURL(script);

  await wasm_bindgen({ module_or_path: module });
  wasm_bindgen.run_page(element("app"), {
    sample,
    slowSample,
    ...(await savedContents()),
    offlineCopy: () => offlineCopy(pristine),
    pageWith: (files, place) => pageWith(pristine, files, place),
    startWorker() {
      const worker = new Worker(scriptUrl);
      worker.postMessage({ module, rehearsals });
      if (needsFilesInMemory) sendFilesAsBytes(worker);
      return worker;
    },
  });
}

start().catch((error) => refuse(`tfsift could not start: ${error}`));
