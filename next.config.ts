import type { NextConfig } from "next";

const config: NextConfig = {
  distDir: process.env.SLIPWAY_BUILD_DIR ?? ".next",
  agentRules: false,
  poweredByHeader: false,
  devIndicators: false,
  // Next.js would leave this package out of its bundles and load it through a symbolic link, which `npm pack` drops.
  transpilePackages: ["@prisma/client"],
  experimental: {
    // Loading every route at start-up would delay the first page.
    preloadEntriesOnStart: false,
    // A few large chunks, each minified as a whole, compress better than many small ones. The designer needs
    // this to stay within its target in docs/performance.md.
    turbopackMinifyBeforeChunking: false,
    turbopackChunking: { minChunkSize: 1_500_000, maxMergeChunkSize: 4_000_000, maxChunkSize: 0 },
    turbopackMangleExportNames: true,
  },
  turbopack: {
    rules: {
      "**/node_modules/zod/index.js": { condition: "browser", loaders: ["./scripts/zod-for-browser.cjs"] },
      "**/node_modules/{@radix-ui,lucide-react}/**/*.mjs": {
        condition: { all: ["browser", "production"] },
        loaders: ["./scripts/without-debug-aids.cjs"],
      },
    },
  },
  images: { unoptimized: true },
  // `npm run typecheck` checks the types, so a user's first start does not have to wait for that.
  typescript: { ignoreBuildErrors: true },
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "X-Frame-Options", value: "DENY" },
        { key: "Referrer-Policy", value: "same-origin" },
      ],
    },
  ],
};

export default config;
