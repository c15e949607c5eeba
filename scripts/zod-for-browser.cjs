/**
 * A loader that makes the browser's copy of Zod. Turbopack keeps whatever an unused function imports from another module,
 * so this joins Zod's modules into one, after it has removed the references to code that only the server needs.
 */
const { readFileSync } = require("node:fs");
const path = require("node:path");
const { build } = require("esbuild");

/** Zod's own entry also exports namespaces, such as `locales`, which would keep all that they contain. */
const ENTRY = `
  export * from "./v4/classic/schemas.js";
  export { config, NEVER } from "./v4/core/index.js";
  import { date, datetime } from "./v4/classic/iso.js";
  import { number, string } from "./v4/classic/coerce.js";
  export const iso = { date, datetime }, coerce = { number, string };
`;

const trim = (schemas) =>
  schemas
    .replace('import { util } from "../core/index.js"', 'import * as util from "../core/util.js"')
    .replace("core.util.", "util.")
    .replace("core.regexes[format]", "undefined")
    .replaceAll(/^ *inst\._zod\.processJSONSchema = .*;$/gm, "")
    .replaceAll(/create(StandardJSONSchema|ToJSONSchema)Method\([^)]*\)/g, "undefined")
    // Nothing uses intersections, whose code is large.
    .replace(/^ {4}and\(arg\) \{$[^]*?\},/m, "")
    // The compiler of object schemas needs `eval`, which the content security policy refuses.
    .replace("core.$ZodObjectJIT.init", "core.$ZodObject.init")
    // The deprecated methods such as `z.string().email()` refer to every string format. `z.email()` still works.
    .replace(/(^export const ZodString = [^]*?^\}), \{$[^]*?^\}/m, "$1");

module.exports = async function () {
  const setup = ({ onLoad }) =>
    onLoad({ filter: /classic.schemas\.js$/ }, (file) => ({
      contents: trim(readFileSync(file.path, "utf8")),
    }));
  const { outputFiles } = await build({
    stdin: { contents: ENTRY, resolveDir: path.dirname(this.resourcePath) },
    bundle: true,
    format: "esm",
    write: false,
    plugins: [{ name: "trim", setup }],
  });
  return outputFiles[0].text;
};
