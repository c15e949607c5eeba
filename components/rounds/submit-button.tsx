import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useState } from "react";
import { toastError } from "@/components/data/mutations";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useOpenDialog } from "@/components/ui/dialog-host";
import type { RoundChange } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import { nounOf } from "./clusters";
import { useSkippedDialog } from "./skipped-dialog";
import { submitRound } from "./submit-round";

interface Props {
  round: Round;
  drafts: RoundChange[];
  reviewerId: string | undefined;
}

export function SubmitButton({ round, drafts, reviewerId }: Props) {
  const openDialog = useOpenDialog();
  const showSkipped = useSkippedDialog();
  const [count, setCount] = useState(0);
  const noun = nounOf(round);
  const submit = useMutation({
    async mutationFn() {
      const { submitted, stopped } = await submitRound(round.id, setCount);
      const description = `Slipway submitted ${counted(submitted, noun)}. These clusters still have drafts.`;
      if (stopped.length > 0) showSkipped(`Some ${noun}s were not submitted`, description, stopped);
    },
    onError: toastError,
  });
  const needsReview = drafts.some(({ approval }) => approval.required > 0);
  // Submitting also plans and submits the clusters that have no draft yet.
  const isPlanned = round.waves.every(({ upgrades }) => upgrades.every(({ planned }) => planned));
  const label = `Submit ${isPlanned ? counted(drafts.length, noun) : `all ${noun}s`}${needsReview ? " for review" : ""}`;
  const losesVote = drafts.some(
    ({ approval }) => reviewerId && approval.required > 0 && !approval.authorIds.includes(reviewerId),
  );
  const ask = () =>
    openDialog((close) => (
      <Dialog
        title={`Become an author of these ${noun}s?`}
        description={`Submitting makes you an author, and authors cannot approve their own ${noun}s. Another approver will have to approve them.`}
        action={{ label, run: () => (close(), submit.mutate()) }}
        onClose={close}
      />
    ));
  return (
    <Button
      variant={losesVote ? "plain" : "primary"}
      icon={Send}
      className="w-full"
      busy={submit.isPending}
      onClick={() => (losesVote ? ask() : submit.mutate())}
    >
      {submit.isPending ? `Submitted ${counted(count, noun)} so far` : label}
    </Button>
  );
}
