/** Keeps V8's optimizing compilers from taking the cores that Slipway's own work needs. Flags apply to all threads. */
import { setFlagsFromString } from "node:v8";

/** A review runs thousands of functions a few times each. Inlining them costs more time than it saves. */
export const tuneForManyReviews = () => setFlagsFromString("--no-turbo-inlining");

export function tuneForServer(): void {
  tuneForManyReviews();
  // Node 20 optimizes so early that its compiler competes with the worker threads. Later versions lack this flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=300000");
  // V8 would spend a third of the start on optimizing WebAssembly of PGlite and Prisma that hardly runs again.
  setFlagsFromString("--wasm-tiering-budget=100000000");
}
