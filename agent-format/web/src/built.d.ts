// What build.js puts in.
declare module "*.kdl" {
  const text: string;
  export default text;
}
declare module "*.css";

/** The library's guides for a model. They are built in, so that they can be copied before the checker has loaded. */
declare const PROMPTS: { plan: string; booking: string };
/** The addresses of the workers' scripts. */
declare const WORKERS: { library: string; map: string };
