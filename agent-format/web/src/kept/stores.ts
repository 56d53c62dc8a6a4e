// What is too large for the browser's simple storage.
import { createStore, type UseStore } from "idb-keyval";

export const MAPS: UseStore = createStore("oitin-maps", "maps");
export const STEPS: UseStore = createStore("oitin-steps", "steps");
