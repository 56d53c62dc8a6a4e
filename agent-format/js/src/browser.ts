import init from "./native.js";

await init();

export * from "./calls.js";
