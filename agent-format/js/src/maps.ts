import * as native from "./native.js";

/** A map that `oitin maps add` has made, of which only parts are read. */
export interface MapFile {
  size: number;
  read(offset: number, length: number): Uint8Array;
}

export interface MapOptions {
  /** The bytes of the maps to use. In Node they are otherwise those of the store, and `[]` uses none. */
  maps?: Uint8Array[];
}

let stored: () => MapFile[] = () => [];

export function useStore(files: () => MapFile[]): void {
  stored = files;
}

export function inMemory(bytes: Uint8Array): MapFile {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** Makes a call with its maps at hand, and gives it the other options. */
export function withMaps<O extends MapOptions, T>({ maps, ...options }: O, call: (options: Omit<O, "maps">) => T): T {
  const files = maps?.map(inMemory) ?? stored();
  const read = (number: number, offset: number, length: number) => files[number]?.read(offset, length);
  native.lend_maps(read, new Float64Array(files.map((file) => file.size)), !maps);
  try {
    return call(options);
  } finally {
    native.lend_maps(read, new Float64Array(), false);
  }
}
