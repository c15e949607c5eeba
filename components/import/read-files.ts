import type { Message, Request, Result } from "./worker";

export function readInWorker(request: Request, onProgress?: (text: string) => void) {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.postMessage(request);
  return new Promise<Result>((done, failed) => {
    worker.onmessage = ({ data }: MessageEvent<Message>) =>
      "progress" in data ? onProgress?.(data.progress) : done(data);
    worker.onerror = () =>
      failed(new Error("The importer could not be loaded. Reload the page, and try again."));
  }).finally(() => worker.terminate());
}
