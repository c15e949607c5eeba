import { ArrowRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ShowMore } from "@/components/ui/show-more";
import type { Field } from "@/lib/design/fields";
import { useDesigner } from "../context";
import type { OfferedArgument } from "./arguments";
import { Disclosure } from "./disclosure";

interface Props {
  offered: OfferedArgument[];
  /** When set, these are a search's results and all are shown. */
  searching: boolean;
  /** Whether to list a field first although it is not set, because it was revealed, edited or has invalid input. */
  pinned(field: Field): boolean;
  editorOf(field: Field): ReactNode;
}

const TOP = "Top-level arguments";
const TEMPLATE_TOP = "Top-level launch template arguments";
const blockOf = ({ block, ofTemplate }: OfferedArgument) => block ?? (ofTemplate ? TEMPLATE_TOP : TOP);

function OwnedArgument({ name, owner }: { name: string; owner: NonNullable<OfferedArgument["owner"]> }) {
  const { editor, selection } = useDesigner();
  const { field, ofPool } = owner;
  const pools = selection.pools.length > 0 ? selection.pools : [0];
  return (
    <button
      type="button"
      onClick={() =>
        ofPool ? editor.reveal(["pools", pools[0] ?? 0, ...field.path], pools) : editor.reveal(field.path)
      }
      className="block w-full px-4 py-2 text-left text-xs -outline-offset-2 hover:bg-wash/60"
    >
      <span className="block font-medium wrap-anywhere">{name}</span>
      <span className="flex items-center gap-1 text-accent">
        Set by the field “{field.label}” <ArrowRight className="size-3" />
      </span>
    </button>
  );
}

/** The provider's own arguments: those that are set, and then the rest by the block that holds them. */
export function AllArguments({ offered, searching, pinned, editorOf }: Props) {
  const [open, setOpen] = useState<string>();
  // An argument that is set inside an open block stays in that block, so that its input keeps the focus.
  const [browsed, setBrowsed] = useState<ReadonlySet<string>>(new Set());
  const list = (items: OfferedArgument[]) => (
    <ShowMore items={items} step={15}>
      {(shown) =>
        shown.map(({ key, field, owner }) =>
          field ? editorOf(field) : owner && <OwnedArgument key={key} name={key} owner={owner} />,
        )
      }
    </ShowMore>
  );
  if (searching) return list(offered);
  const isListedFirst = (item: OfferedArgument) =>
    !browsed.has(item.key) && (item.isSet || (item.field !== undefined && pinned(item.field)));
  const rest = offered.filter((item) => !isListedFirst(item));
  function toggle(block: string) {
    const next = open === block ? undefined : block;
    setOpen(next);
    setBrowsed(new Set(rest.filter((item) => blockOf(item) === next).map(({ key }) => key)));
  }
  function blocks(items: OfferedArgument[]) {
    const titles = new Set([...items.filter(({ block }) => !block), ...items].map(blockOf));
    return [...titles].map((block) => (
      <Disclosure key={block} minor title={block} open={open === block} onToggle={() => toggle(block)}>
        {list(items.filter((item) => blockOf(item) === block))}
      </Disclosure>
    ));
  }
  const ofTemplate = rest.filter((item) => item.ofTemplate);
  return (
    <>
      <p className="px-4 pb-2 text-xs text-faint">
        These are the other arguments that the Terraform provider accepts for this resource. Search above, or
        expand a block.
      </p>
      {offered.filter(isListedFirst).map(({ field }) => field && editorOf(field))}
      {blocks(rest.filter((item) => !item.ofTemplate))}
      {ofTemplate.length > 0 && (
        <p className="px-4 pt-4 pb-2 text-xs text-faint">
          <span className="block font-medium text-ink">Launch template</span>A new version of the launch
          template replaces every node.
        </p>
      )}
      {blocks(ofTemplate)}
    </>
  );
}
