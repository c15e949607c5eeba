import { useMutation, useQueryClient } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useRouter } from "next/navigation";
import type { FormEvent } from "react";
import { Canvas } from "@/components/canvas/canvas";
import { designScene } from "@/components/canvas/scene";
import { api } from "@/components/data/api";
import { useStoreChange } from "@/components/data/mutations";
import { useReview } from "@/components/data/use-review";
import { FieldFinding } from "@/components/fields/field-finding";
import { FieldRow } from "@/components/fields/field-row";
import { toForm } from "@/components/fields/form-value";
import { CLUSTER_SELECTION, scopesOf } from "@/components/fields/selection";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import type { CreatedCluster } from "@/lib/api/clusters";
import type { LoadedDesign } from "@/lib/clouds/load-design";
import type { Design } from "@/lib/design/design";
import { fieldValue } from "@/lib/design/fields";
import { formatPath } from "@/lib/design/path";
import { answerKey, withAnswers, type Answers } from "./starter";

interface Props extends LoadedDesign {
  answers: Answers;
  onAnswers(answers: Answers): void;
}

/** The fields that a new cluster needs, beside a preview of its design. */
export function StarterForm({ cloud, design: start, answers, onAnswers }: Props) {
  const router = useRouter();
  const client = useQueryClient();
  const store = useStoreChange();
  const { design, asked } = withAnswers(cloud, start, answers);
  const { findings } = useReview(cloud, design);
  const create = useMutation({
    mutationFn: (design: Design) => api<CreatedCluster>("POST", "/clusters", { design }),
    onSuccess({ change }) {
      store(change);
      router.push(`/changes/${change.id}/design`);
    },
  });

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    // The second click of a double click can arrive before the button shows as busy.
    if (client.isMutating()) return;
    if (asked.every(({ problems }) => problems.length === 0)) create.mutate(design);
    else event.currentTarget.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }

  return (
    <div className="grid items-start gap-6 lg:grid-cols-[20rem_minmax(0,1fr)]">
      <Section title="Details">
        <form onSubmit={submit} className="card space-y-4 p-4">
          {asked.map(({ field, problems }) => (
            <FieldRow
              key={field.path.join()}
              cloud={cloud}
              field={field}
              scope={scopesOf(design, CLUSTER_SELECTION)[0]}
              form={answers.get(answerKey(cloud, field)) ?? toForm(field, fieldValue(field, design))}
              problems={problems}
              onChange={(form) => onAnswers(new Map(answers).set(answerKey(cloud, field), form))}
            >
              {findings
                .filter(({ path }) => problems.length === 0 && path === formatPath(field.path))
                .map((finding, i) => (
                  <FieldFinding key={i} finding={finding} />
                ))}
            </FieldRow>
          ))}
          <ErrorNotice error={create.error} />
          <Button
            type="submit"
            variant="primary"
            className="w-full"
            busy={create.isPending || create.isSuccess}
          >
            Create and open the designer
            <ArrowRight />
          </Button>
          <p className="text-center text-xs text-faint">
            This creates a draft in Slipway. Nothing is created in your cloud account.
          </p>
        </form>
      </Section>
      <Section title="Preview">
        <Canvas scene={designScene(cloud, design)} />
      </Section>
    </div>
  );
}
