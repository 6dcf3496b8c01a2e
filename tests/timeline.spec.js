import { expect, test } from "./support/app.js";
import { entry, START } from "./support/logs.js";

const address = (number) => `module.create_vms.proxmox_virtual_environment_vm.machines["worker-${number}"]`;

/** Resources that are created one after the other, a second apart. The last takes longest. */
function chain(length) {
  const steps = Array.from({ length }, (_, number) => {
    const [start, seconds] = [1000 * (number + 1), number === length - 1 ? 3 : 1];
    return `${entry(start, "INFO", `Starting apply for ${address(number)}`)}${address(number)}: Creating...\n` +
      `${entry(start + 1000 * seconds - 1, "DEBUG", "a line")}${address(number)}: Creation complete after ${seconds}s [id=x]\n`;
  });
  return START + steps.join("");
}

async function openZoomed(app) {
  await app.open(chain(80));
  await app.tab("Timeline");
  for (let step = 0; step < 2; step++) await app.button("Zoom in").click();
  await app.settle();
}

/** Where a resource's bar begins, in pixels. */
const barLeft = async (app, number) => (await app.rows("Timeline", address(number)).locator(".bar.span").boundingBox())?.x;

test("a long address keeps its end", async ({ app }) => {
  await app.open(chain(3));
  await app.tab("Timeline");
  await app.settle();
  const names = [1, 2].map((number) => app.rows("Timeline", address(number)).locator(".name"));
  expect((await names[0].screenshot()).equals(await names[1].screenshot())).toBe(false);
  const [shown, whole] = await names[0].locator(".cut-middle > span").evaluate((text) => [text.clientWidth, text.scrollWidth]);
  expect(shown).toBeLessThan(whole / 2);
  expect(await names[0].innerText()).toBe(address(1));
});

test("dragging pans and selects nothing, and a click still selects", async ({ app, page }) => {
  await openZoomed(app);
  const row = app.rows("Timeline", address(38));
  await row.scrollIntoViewIfNeeded();
  await app.settle();
  const [left, { y }] = [await barLeft(app, 38), await row.boundingBox()];
  await page.mouse.move(700, y + 10);
  await page.mouse.down();
  await page.mouse.move(600, y + 10, { steps: 5 });
  await page.mouse.up();
  await expect.poll(() => barLeft(app, 38)).toBeCloseTo(left - 100, -1);
  await expect(app.detail).toHaveCount(0);
  await page.mouse.click(600, y + 10);
  await expect(app.detail).toContainText(address(38));
});

test("a resource chosen from the ranking is brought into view, down and across", async ({ app }) => {
  await openZoomed(app);
  await app.select(app.rows("Slowest first").first());
  await expect(app.rows("Timeline", address(79)).locator(".bar.span")).toBeInViewport({ ratio: 0.9 });
});

test("a call chosen from the ranking marks its lane", async ({ app }) => {
  await app.openRecorded("aws-throttled");
  await app.tab("Timeline");
  await app.button("API").click();
  await app.select(app.rows("Slowest first", "IAM/CreateRole"));
  await expect(app.list("Timeline").getByRole("row", { selected: true })).toContainText("aws_iam_role.export");
});

test("the zoom keys work as soon as the timeline is shown, and only then", async ({ app, page }) => {
  await app.open(chain(80));
  await page.keyboard.press("2");
  const axis = page.locator(".axis");
  const whole = await axis.textContent();
  await page.keyboard.press("+");
  await expect(axis).not.toHaveText(whole);
  for (const key of ["0", "1"]) await page.keyboard.press(key);
  // On a busy machine the next key could come before the page is drawn again.
  await expect(app.button("Overview", page.getByRole("navigation"))).toHaveAttribute("aria-current");
  for (const key of ["+", "2"]) await page.keyboard.press(key);
  await expect(axis).toBeVisible();
  await expect(axis).toHaveText(whole);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });

  /** Moves each finger from its first x to its second, as the browser's own input does. */
  async function swipe(page, y, ...fingers) {
    const devtools = await page.context().newCDPSession(page);
    const at = (share) => fingers.map(([from, to], id) => ({ id, x: from + (to - from) * share, y }));
    await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (let step = 1; step <= 10; step++) await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(step / 10) });
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  test("a finger pans the lanes as far as it moves, and two zoom them", async ({ app, page }) => {
    await app.open(chain(4));
    await app.tab("Timeline");
    await app.settle();
    const bar = app.rows("Timeline", address(2)).locator(".bar.span");
    const { y, width } = await bar.boundingBox();
    await swipe(page, y, [160, 120], [240, 280]);
    await expect.poll(async () => (await bar.boundingBox()).width).toBeCloseTo(2 * width, -1);
    const left = await barLeft(app, 2);
    await swipe(page, y, [150, 250]);
    await expect.poll(() => barLeft(app, 2)).toBeCloseTo(left + 100, -1);
    await expect(app.detail).toHaveCount(0);
  });

  test("the selected lane stays in sight above its details", async ({ app }) => {
    await app.open(chain(80));
    await app.tab("Timeline");
    await app.select(app.rows("Slowest first").first());
    await expect(app.detail).toContainText(address(79));
    await expect(app.rows("Timeline", address(79))).toBeInViewport({ ratio: 0.9 });
  });

  test("a call's name is not crowded out by its remarks", async ({ app }) => {
    await app.openRecorded("aws-throttled");
    const name = app.rows("Calls", /SSM\/PutParameter.*throttled/).first().locator(".name");
    expect((await name.boundingBox()).width).toBeGreaterThan(120);
  });
});

test("the axis begins where the lanes do, at any width", async ({ app, page }) => {
  await app.openRecorded("azure-read-after-write");
  await app.tab("Timeline");
  await app.select(app.rows("Timeline", "main").first());
  for (const width of [390, 800, 920, 1280, 1440]) {
    await page.setViewportSize({ width, height: 900 });
    const [axis, lane] = [await page.locator(".axis").boundingBox(), await page.locator(".lanes .lane").first().boundingBox()];
    expect(axis.x, `at ${width} px`).toBeCloseTo(lane.x, 0);
    expect(axis.width, `at ${width} px`).toBeCloseTo(lane.width, 0);
  }
});
