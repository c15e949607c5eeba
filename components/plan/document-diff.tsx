import { ShowMoreList } from "@/components/ui/show-more";
import { formatPath } from "@/lib/design/path";
import { fieldForDocument } from "@/lib/engine/field-for-argument";
import type { Review } from "@/lib/engine/review";
import type { DocumentChange } from "@/lib/terraform/documents";
import { documentDiff } from "@/lib/terraform/render/yaml";
import { DiffLine } from "./diff-line";
import { DiscussButton } from "./discuss";
import { FieldLink, type GoToField } from "./field-link";
import { withYamlPaths } from "./yaml-lines";

interface Props {
  review: Review;
  change: DocumentChange;
  goToField?: GoToField;
}

/** A changed line leads to its field, and the first changed line of each key takes comments. */
export function DocumentDiff({ review: { cloud, design }, change, goToField }: Props) {
  const discussed = new Set<string>();
  const lines = withYamlPaths(documentDiff(change)).map((line) => {
    const key = formatPath(line.path);
    const isFirst = line.sign && key && !discussed.has(key);
    if (isFirst) discussed.add(key);
    return { ...line, argument: isFirst ? key : undefined };
  });
  return (
    <ShowMoreList
      items={lines}
      step={200}
      label={`Lines of ${change.address}`}
      className="pb-2.5 font-mono text-xs"
    >
      {({ text, sign, path, argument }, i) => (
        <li key={i} className="group grid grid-cols-[minmax(0,1fr)_1.5rem]">
          <FieldLink
            goToField={goToField}
            to={goToField && sign && fieldForDocument(cloud, design, change, path)}
            className="pr-2 pl-8"
          >
            <DiffLine text={text} sign={sign} faint={text.trimStart().startsWith("# (")} />
          </FieldLink>
          {argument && <DiscussButton address={change.address} argument={argument} />}
        </li>
      )}
    </ShowMoreList>
  );
}
