// Builds the page into agent-format/web/dist, from the npm package. With --serve, it then serves that on this machine.
import { cpSync } from "node:fs";
import { context } from "esbuild";

const outdir = "agent-format/web/dist";
cpSync("agent-format/web/static", outdir, { recursive: true });
for (const name of ["native_bg.wasm", "LICENSE", "LICENSES.txt"]) {
  cpSync(`agent-format/js/dist/${name}`, `${outdir}/${name}`);
}
const build = await context({
  entryPoints: ["agent-format/web/src/main.ts"],
  alias: { oitin: "./agent-format/js/dist/browser.js" },
  loader: { ".kdl": "text" },
  bundle: true,
  minify: true,
  format: "esm",
  outdir,
});
await build.rebuild();
if (process.argv.includes("--serve")) {
  const { port } = await build.serve({ servedir: outdir, host: "127.0.0.1" });
  console.log(`The page is at http://127.0.0.1:${port}/`);
} else {
  await build.dispose();
}
