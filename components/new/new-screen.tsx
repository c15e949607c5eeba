"use client";

import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { describeError } from "@/components/data/api";
import { ProblemList, readUpload } from "@/components/data/design-file";
import { Pending } from "@/components/data/pending";
import { useCloud, useRevision } from "@/components/data/queries";
import { useViewer } from "@/components/data/session";
import { useUrlState } from "@/components/data/use-url-state";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { summaryOf } from "@/components/templates/labels";
import { useTemplates } from "@/components/templates/queries";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FileInput } from "@/components/ui/file-input";
import { Notice } from "@/components/ui/notice";
import { RadioCard } from "@/components/ui/radio-card";
import { Section } from "@/components/ui/section";
import { Segmented } from "@/components/ui/segmented";
import type { Revision } from "@/lib/api/revisions";
import { CLOUD_IDS, CLOUDS } from "@/lib/clouds/registry";
import type { Cloud, Template } from "@/lib/engine/cloud";
import { clusterFrom } from "@/lib/workflows/templates/instantiate";
import type { Answers } from "./starter";
import { StarterForm } from "./starter-form";

const CLOUD_OPTIONS = CLOUD_IDS.map((id) => ({ value: id as string, label: CLOUDS[id].label }));

/** A copy must not share the original's Terraform state, or applying it would replace the original. */
function copyOf(cloud: Cloud, { design, number }: Revision): Template {
  return {
    id: "copy",
    title: `Copy of ${design.name}`,
    summary: `The design from revision ${number}. The state backend is not copied, because the new cluster needs a separate Terraform state.`,
    design: cloud.schema.parse({
      ...design,
      name: `${design.name.slice(0, 95)}-copy`,
      retired: false,
      backend: { scoped: true },
      adopted: undefined,
      kept: undefined,
    }),
  };
}

export function NewScreen() {
  const [param] = useUrlState();
  const input = useRef<HTMLInputElement>(null);
  const [choice, setChoice] = useState<{ cloud?: string; template?: string }>({
    cloud: CLOUD_IDS.find((id) => id === param("cloud")),
    template: param("template"),
  });
  const [uploaded, setUploaded] = useState<Template>();
  const [answers, setAnswers] = useState<Answers>(new Map());
  const source = useRevision(param("from"));
  const cloudId = choice.cloud ?? source.data?.design.cloud ?? CLOUD_OPTIONS[0]?.value ?? "";
  const cloud = useCloud(cloudId);
  const team = useTemplates(cloudId, useViewer().teamId);
  const shared = useMemo(
    () =>
      (team.data ?? []).flatMap((template): Template[] =>
        cloud.data && template.kind === "cluster"
          ? [
              {
                id: template.id,
                title: template.name,
                summary: summaryOf(template),
                design: clusterFrom(cloud.data, template),
              },
            ]
          : [],
      ),
    [team.data, cloud.data],
  );
  const upload = useMutation({
    mutationFn: readUpload,
    onSuccess({ design }, { name }) {
      setUploaded({
        id: "upload",
        title: name,
        summary: "The design that you uploaded.",
        design: { ...design, retired: false },
      });
      setChoice({ cloud: design.cloud, template: "upload" });
      // A file brings its own name and project, which earlier answers must not overwrite.
      setAnswers(new Map());
    },
  });

  const copy =
    cloud.data && source.data?.design.cloud === cloudId ? copyOf(cloud.data, source.data) : undefined;
  const templates = [uploaded, copy, ...shared, ...(cloud.data?.templates ?? [])].filter(
    (template): template is Template => template?.design.cloud === cloudId,
  );
  const chosen = templates.find(({ id }) => id === choice.template) ?? templates[0];
  const ready = cloud.data && chosen && !team.isLoading && (source.data || !param("from"));

  return (
    <PageLayout crumbs={[{ label: "New cluster" }]}>
      <PageHeading
        title="New cluster"
        actions={
          <Button icon={Upload} busy={upload.isPending} onClick={() => input.current?.click()}>
            Upload a design
          </Button>
        }
      >
        Choose a template. You can change every setting later in the designer.
      </PageHeading>
      <FileInput ref={input} label="Design file" onFiles={([file]) => upload.mutate(file)} />
      {upload.error && (
        <Notice tone="bad">
          <p className="mb-1 font-medium">{upload.variables.name} cannot be used</p>
          <ProblemList error={upload.error} />
        </Notice>
      )}
      {team.error && (
        <Notice tone="warn">
          Your team&apos;s templates could not be loaded. {describeError(team.error)}
        </Notice>
      )}
      {ready ? (
        <>
          <Section
            title={`${cloud.data.label} templates`}
            aside={
              <Segmented
                label="Cloud"
                value={cloudId}
                options={CLOUD_OPTIONS}
                onChange={(id) => setChoice({ cloud: id })}
              />
            }
          >
            <div role="radiogroup" aria-label="Template" className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
              {templates.map(({ id, title, summary }) => (
                <RadioCard
                  key={id}
                  name="template"
                  title={
                    <>
                      {title}{" "}
                      {shared.some((own) => own.id === id) && <Badge tone="accent" label="Team template" />}
                    </>
                  }
                  summary={summary}
                  checked={id === chosen.id}
                  onChange={() => setChoice({ cloud: cloudId, template: id })}
                />
              ))}
            </div>
          </Section>
          <StarterForm
            key={cloudId}
            cloud={cloud.data}
            design={chosen.design}
            answers={answers}
            onAnswers={setAnswers}
          />
        </>
      ) : (
        <Pending queries={[cloud, source]} />
      )}
    </PageLayout>
  );
}
