import { useState } from "react";
import { api } from "@/components/data/api";
import { throwWithoutPaths } from "@/components/data/without-paths";
import { RowsInput } from "@/components/fields/rows-input";
import { TextInput } from "@/components/fields/text-input";
import { Checkbox } from "@/components/ui/checkbox";
import { FormDialog } from "@/components/ui/form-dialog";
import type { ClusterSummary } from "@/lib/api/clusters";
import { MAX_TAGGED_CLUSTERS, tagKey, tagValue, type TagsBody } from "@/lib/api/tags";
import { groupBy } from "@/lib/design/collections";
import { parseOrThrow, rejectInput } from "@/lib/design/problems";
import { listOf, plural } from "@/lib/design/words";
import { useTagsInUse } from "./tags";

const BLANK = ["", ""];
const COLUMNS = [{ label: "Key" }, { label: "Value" }];
const USUAL_KEYS = ["environment", "team"];

/** Only what the user changed is sent, so that a tag which someone else sets meanwhile is kept. */
function editsOf(before: string[][], rows: string[][], removed: string[]): TagsBody["tags"] {
  const given = new Map<string, string>();
  for (const row of rows.filter((cells) => cells.join("").trim())) {
    const key = parseOrThrow(tagKey, row[0]);
    if (given.has(key)) rejectInput(`The key ${key} is used twice. A cluster has one value for each key.`);
    given.set(key, parseOrThrow(tagValue, row[1]));
  }
  const gone = [...before.map(([key = ""]) => key), ...removed].filter((key) => !given.has(key));
  const changed = [...given].filter((tag) => !before.some((old) => old.join("=") === tag.join("=")));
  return Object.fromEntries([...gone.map((key) => [key, null] as const), ...changed]);
}

interface Props {
  clusters: [ClusterSummary, ...ClusterSummary[]];
  onClose(): void;
  onDone?(): void;
}

export function TagsDialog({ clusters, onClose, onDone }: Props) {
  const [byKey] = useState(() => [
    ...groupBy(
      clusters.flatMap(({ tags }) => Object.entries(tags)),
      ([key]) => key,
    ),
  ]);
  const valuesOf = (tags: string[][]) => [...new Set(tags.map(([, value = ""]) => value))];
  const isShared = (tags: string[][]) => tags.length === clusters.length && valuesOf(tags).length === 1;
  const shared = byKey.flatMap(([, tags]) => (isShared(tags) ? [tags[0]] : []));
  const partial = byKey.filter(([, tags]) => !isShared(tags));
  const [rows, setRows] = useState<string[][]>(shared.length > 0 ? shared : [BLANK]);
  const [removed, setRemoved] = useState<string[]>([]);
  const inUse = useTagsInUse();
  const suggested = (column: number, [key]: unknown[]) =>
    column === 0
      ? [...new Set([...inUse.map((tag) => tag.key), ...USUAL_KEYS])]
      : inUse.flatMap((tag) => (tag.key === key ? tag.value : []));

  async function save() {
    const tags = editsOf(shared, rows, removed);
    for (let i = 0; i < clusters.length; i += MAX_TAGGED_CLUSTERS) {
      const clusterIds = clusters.slice(i, i + MAX_TAGGED_CLUSTERS).map(({ id }) => id);
      await api("PATCH", "/tags", { clusterIds, tags }, clusters[0].teamId);
    }
  }

  return (
    <FormDialog
      title={`Tags of ${clusters.length > 1 ? plural(clusters.length, "cluster") : clusters[0].name}`}
      description="Use tags to filter the fleet and to form waves. They stay in Slipway, and need no review."
      action={{ label: "Save", run: () => save().catch(throwWithoutPaths) }}
      {...{ onClose, onDone }}
    >
      <RowsInput
        noun="tag"
        columns={COLUMNS}
        blank={BLANK}
        labelProps={{}}
        value={rows}
        onChange={(next) => setRows(next as string[][])}
        cell={(column, props, row) => (
          <TextInput
            {...props}
            value={String(props.value)}
            suggestions={suggested(column, row).map((value) => ({ value }))}
          />
        )}
      />
      {partial.length > 0 && (
        <fieldset>
          <legend className="mb-1 text-xs text-faint">
            These tags differ between the clusters. They are kept unless you set or remove them.
          </legend>
          {partial.map(([key, tags]) => (
            <Checkbox
              key={key}
              checked={removed.includes(key)}
              onChange={(on) => setRemoved(on ? [...removed, key] : removed.filter((other) => other !== key))}
            >
              Remove {key} from {plural(tags.length, "cluster")}{" "}
              <span className="text-faint">({listOf(valuesOf(tags), 3)})</span>
            </Checkbox>
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}
