import { builtinModules } from "node:module";
import next from "eslint-config-next/core-web-vitals";
import typescript from "eslint-config-next/typescript";
import { defineConfig, globalIgnores } from "eslint/config";
import { noImportCycle } from "./scripts/lint/no-import-cycle.mjs";

/** The browser runs these layers on each keystroke, and the server must get the same result from them. */
const PURE_LAYERS = ["design", "terraform", "kubernetes", "engine", "clouds", "workflows", "api"];
/** The folders of lib. Each may import only from those before it. */
const LAYERS = [...PURE_LAYERS, "server", "cli"];
const TESTS = ["**/*.test.{ts,tsx}"];

const IMPURE =
  "This code is pure: no I/O, clock, randomness, React or Node API. Take the value as an argument.";
const impure = (entries, key) => entries.map((entry) => ({ [key]: entry, message: IMPURE }));

const NODE = `node:.*|${builtinModules.filter((name) => !name.includes("/")).join("|")}`;
const FRAMEWORKS = "react|react-dom|next|pg|@prisma|@tanstack|@electric-sql";
const IMPURE_MODULE = `^(${NODE}|${FRAMEWORKS}|@|(\\.\\.\\x2f)+(server|cli|app|components|scripts|test))(\\x2f|$)`;

const IMPURE_GLOBALS = [
  ...["process", "Buffer", "require", "global", "globalThis", "console"],
  ...["window", "self", "document", "navigator", "location", "localStorage", "sessionStorage"],
  ...["fetch", "crypto", "performance", "setTimeout", "setInterval"],
];

const LAYER_ZONES = LAYERS.slice(0, -1).map((layer, index) => ({
  target: `lib/${layer}`,
  from: LAYERS.slice(index + 1).map((later) => `lib/${later}`),
  message: `A layer may import only from the layers before it: ${LAYERS.join(", ")}.`,
}));

const INLINE_TYPE_IMPORT = {
  selector: "TSImportType Literal[value=/^(\\.|@\\x2f)/]",
  message: "Use an `import type` statement, so that the order of the layers can be checked.",
};

export default defineConfig(
  globalIgnores([
    "**/*.cjs",
    ".next",
    ".slipway*",
    "dist",
    "public",
    "lib/server/generated",
    "test-results",
    "playwright-report",
  ]),
  next,
  typescript,
  {
    plugins: { slipway: { rules: { "no-import-cycle": noImportCycle } } },
    rules: {
      "slipway/no-import-cycle": "error",
      "import/no-extraneous-dependencies": "error",
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", varsIgnorePattern: "^_$", ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ["lib/**"],
    ignores: TESTS,
    rules: {
      "import/no-restricted-paths": ["error", { basePath: import.meta.dirname, zones: LAYER_ZONES }],
      "no-restricted-syntax": ["error", INLINE_TYPE_IMPORT],
    },
  },
  {
    files: [`lib/{${PURE_LAYERS.join()}}/**`],
    ignores: TESTS,
    rules: {
      "no-restricted-imports": ["error", { patterns: impure([IMPURE_MODULE], "regex") }],
      "no-restricted-globals": ["error", ...impure(IMPURE_GLOBALS, "name")],
      "no-restricted-syntax": [
        "error",
        INLINE_TYPE_IMPORT,
        ...impure(
          [
            `ImportExpression[source.value=/${IMPURE_MODULE}/]`,
            "NewExpression[callee.name='Date'][arguments.length=0]",
            "CallExpression[callee.name='Date']",
            "MemberExpression[object.name='Date'][property.name='now']",
            "MemberExpression[object.name='Math'][property.name='random']",
          ],
          "selector",
        ),
      ],
    },
  },
  {
    files: ["{app,components}/**"],
    ignores: ["app/api/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "lib/(server|cli)/(?!access/pages$)",
              message: "Pages reach the server through /api/v1.",
            },
          ],
        },
      ],
    },
  },
  // Here a function named `use`, such as the callback of `withSandbox`, is not React's.
  { files: ["{e2e,lib,scripts,test}/**"], rules: { "react-hooks/rules-of-hooks": "off" } },
);
