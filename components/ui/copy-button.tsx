import { Copy } from "lucide-react";
import { IconButton } from "./button";
import { toast } from "./toast";

export function CopyButton({ label, text }: { label: string; text(): string | Promise<string> }) {
  async function copy() {
    try {
      // Safari allows copying only during the click, so text that is not ready is handed over as a promise.
      const blob = Promise.resolve(text()).then((ready) => new Blob([ready], { type: "text/plain" }));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
      toast.success("Copied.");
    } catch {
      toast.error("The browser did not allow copying. Select the text and copy it manually.");
    }
  }
  return <IconButton small icon={Copy} label={label} onClick={copy} />;
}
