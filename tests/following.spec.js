import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { App, expect, test } from "./support/app.js";
import { call, entry, recorded, START } from "./support/logs.js";

const TFSIFT = resolve(process.env.TFSIFT ?? "target/release/tfsift");
const HELD = `
resource "terraform_data" "held" {
  provisioner "local-exec" { command = "until [ -e go ]; do sleep 0.05; done" }
}
resource "terraform_data" "last" { input = terraform_data.held.id }`;

/** A drop from the desktop, which alone gives the page a handle. */
async function dropFromDisk(page, path) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
}

function fileWith(testInfo, text) {
  mkdirSync(testInfo.outputDir, { recursive: true });
  const path = testInfo.outputPath("terraform.log");
  writeFileSync(path, text);
  return path;
}

/** Saves the open log as a page. Returns its text, and the page opened from disk in a browser of its own. */
async function savedPage(app, testInfo) {
  const html = await app.download(app.button("Save as page"));
  const path = fileWith(testInfo, "").replace(/log$/, "html");
  writeFileSync(path, html);
  const context = await app.page.context().browser().newContext();
  const saved = new App(await context.newPage());
  await saved.page.goto(pathToFileURL(path).href);
  const parts = [...html.matchAll(/class="saved" type="application\/gzip">([^<]+)</g)];
  const inside = parts.map(([, part]) => gunzipSync(Buffer.from(part, "base64")).toString()).join("\n");
  return { html, inside, saved };
}

const OPEN_APPLY = START + entry(2, "DEBUG", "provider: starting plugin: path=terraform-provider-azurerm_v3.56.0_x5") +
  entry(2, "DEBUG", "provider: plugin started: path=terraform-provider-azurerm_v3.56.0_x5 pid=7") +
  entry(3, "DEBUG", "Starting graph walk: walkApply") + entry(3, "INFO", "Starting apply for azurerm_mssql_server.db");

test("a real apply that hangs is followed to its verdict", async ({ app, page }, testInfo) => {
  const cwd = testInfo.outputDir;
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "main.tf"), HELD);
  const options = { cwd, stdio: "ignore", env: { PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: "1" } };
  expect(spawnSync("terraform", ["init"], options).status).toBe(0);
  const log = join(cwd, "capture.log");
  spawn(TFSIFT, ["run", "--log", log, "--", "terraform", "apply", "-auto-approve"], options);
  try {
    await expect.poll(() => existsSync(log) && readFileSync(log, "utf8")).toContain("Provisioning with");
    await dropFromDisk(page, log);
    await expect(app.verdict).toContainText("Apply running");
    const row = app.verdict.getByRole("row", { name: "terraform_data.held" });
    await expect(row).toContainText("Its local-exec provisioner");
    await expect(row).toContainText("terraform_data.last");
    const age = row.locator("[data-column=For]");
    await expect(age).not.toHaveText(await age.innerText());
    await app.button("terraform_data.held", row).click();
    await expect(app.detail).toContainText("terraform_data.held");
  } finally {
    writeFileSync(join(cwd, "go"), "");
  }
  await expect(app.verdict).toContainText("Apply succeeded");
  await expect(app.verdict).not.toContainText("Waiting for");
  await expect(app.detail.getByRole("heading").first()).toContainText("terraform_data.held");
});

test("new text is masked, and a replaced file starts over", async ({ app, page }, testInfo) => {
  const log = fileWith(testInfo, START + entry(3, "INFO", "Starting apply for azurerm_mssql_server.db"));
  await dropFromDisk(page, log);
  await app.reaches("ready");
  await app.tab("Log");
  const body = JSON.stringify({ adminPassword: "planted-Passw0rd-91x" });
  appendFileSync(log, call(10, { path: "/servers/db", body }) + entry(20, "WARN", "planted-Passw0rd-91x is too weak"));
  await expect(app.rows("Log entries", "is too weak")).toBeVisible();
  expect(await page.locator("#app").innerHTML()).not.toContain("planted");
  writeFileSync(log, recorded("state-locked"));
  await expect(app.verdict).toContainText("Plan failed");
});

test("a file that never stops growing opens too", async ({ app, page }, testInfo) => {
  const lines = Array.from({ length: 100_000 }, (_, line) => entry(line, "DEBUG", `step ${line} of the walk`));
  const log = fileWith(testInfo, START + lines.join(""));
  await app.whileWorkerIsBusy(async () => {
    await dropFromDisk(page, log);
    await app.reaches("reading");
    appendFileSync(log, entry(200_000, "ERROR", `vertex "null_resource.late" error: it came late`));
  });
  await expect(app.verdict).toContainText("it came late");
});

test("with no handle, a changed file gets a button to open it again", async ({ app, page }, testInfo) => {
  const log = fileWith(testInfo, START);
  await page.setInputFiles("input[type=file]", log);
  await app.reaches("ready");
  appendFileSync(log, entry(20, "ERROR", `vertex "null_resource.late" error: it came late`));
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), app.button("Open it again").click()]);
  await chooser.setFiles(log);
  await expect(app.verdict).toContainText("it came late");
  await expect(app.button("Open it again")).toBeHidden();
});

test("“Follow it…” asks for the file, and then follows it", async ({ app, page }, testInfo) => {
  const log = fileWith(testInfo, OPEN_APPLY);
  // No test can work the system's picker. It gives a real handle here, taken from a drop that the page never sees.
  await page.evaluate(() => {
    const keepHandle = (event) => {
      const handle = event.dataTransfer.items[0].getAsFileSystemHandle();
      const answers = [() => Promise.reject(new DOMException("declined", "AbortError")), async () => [await handle]];
      window.showOpenFilePicker = () => answers.shift()();
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("drop", keepHandle, { capture: true, once: true });
    for (const type of ["dragenter", "dragover"]) {
      addEventListener(type, (event) => (event.preventDefault(), event.stopImmediatePropagation()), { capture: true });
    }
  });
  await dropFromDisk(page, log);
  await page.setInputFiles("input[type=file]", log);
  const bar = page.getByRole("region", { name: "File" });
  await expect(bar).toContainText("Is this run still going?");
  await app.button("Follow it…").click();
  await expect(app.verdict).toContainText("Apply unfinished");
  await app.button("Follow it…").click();
  await expect(bar).toBeHidden();
  appendFileSync(log, entry(20, "ERROR", `vertex "azurerm_mssql_server.db" error: it came late`));
  await expect(app.verdict).toContainText("it came late");
  await expect(bar).toContainText("Following this file");
});

test("in a large log the verdict leads, and the lists catch up when they are needed", async ({ app, page }, testInfo) => {
  const calls = (from, to) => Array.from({ length: to - from }, (_, index) =>
    call(10 * (from + index), { path: `/servers/db${from + index}`, body: JSON.stringify({ notes: "so on ".repeat(1000) }) })).join("");
  const log = fileWith(testInfo, OPEN_APPLY + calls(1, 3000));
  await dropFromDisk(page, log);
  await app.reaches("ready");
  appendFileSync(log, calls(3000, 3001));
  const [bar, traffic] = [page.getByRole("region", { name: "File" }), app.section("HTTP traffic")];
  await expect(traffic).toContainText("3,000 calls");

  const request = (millis, name) => entry(millis, "DEBUG",
    `provider.terraform-provider-azurerm_v3.56.0_x5: AzureRM Request: \nPUT /servers/${name} HTTP/1.1\nHost: api.example.test\n\n: timestamp=2025-03-01T12:00:40.000Z`);
  appendFileSync(log, request(40_000, "stuck"));
  await expect(app.verdict).toContainText("/servers/stuck");
  await expect(bar).toContainText("The lists lack its last");
  await expect(traffic).toContainText("3,000 calls");
  await app.verdict.getByRole("button", { name: "/servers/stuck" }).click();
  await expect(app.detail.getByRole("heading").first()).toContainText("/servers/stuck");
  await expect(traffic).toContainText("3,001 calls");

  appendFileSync(log, calls(4001, 4002));
  await app.button("Update them").click();
  await expect(traffic).toContainText("3,002 calls");
  await expect(app.detail.getByRole("heading").first()).toContainText("/servers/stuck");

  appendFileSync(log, calls(4002, 4003) + "Apply complete! Resources: 1 added, 0 changed, 0 destroyed.\n");
  await expect(app.verdict).toContainText("Apply succeeded");
  await expect(traffic).toContainText("3,003 calls");
  await expect(bar).not.toContainText("The lists lack");
});

test("a zip's jobs get the table, and so does the page saved from it", async ({ app }, testInfo) => {
  const secret = "planted-Passw0rd-91x";
  const stage = OPEN_APPLY + call(10, { path: "/servers/db", body: JSON.stringify({ adminPassword: secret }) });
  const prod = `${recorded("state-locked")}the password is ${secret}\n`;
  const members = { "stage.log": stage, "prod.log": prod, "dev.log": recorded("vault-apply"), "notes.txt": "left out" };
  await app.pick({ "jobs.zip": zipSync(Object.fromEntries(Object.entries(members).map(([name, text]) => [name, Buffer.from(text)]))) });
  await app.button("Open all logs").click();
  const units = (app) => app.page.getByRole("region", { name: "Units" });
  await expect(units(app)).toContainText(/1 failed · 1 unfinished \(inferred\) · 1 succeeded \(inferred\)/);
  await expect(app.verdict).toContainText(/line \d+ of prod.log/);
  await units(app).getByRole("button", { name: "stage" }).click();
  await expect(app.verdict).toContainText("Apply unfinished");
  const table = await units(app).innerText();
  await app.button("Share safely").click();
  const { html, inside, saved } = await savedPage(app, testInfo);
  for (const hidden of [secret, "left out"]) expect(inside).not.toContain(hidden);
  expect(html).not.toContain(secret);
  await expect(saved.verdict).toContainText("Apply unfinished");
  expect(await units(saved).innerText()).toBe(table);
  await expect(saved.button("Follow it…")).toBeHidden();
  await saved.page.context().close();
});

test("several units lead with a table, whose rows open their runs", async ({ app, page }) => {
  await app.openRecorded("facts/terragrunt-seven-units");
  const units = page.getByRole("region", { name: "Units" });
  await expect(units).toContainText("2 failed · 1 skipped · 4 succeeded");
  await expect(units.getByRole("row", { name: "prod/app" }).first()).toContainText("because prod/db failed");
  await app.button("stage/dns", units).click();
  await expect(app.verdict).toContainText("unit stage/dns");
});

test("a saved page opens from disk on the same run and selection, and holds no secret", async ({ app, page }, testInfo) => {
  const secret = "planted/Passw0rd+91x&7";
  const spellings = [secret, encodeURIComponent(secret), btoa(secret), secret.replace("/", "\\/")];
  const first = START + entry(3, "INFO", "Starting apply for azurerm_mssql_server.db") +
    call(10, { method: "PUT", path: "/servers/db", body: JSON.stringify({ adminPassword: secret }) }) +
    spellings.map((spelling) => entry(20, "DEBUG", `</script> for acme-corp: ${spelling}`)).join("");
  await app.open(first + recorded("state-locked"), "acme-corp.log");
  await app.button("Run 2 of 2").click();
  await app.select(app.rows(/Runs/).first());
  await app.select(app.rows("Calls").first());
  await page.locator(".secrets").click();
  await expect(app.detail).toContainText(secret);
  await app.button("Share safely").click();
  await app.dialog.getByRole("textbox").fill("acme-corp");
  await app.dialog.getByRole("textbox").blur();
  const { html, inside, saved } = await savedPage(app, testInfo);
  expect(inside).toContain("adminPassword");
  for (const hidden of [...spellings, "Passw0rd", "acme-corp"]) expect(html + inside).not.toContain(hidden);
  const policy = (text) => text.match(/<meta id="policy"[^>]*>/)[0];
  expect(policy(html)).toBe(policy(await page.content()));
  await expect(saved.button("Run 1 of 2")).toBeVisible();
  await expect(saved.detail).toContainText("adminPassword");
  await expect(saved.main).toContainText("This is a redacted copy");
  await saved.page.context().close();
});
