import { describeProblemIn } from "@/components/fields/describe";
import { toast } from "@/components/ui/toast";
import type { Problem } from "@/lib/design/problems";
import type { Editor } from "./state/editor";

/** Shows why an edit was rejected, for edits that have no field to show the error in. */
export function toastProblems({ cloud, state }: Editor, [first]: Problem[]): void {
  if (first) toast.error(`The edit was not made. ${describeProblemIn(cloud, state.design, first)}`);
}
