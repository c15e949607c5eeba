/** Reads files in a web worker, since a large state would freeze the page. It returns only designs, notes and user data to show. */
import type { WorkerMessage } from "@/components/data/ask-worker";
import { errorLines } from "@/components/data/error-lines";
import { readFileBytes } from "@/components/data/read-file";
import { LIMITS } from "@/lib/design/limits";
import { refuseOverSize } from "@/lib/design/read-json";
import { readDocuments } from "@/lib/engine/import/documents";
import type { JsonObject } from "@/lib/engine/import/importer";
import type { Imported } from "@/lib/workflows/import/build-design";
import { findClusters, ignoredFileWarnings } from "@/lib/workflows/import/find-clusters";
import type { ImportOptions } from "@/lib/workflows/import/read-withholding";

export interface ImportRequest extends ImportOptions {
  files: File[];
  /** Reads only the cluster at this place in the files. */
  place?: number;
}

export interface ImportResult {
  found: (Imported & { place: number })[];
  errors: string[];
  /** A sentence for each file that was not used. */
  ignored: string[];
}

const post = (message: WorkerMessage<ImportResult>) => postMessage(message);

addEventListener("message", async ({ data: { files, place, ...options } }: MessageEvent<ImportRequest>) => {
  const [found, errors]: [ImportResult["found"], string[]] = [[], []];
  const opened: { name: string; documents: JsonObject[] }[] = [];
  for (const file of files)
    try {
      post({ progress: `Reading ${file.name}` });
      refuseOverSize(file.size, LIMITS.fileBytes);
      opened.push({ name: file.name, documents: readDocuments(await readFileBytes(file)) });
    } catch (error) {
      errors.push(...errorLines(error, file.name));
    }
  // A cluster without one of its files would look as if it lacked those pools.
  const candidates =
    errors.length > 0
      ? []
      : await findClusters(opened.flatMap(({ documents }) => documents)).catch(
          (error: unknown) => (errors.push(...errorLines(error)), []),
        );
  for (const [i, { name, read }] of candidates.entries())
    try {
      if (place !== undefined && place !== i) continue;
      post({ progress: `Reading cluster ${name} (${i + 1} of ${candidates.length})` });
      found.push({ ...read(options), place: i });
    } catch (error) {
      errors.push(...errorLines(error, name));
    }
  post({ found, errors, ignored: ignoredFileWarnings(opened, candidates) });
});
