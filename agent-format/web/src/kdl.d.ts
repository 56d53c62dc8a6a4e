declare module "*.kdl" {
  const text: string;
  export default text;
}
