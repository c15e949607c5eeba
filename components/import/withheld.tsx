import { ChevronRight } from "lucide-react";
import { Checkbox } from "@/components/ui/checkbox";
import { CardSection } from "@/components/ui/section";
import { ShowMoreList } from "@/components/ui/show-more";
import { plural } from "@/lib/design/words";
import type { Withheld } from "@/lib/workflows/import/variables";

interface Props {
  values: Withheld[];
  /** The names of those that are to be kept. */
  keep: string[];
  onChange(keep: string[]): void;
}

function Outcome({ value: { name, required, unused, otherwise }, kept }: { value: Withheld; kept: boolean }) {
  if (kept) return "The value will be stored.";
  if (otherwise) return otherwise;
  if (required)
    return <span className="text-bad">To import this cluster, you must select Keep for this value.</span>;
  return (
    <>
      The value is replaced by <span className="font-mono">var.{name}</span>
      {unused && ", which you need only if you give the node group a new launch template"}.
    </>
  );
}

function UserData({ owner, content, open }: { owner: string; content: string; open: boolean }) {
  return (
    <details open={open} className="col-span-2 min-w-0">
      <summary className="flex w-fit items-center gap-1 text-xs text-soft">
        <ChevronRight className="text-faint transition-transform [[open]>summary>&]:rotate-90" />
        User data, {plural(content.split("\n").length, "line")}
      </summary>
      <pre
        role="group"
        aria-label={`User data of ${owner}`}
        tabIndex={0}
        className="mt-1.5 max-h-72 overflow-auto rounded-md bg-wash px-3 py-2 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {content}
      </pre>
    </details>
  );
}

export function WithheldValues({ values, keep, onChange }: Props) {
  if (values.length === 0) return null;
  const scripts = values.filter(({ content }) => content !== undefined);
  return (
    <CardSection title="Values that may be secret">
      <p className="border-b px-4 py-2.5 text-soft">
        Slipway does not store these values. Each becomes a Terraform variable, which you set when you apply.
        If you select Keep, the value is stored in the design and the generated Terraform, where everyone with
        access to Slipway can read it.
        {scripts.length > 0 &&
          " The user data below was read in your browser, and has not been sent anywhere."}
      </p>
      <ShowMoreList items={values} step={20} label="Values that may be secret">
        {(value) => {
          const { name, owner, subject, text, content, sensitive } = value;
          return (
            <li key={name} className="grid grid-cols-[1fr_auto] items-start gap-x-4 gap-y-1 px-4 py-2">
              <div className="min-w-0 wrap-anywhere">
                <span className="font-medium">{owner}</span> <span className="text-soft">› {subject}</span>
                <p className="text-xs text-faint">
                  {text} <Outcome value={value} kept={keep.includes(name)} />
                </p>
              </div>
              <Checkbox
                checked={keep.includes(name)}
                onChange={(on) => onChange(on ? [...keep, name] : keep.filter((own) => own !== name))}
              >
                Keep <span className="sr-only">{`${owner} ${subject}`}</span>
              </Checkbox>
              {content !== undefined && (
                // What the state marks as sensitive appears only on a click, since the screen may be shared.
                <UserData owner={owner} content={content} open={!sensitive && scripts.length <= 3} />
              )}
            </li>
          );
        }}
      </ShowMoreList>
    </CardSection>
  );
}
