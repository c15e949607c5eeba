/** A loader for production builds. It removes what Radix and Lucide have only for React's warnings and developer tools. */
module.exports = (source) =>
  source
    // Radix names each function in a call, which also keeps the unused functions in a bundle.
    .replaceAll(/^ *__name\(\w+, "\w+"\);$/gm, "")
    .replace(/^var __name = .*$/m, "const __name = (target) => target;")
    // Each shape of an icon has a random key, which does not compress.
    .replaceAll(/,\s+key: "\w{1,7}"(?=\s+\}\s*\])/g, "");
