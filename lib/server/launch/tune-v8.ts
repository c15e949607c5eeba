import { setFlagsFromString } from "node:v8";

/** Keeps V8's optimizing compilers from taking the cores that the server's own work needs. It applies to all threads. */
export function tuneV8(): void {
  // V8 would spend a third of the start on optimizing WebAssembly of PGlite and Prisma that hardly runs again.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  // A review runs thousands of functions a few times each. Inlining them costs more time than it saves.
  setFlagsFromString("--no-turbo-inlining");
  // Node 20 also optimizes them too early. Later versions do not have this flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=300000");
}
