// Builds the page into agent-format/web/dist, from the npm package. With --serve, it then serves that on this machine.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build, context } from "esbuild";
import { prompt } from "../js/dist/node.js";

const outdir = "agent-format/web/dist";
rmSync(outdir, { recursive: true, force: true });
cpSync("agent-format/web/static", outdir, { recursive: true });
for (const name of ["LICENSE", "LICENSES.txt"]) cpSync(`agent-format/js/dist/${name}`, `${outdir}/${name}`);

const hash = (bytes) => createHash("sha256").update(bytes).digest("hex").slice(0, 12);

// Not `.gz`, which some hosts unpack on the way.
function part(name, file) {
  const packed = gzipSync(readFileSync(`target/wasm/parts/${file}.wasm`), { level: 9 });
  const url = `${name}-${hash(packed)}.bin`;
  writeFileSync(`${outdir}/${url}`, packed);
  return { url, size: packed.length };
}

function bundle(entry, constants) {
  return build({
    entryPoints: [`agent-format/web/${entry}`],
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    loader: { ".kdl": "text" },
    // wasm-bindgen imports the joiner once for each part, under the same key.
    logOverride: { "duplicate-object-key": "silent" },
    bundle: true,
    minify: true,
    format: "esm",
    outdir,
  });
}

await bundle("src/main.ts", { PROMPTS: { plan: prompt("dense"), booking: prompt("dense", { transcribe: true }) } });
await bundle("workers/worker.ts", {
  PARTS: {
    checker: part("checker", "checker"),
    shapes: part("shapes", "split_shapes"),
    towns: part("towns", "split_towns"),
    planner: part("planner", "split_planner"),
    importers: part("importers", "split_importers"),
  },
});
const files = readdirSync(outdir).sort();
const everything = Buffer.concat(files.map((name) => readFileSync(`${outdir}/${name}`)));
await bundle("workers/offline.ts", { FILES: ["./", ...files], VERSION: hash(everything) });

if (process.argv.includes("--serve")) {
  const { port } = await (await context({ write: false })).serve({ servedir: outdir, host: "127.0.0.1" });
  console.log(`The page is at http://127.0.0.1:${port}/`);
}
