// The worker can answer long after it was asked, when the user has moved on.
import { expect, test } from "./support/app.js";
import { entry, numbered, START } from "./support/logs.js";

test("a word added while the report is being made is not copied", async ({ app }) => {
  await app.open(START + entry(5, "ERROR", 'vertex "null_resource.a" error: acme-corp is closed'));
  await app.button("Share safely").click();
  const click = () => app.whileWorkerIsBusy(async () => {
    await app.button("Copy report").click();
    await app.dialog.getByRole("textbox").fill("acme-corp");
    await app.dialog.getByRole("textbox").blur();
  });
  const report = await app.copy({ click });
  expect(report).toContain("is closed");
  expect(report).not.toContain("acme-corp");
});

test("nothing of the last run can be clicked once another is chosen", async ({ app, page }) => {
  await app.openRecorded("init-plan-apply");
  await page.getByRole("button", { name: "Run 3 of 3" }).click();
  await expect(app.rows("Runs", "init")).toBeVisible();
  await app.whileWorkerIsBusy(async () => {
    await app.select(app.rows("Runs", "init"));
    await expect(app.verdict).toBeHidden();
  });
  await expect(app.verdict).toContainText("Init");
});

test("a line that is found late does not pull the user back to it", async ({ app, page }) => {
  await app.open(numbered(5000));
  await app.tab("Log");
  await app.whileWorkerIsBusy(async () => {
    await page.getByLabel("Go to line or time").fill("4000");
    await page.keyboard.press("Enter");
    await app.search.fill('"step 7 of"');
  });
  await app.settle();
  await expect(app.rows("Log entries")).toHaveText([/step 7 of/]);
  await expect(app.detail).toHaveCount(0);
});

test("suggestions for older text are withdrawn", async ({ app, page }) => {
  await app.openRecorded("aws-access-denied");
  await app.tab("Log");
  await app.search.fill("level:");
  await expect(page.getByRole("option").first()).toBeVisible();
  await app.whileWorkerIsBusy(async () => {
    await app.search.fill("level:warn denied");
    await expect(page.getByRole("option")).toHaveCount(0);
  });
});
