import { expect, test } from "./support/app.js";

for (const from of ["file", "http"]) {
  test.describe(`from ${from}`, () => {
    test.use({ from });

    test("a dropped log shows its verdict, sections that fold, and calls that open", async ({ app }) => {
      await app.openRecorded("azure-read-after-write");
      await expect(app.verdict).toContainText("Apply failed");
      await expect(app.verdict).toContainText("azurerm_network_security_group.web");

      const sections = [
        ["Errors", "1 error", "Errors and warnings", "Provider produced inconsistent result"],
        ["HTTP traffic", "calls", "Calls", "networkSecurityGroups"],
        ["Resources", "1 failed", "Resources", "azurerm_resource_group.main"],
        ["Provider registration", "1 provider", "Providers", "exited cleanly"],
      ];
      for (const [name, story, list, row] of sections) {
        const toggle = app.section(name);
        if ((await toggle.getAttribute("aria-expanded")) === "true") await toggle.click();
        await expect(toggle).toHaveAttribute("aria-expanded", "false");
        await expect(toggle).toContainText(story);
        await expect(app.list(list)).toHaveCount(0);
        await toggle.click();
        await expect(app.rows(list, row).first()).toBeVisible();
      }

      await app.select(app.rows("Calls", /201.*PUT.*networkSecurityGroups/));
      await expect(app.detail).toContainText("Content-Type: application/json");
      await expect(app.rows("Response body", '"provisioningState": ').first()).toBeVisible();
    });
  });
}

test("evidence leads to its line, and the line back to its call", async ({ app }) => {
  await app.openRecorded("azure-read-after-write");
  const step = app.verdict.getByRole("listitem").filter({ hasText: "GET 404" });
  await step.getByRole("button", { name: /^line/ }).click();
  await expect(app.list("Log entries").getByRole("row", { selected: true })).toContainText("AzureRM Response for");
  await expect(app.list("Log entries").getByRole("row", { selected: true })).toBeInViewport();
  await app.detail.getByRole("button", { name: "404" }).click();
  await expect(app.detail.getByRole("heading", { level: 2 })).toContainText("404 GET");
});

test("the remedy can be copied", async ({ app }) => {
  await app.openRecorded("azure-already-exists");
  expect(await app.copy(app.verdict.getByRole("button", { name: /^Copy/ }))).toMatch(/import \{\n\s+to = azurerm_/);
});

test("a healthy run says so, and an empty section says what to set", async ({ app }) => {
  await app.openRecorded("info-level");
  await app.section("HTTP traffic").click();
  await expect(app.main).toContainText("This log is at INFO; most providers log HTTP only under TF_LOG=DEBUG");
  await app.openRecorded("kubernetes-apply");
  await expect(app.verdict).toContainText("This run finished with no error in the log");
});

test("a healthy run that was slow says where its time went", async ({ app }) => {
  await app.openRecorded("aws-apply");
  await expect(app.verdict).toContainText("Apply succeeded");
  await expect(app.verdict).toContainText('aws_sqs_queue.work["orders"] took 26 s of 35 s');
});

test("Azure Resource Providers are listed apart from plugins", async ({ app }) => {
  await app.openRecorded("azure-registration-denied");
  await app.section("Provider registration").click();
  await expect(app.rows("Providers", /Microsoft\..*refused/).first()).toBeVisible();
});

test("a panic shows its first frame in the provider", async ({ app }) => {
  await app.openRecorded("provider-panic");
  await app.select(app.rows("Errors and warnings", /\.go:\d+/));
  await expect(app.detail).toContainText("Panic in");
});

test("the run picker scopes every view", async ({ app, page }) => {
  await app.openRecorded("init-plan-apply");
  await page.getByRole("button", { name: "Run 3 of 3" }).click();
  await app.select(app.rows("Runs", "init"));
  await expect(app.verdict).toContainText("Init");
  await app.tab("Log");
  await app.search.fill('"CLI args"');
  await expect(app.rows("Log entries")).toHaveText([/"init"/]);
  await app.button("All runs").click();
  await expect(app.rows("Log entries")).toHaveText([/"init"/, /"plan"/, /"apply"/]);
});
