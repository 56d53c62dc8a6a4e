// Packs a built command as a bundle that a desktop chat app installs: node pack.js COMMAND BUNDLE
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { packExtension } from "@anthropic-ai/mcpb";

const [command, outputPath] = process.argv.slice(2);
const name = basename(command);
const manifest = {
  manifest_version: "0.3",
  name: "oitin",
  version: execFileSync(command, ["--version"], { encoding: "utf8" }).trim().split(" ")[1],
  description: "Check, mend, show and convert travel plans, on your own machine",
  author: { name: "The oitin authors" },
  license: "MIT",
  server: { type: "binary", entry_point: name, mcp_config: { command: `\${__dirname}/${name}`, args: ["mcp"] } },
  tools_generated: true,
  compatibility: { platforms: [process.platform] },
};

const extensionPath = mkdtempSync(join(tmpdir(), "oitin-bundle-"));
writeFileSync(join(extensionPath, "manifest.json"), JSON.stringify(manifest, null, 2));
for (const file of [command, "LICENSE", "agent-format/core/src/world/data/LICENSES.txt"]) {
  cpSync(file, join(extensionPath, basename(file)));
}
const isPacked = await packExtension({ extensionPath, outputPath, silent: true });
rmSync(extensionPath, { recursive: true });
if (!isPacked) throw new Error(`${outputPath} could not be packed`);
