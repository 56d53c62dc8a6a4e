// A static host on loopback. It serves the built page under a path, and nothing beside it.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const PATH = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".txt": "text/plain" };

/** `change` may give other bytes for a file, or throw as if it were missing. */
export async function host() {
  const own = { change: (_name, bytes) => bytes };
  const server = createServer(async ({ url }, response) => {
    try {
      if (!url.startsWith(PATH)) throw new Error("not ours");
      const name = url.slice(PATH.length) || "index.html";
      const body = own.change(name, await readFile(`agent-format/web/dist/${name}`));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(own, { home: `http://127.0.0.1:${server.address().port}${PATH}` });
}
