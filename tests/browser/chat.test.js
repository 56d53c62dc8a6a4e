// The server as a chat app has it: installed from its bundle, with its view behind the SDK's bridge. Needs oitin on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { getMcpConfigForManifest, unpackExtension } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";
import { installed, launch } from "./browser.js";

const PORTO = readFileSync("examples/porto-weekend.oitinerary.kdl", "utf8");
/** What the specification has a host enforce on a view that asks for nothing. */
const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";
const WITH_VIEWS = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } } };

const scratch = mkdtempSync(`${tmpdir()}/oitin-`);
after(() => rmSync(scratch, { recursive: true }));
const [mcpbPath, extensionPath] = [`${scratch}/oitin.mcpb`, `${scratch}/installed`];
execFileSync("node", ["agent-format/bundle/pack.js", installed("oitin"), mcpbPath]);
await unpackExtension({ mcpbPath, outputDir: extensionPath, silent: true });

async function connect(t, capabilities) {
  const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`));
  const server = await getMcpConfigForManifest({
    manifest,
    extensionPath,
    systemDirs: {},
    userConfig: {},
    pathSeparator: "/",
  });
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  await client.connect(new StdioClientTransport({ ...server, env: { OITIN_MAPS: "" } }));
  t.after(() => client.close());
  return client;
}

async function hostWith(t, html) {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const stdin = { contents: 'export * from "@modelcontextprotocol/ext-apps/app-bridge"', resolveDir: "." };
  await page.addScriptTag({
    content: buildSync({ stdin, bundle: true, globalName: "sdk", write: false }).outputFiles[0].text,
  });
  await page.evaluate(
    async (html) => {
      const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 600 });
      document.body.append(frame);
      const bridge = new sdk.AppBridge(null, { name: "test", version: "1" }, { openLinks: {} });
      window.bridge = bridge;
      bridge.onsizechange = ({ height }) => frame.setAttribute("height", height);
      bridge.onopenlink = async ({ url }) => {
        window.opened = url;
        return {};
      };
      await bridge.connect(new sdk.PostMessageTransport(frame.contentWindow, frame.contentWindow));
      await new Promise((resolve) => {
        bridge.oninitialized = resolve;
        frame.srcdoc = html;
      });
    },
    html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`),
  );
  return page;
}

test("show gives the trip page as a view, whose links the app opens", async (t) => {
  const client = await connect(t, WITH_VIEWS);
  const uri = getToolUiResourceUri((await client.listTools()).tools.find((it) => it.name === "show"));
  const [resource] = (await client.readResource({ uri })).contents;
  assert.equal(resource.mimeType, RESOURCE_MIME_TYPE);
  const page = await hostWith(t, resource.text);
  const show = async (text) => {
    const result = await client.callTool({ name: "show", arguments: { text } });
    await page.evaluate((result) => window.bridge.sendToolResult(result), result);
    return result;
  };
  const view = page.frameLocator("iframe");

  const result = await show(PORTO.replace("A weekend in Porto", "<i>Porto</i>"));
  await view.getByRole("heading", { name: "<i>Porto</i>" }).waitFor();
  assert.doesNotMatch(result.content[0].text, /<html/);
  await page.locator('iframe[height="640"]').waitFor();
  const link = view.locator('a[href^="https"]').first();
  await link.click();
  assert.equal(await (await page.waitForFunction(() => window.opened)).jsonValue(), await link.getAttribute("href"));

  const refused = await show("no trip");
  assert.ok(refused.isError);
  assert.equal(await view.locator("pre").textContent(), refused.content[0].text);
  assert.deepEqual(await page.evaluate(() => window.bridge.teardownResource({})), {});
});

test("an app that has no views is sent no page", async (t) => {
  const result = await (await connect(t, {})).callTool({ name: "show", arguments: { text: PORTO } });
  assert.match(result.content[0].text, /A weekend in Porto/);
  assert.equal(result._meta?.["oitin/page"], undefined);
});
