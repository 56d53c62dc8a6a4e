// Builds the page into agent-format/web/dist, from the npm package. With --serve, it then serves that on this machine.
// Every file but the page and offline.js has its hash in its name, so no version can load a file of another.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build, context } from "esbuild";
import { makeMap, prompt } from "../js/dist/node.js";

const outdir = "agent-format/web/dist";
const parts = "target/wasm/parts";
rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir);
for (const name of ["LICENSE", "LICENSES.txt"]) cpSync(`agent-format/js/dist/${name}`, `${outdir}/${name}`);

const hash = (bytes, encoding = "hex") => createHash("sha256").update(bytes).digest(encoding);

// Not `.gz`, which some hosts unpack on the way.
function packed(name, bytes) {
  const gzipped = gzipSync(bytes, { level: process.env.PROFILE === "dev" ? 1 : 9 });
  const url = `${name}-${hash(gzipped).slice(0, 12)}.bin`;
  writeFileSync(`${outdir}/${url}`, gzipped);
  return { url, size: gzipped.length };
}

const bundled = new Set();

/** Gives the names of the script and of its styles. */
async function bundle(entry, constants, more = {}) {
  const { metafile } = await build({
    entryPoints: [entry],
    entryNames: "[name]-[hash]",
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    loader: { ".kdl": "text" },
    // wasm-bindgen imports the joiner once for each part, under the same key.
    logOverride: { "duplicate-object-key": "silent" },
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
    outdir,
    ...more,
  });
  for (const input of Object.keys(metafile.inputs)) bundled.add(/.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0]);
  const [script, { cssBundle }] = Object.entries(metafile.outputs).find(([, it]) => it.entryPoint === entry);
  return { script: basename(script), style: cssBundle && basename(cssBundle) };
}

const PARTS = {
  checker: packed("checker", readFileSync(`${parts}/checker.wasm`)),
  common: packed("common", readFileSync(`${parts}/common.wasm`)),
  example: packed("example", makeMap(readFileSync("examples/helsinki/centre.osm.pbf"), "Central Helsinki in 2019")),
};
for (const file of readdirSync(parts)) {
  const name = /^split_(\w+)\.wasm$/.exec(file)?.[1];
  if (name) PARTS[name] = packed(name, readFileSync(`${parts}/${file}`));
}
const WORKERS = {
  library: (await bundle("agent-format/web/workers/worker.ts", { PARTS })).script,
  map: (await bundle("node_modules/maplibre-gl/dist/maplibre-gl-worker.mjs", {})).script,
};
const PROMPTS = { plan: prompt("dense"), booking: prompt("dense", { transcribe: true }) };
const main = await bundle("agent-format/web/src/main.tsx", { PROMPTS, WORKERS }, { splitting: true });

const licence = (folder) => readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
const notices = [...bundled]
  .filter(Boolean)
  .sort()
  .flatMap((folder) => [
    `\n== ${folder.split("node_modules/").pop()}\n`,
    ...licence(folder).map((name) => readFileSync(`${folder}/${name}`, "utf8")),
  ]);
writeFileSync(`${outdir}/LIBRARIES.txt`, `The libraries in this page, with their licences\n${notices.join("\n")}`);

const integrity = (name) => [name, `sha256-${hash(readFileSync(`${outdir}/${name}`), "base64")}`];
const FILES = Object.fromEntries(readdirSync(outdir).sort().map(integrity));
const page = readFileSync("agent-format/web/index.html", "utf8").replace(/{(script|style)}/g, (_, name) => main[name]);
writeFileSync(`${outdir}/index.html`, page);
const VERSION = hash(page + JSON.stringify(FILES)).slice(0, 12);
await bundle("agent-format/web/workers/offline.ts", { FILES, VERSION, MAIN: main }, { entryNames: "[name]" });

if (process.argv.includes("--serve")) {
  const { port } = await (await context({ write: false })).serve({ servedir: outdir, host: "127.0.0.1" });
  console.log(`The page is at http://127.0.0.1:${port}/`);
}
