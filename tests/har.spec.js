import { execFileSync } from "node:child_process";
import validate from "har-validator";
import { expect, test } from "./support/app.js";
import { recordedPath } from "./support/logs.js";

async function expectValid(text) {
  const har = JSON.parse(text);
  await validate.har(har).catch(({ errors }) => expect(errors).toEqual([]));
  expect(har.log.entries.length).toBeGreaterThan(5);
}

test("the page's HAR passes a public validator", async ({ app }) => {
  await app.openRecorded("aws-throttled");
  await app.button("Share safely").click();
  await expectValid(await app.download(app.button("Save HAR")));
});

test("the command line's HAR passes it too, in each dialect", async () => {
  for (const name of ["aws-v3-terraform-0.12", "azure-apply", "kubernetes-apply", "terragrunt-lossy"]) {
    await expectValid(execFileSync("target/release/tfsift", ["export", "har", recordedPath(name)], { maxBuffer: 1e8 }));
  }
});
