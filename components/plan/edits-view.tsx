import { Equal } from "lucide-react";
import type { DesignDifference } from "@/components/fields/differences";
import { ShowMoreList } from "@/components/ui/show-more";
import { Empty } from "@/components/ui/states";
import { FieldLink, type GoToField } from "./field-link";
import { BeforeAfter } from "./resource-row";

/** What differs between two designs, in the words of the forms. */
export function EditsView({ edits, goToField }: { edits: DesignDifference[]; goToField?: GoToField }) {
  if (edits.length === 0) return <Empty icon={Equal} title="No settings are different" />;
  return (
    <ShowMoreList items={edits} step={60} label="Edits">
      {({ owner, label, path, before, after }, i) => (
        <li key={i}>
          <FieldLink
            goToField={goToField}
            to={path}
            className="grid gap-x-4 px-4 py-2 wrap-anywhere sm:grid-cols-2"
          >
            <span>
              <span className="font-medium">{owner}</span> <span className="text-soft">› {label}</span>
            </span>
            <span className="whitespace-pre-wrap">
              <BeforeAfter before={before} after={after} />
            </span>
          </FieldLink>
        </li>
      )}
    </ShowMoreList>
  );
}
