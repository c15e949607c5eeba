/**
 * A loader for the browser's copy of Zod. Each of Zod's schemas refers to the code that converts it to JSON Schema, which
 * only the server uses. Without those references, the bundler leaves that code out.
 */
module.exports = (source) =>
  source
    .replaceAll(/^ *inst\._zod\.processJSONSchema = .*;$/gm, "")
    .replaceAll(/create(StandardJSONSchema|ToJSONSchema)Method\([^)]*\)/g, "undefined");
