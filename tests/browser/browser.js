// The installed Chromium or Chrome, and the checks that every page must pass.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { chromium } from "playwright-core";

const NO_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

export function installed(...names) {
  return execFileSync("sh", ["-c", names.map((it) => `command -v ${it}`).join(" || ")], { encoding: "utf8" }).trim();
}

export function launch() {
  const args = ["--disable-quic", "--enable-unsafe-swiftshader", NO_OTHER_HOSTS];
  return chromium.launch({ executablePath: installed("google-chrome", "chromium"), args });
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
