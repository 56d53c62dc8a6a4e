import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { MapFile } from "./maps.js";

/** Where the command keeps its maps. */
function folder(): string {
  const { OITIN_MAPS, XDG_DATA_HOME, APPDATA } = process.env;
  const data = XDG_DATA_HOME && isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(homedir(), ".local/share");
  return OITIN_MAPS ?? join((process.platform === "win32" && APPDATA) || data, "oitin/maps");
}

function mapFile(path: string): MapFile {
  const read = (offset: number, length: number) => {
    const [file, bytes] = [openSync(path, "r"), new Uint8Array(length)];
    try {
      return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
    } finally {
      closeSync(file);
    }
  };
  return { size: statSync(path).size, read };
}

export function storedMaps(): MapFile[] {
  const names = existsSync(folder()) ? readdirSync(folder()) : [];
  return names.filter((name) => name.endsWith(".map")).map((name) => mapFile(join(folder(), name)));
}
