import { FileCode } from "lucide-react";
import { Tabs } from "radix-ui";
import { useMemo, useState } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { fieldFor, fieldForDocument } from "@/lib/engine/field-for-argument";
import type { Review } from "@/lib/engine/review";
import { isDocumentFile } from "@/lib/terraform/documents";
import { appliedFiles } from "@/lib/workflows/bundle/bundle";
import { CodeLines } from "./code-lines";
import type { GoToField } from "./field-link";
import { hclLines, type HclLine } from "./hcl-lines";
import { yamlLines } from "./yaml-lines";

function highlightLine({ text, isText }: HclLine) {
  if (isText) return <span className="text-good">{text}</span>;
  if (/^\s*#/.test(text)) return <span className="text-faint">{text}</span>;
  return text.split(/("(?:[^"\\]|\\.)*"|(?<== )(?:true|false|\d+)$)/).map((part, i) => (
    <span key={i} className={i % 2 === 0 ? undefined : part.startsWith('"') ? "text-good" : "text-accent"}>
      {part}
    </span>
  ));
}

function highlightYaml({ text }: HclLine) {
  if (/^(#|---$)/.test(text)) return <span className="text-faint">{text}</span>;
  const [, key, value = text] = /^([ -]*[\w./-]+:(?= |$)|[ -]*)(.*)$/.exec(text) ?? [];
  return (
    <>
      {key}
      <span className={/^ (true|false|\d+)$/.test(value) ? "text-accent" : "text-good"}>{value}</span>
    </>
  );
}

export function FilesView({ review, goToField }: { review: Review; goToField?: GoToField }) {
  const { cloud, design, plan } = review;
  const files = useMemo(() => review.files ?? appliedFiles(review), [review]);
  const [chosen, setName] = useState("");
  const name = chosen in files ? chosen : "cluster.tf";
  const text = files[name] ?? "";

  return (
    <Tabs.Root
      value={name}
      onValueChange={setName}
      orientation="vertical"
      className="flex h-full max-sm:flex-col"
    >
      <Tabs.List
        aria-label="Files"
        className="flex shrink-0 overflow-auto p-1.5 max-sm:border-b sm:min-w-40 sm:flex-col sm:border-r"
      >
        {Object.keys(files).map((file) => (
          <Tabs.Trigger
            key={file}
            value={file}
            className="flex h-7 shrink-0 items-center gap-2 rounded-md px-2 font-mono text-xs text-soft -outline-offset-2 hover:text-ink data-[state=active]:bg-wash data-[state=active]:text-ink"
          >
            <FileCode className="text-faint" />
            {file}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <Tabs.Content
        key={name}
        value={name}
        tabIndex={-1}
        className="relative grid min-h-0 min-w-0 flex-1 outline-none"
      >
        <span className="absolute top-2 right-3 rounded-md bg-surface">
          <CopyButton label={`Copy ${name}`} text={() => text} />
        </span>
        <CodeLines
          numbered
          label={name}
          lines={isDocumentFile(name) ? yamlLines(name, text, plan.documents) : hclLines(text)}
          goToField={goToField}
          fieldPathOf={({ address, path }) => {
            const document = plan.documents?.find((document) => document.address === address);
            if (document) return fieldForDocument(cloud, design, document, path);
            const change = plan.changes.find((change) => change.address === address);
            return change && fieldFor(cloud, design, change, path.length > 0 ? path : undefined);
          }}
          render={isDocumentFile(name) ? highlightYaml : highlightLine}
        />
      </Tabs.Content>
    </Tabs.Root>
  );
}
