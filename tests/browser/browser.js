// The installed Chromium or Chrome, and the checks that every page must pass.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { chromium } from "playwright-core";

export function launch() {
  const found = execFileSync("sh", ["-c", "command -v google-chrome || command -v chromium"], { encoding: "utf8" });
  return chromium.launch({ executablePath: found.trim(), args: ["--disable-quic"] });
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map((it) => `${it.id}: ${it.nodes[0].html}`),
    [],
  );
}

export async function assertFits(page) {
  const [needed, shown] = await page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
  assert.ok(needed <= shown, `${needed} pixels wide, in ${shown}`);
}
