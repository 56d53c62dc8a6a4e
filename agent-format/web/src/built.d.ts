// What build.js puts in.
declare module "*.kdl" {
  const text: string;
  export default text;
}

/** The library's guides for a model. They are built in, so that they can be copied before the checker has loaded. */
declare const PROMPTS: { plan: string; booking: string };
