import { Equal } from "lucide-react";
import { useMemo, useState } from "react";
import { useCan } from "@/components/data/session";
import { poolKey, poolNounOf } from "@/components/fields/selection";
import { Button } from "@/components/ui/button";
import { Fold } from "@/components/ui/fold";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Select } from "@/components/ui/select";
import { ShowMore } from "@/components/ui/show-more";
import { Empty } from "@/components/ui/states";
import { pickBy } from "@/lib/design/collections";
import { poolsIn } from "@/lib/design/edit";
import { capitalize, listOf, plural } from "@/lib/design/words";
import { compareClusters, type Group, type Pairs } from "@/lib/workflows/compare/compare";
import type { Difference, DifferenceKind } from "@/lib/workflows/compare/difference";
import { CopyBar } from "./copy-bar";
import { DifferenceTable, type Selection } from "./difference-table";
import type { ClusterSide } from "./use-side";

interface Props {
  left: ClusterSide;
  right: ClusterSide;
  pairs: Pairs;
  onPairs(pairs: Pairs): void;
}

const FOLDS: [kind: DifferenceKind, title: string, about: string][] = [
  ["identity", "Specific to each cluster", "Names, locations, IDs and ranges are never copied."],
  ["imported", "Imported values", "These were kept from an import, and override the design."],
  ["unknown", "Not compared", "A plan or an import did not include these values, so they may differ."],
];

/** No pool's name starts with a space. */
const NO_PARTNER = " none";

const ofKind = ({ differences }: Group, kind: DifferenceKind) =>
  differences.filter((one) => one.kind === kind);

const ownerOf = ({ list, left, right }: Group) =>
  list ? poolKey(list, { name: left ?? right ?? "" }) : "Cluster";

/** A pool of the first cluster can be compared with any pool of the second. */
function Partner({
  group: { list, left: name, right: partner },
  right,
  pairs,
  onPairs,
}: Props & { group: Group }) {
  const pools = list ? poolsIn(right.design, list) : [];
  if (!list || name === undefined || pools.length === 0) return partner ?? <NoPool />;
  const pair = (value: string) => {
    const others = pickBy(pairs[list] ?? {}, (taken) => taken !== value);
    onPairs({ ...pairs, [list]: { ...others, [name]: value === NO_PARTNER ? "" : value } });
  };
  return (
    <Select
      aria-label={`Compare ${poolKey(list, { name })} with`}
      value={partner ?? NO_PARTNER}
      options={[...pools.map((pool) => ({ value: pool.name })), { value: NO_PARTNER, label: "No pool" }]}
      onChange={pair}
      className="-my-1 h-7 max-w-56"
    />
  );
}

const NoPool = () => <span className="font-normal text-faint">No pool</span>;

function GroupTable({ selection, ...props }: Props & { group: Group; selection?: Selection | undefined }) {
  const { group, left, right } = props;
  const { list } = group;
  const noun = list && capitalize(poolNounOf((group.left === undefined ? right : left).cloud, list));
  return (
    <DifferenceTable
      label={ownerOf(group)}
      columns={
        noun
          ? [noun, group.left ?? <NoPool />, <Partner key="partner" {...props} />]
          : ["Cluster", left.label, right.label]
      }
      differences={ofKind(group, "setting")}
      selection={selection}
    />
  );
}

function readOnlyReason({ label: name, cluster: { ownTerraform, status } }: ClusterSide): string | undefined {
  if (ownTerraform) return `${name} is managed in your own Terraform, so nothing can be copied to it.`;
  return status === "retired" ? `${name} is retired, so nothing can be copied to it.` : undefined;
}

export function Comparison(props: Props) {
  const { left, right, pairs } = props;
  const groups = useMemo(() => compareClusters(left, right, pairs), [left, right, pairs]);
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const settings = useMemo(() => groups.flatMap((group) => ofKind(group, "setting")), [groups]);
  const chosen = useMemo(() => settings.filter(({ id }) => ids.has(id)), [settings, ids]);
  const isEditor = useCan(right.cluster.teamId)("editor");
  const readOnly = readOnlyReason(right);

  function set(differences: Difference[], on: boolean) {
    const own = new Set(differences.map(({ id }) => id));
    setIds(new Set(on ? [...ids, ...own] : [...ids].filter((id) => !own.has(id))));
  }
  const selection = isEditor && !readOnly ? { ids, set } : undefined;
  const plain = settings.filter(({ copy, caution }) => copy && !caution);
  const differing = groups.filter((group) => ofKind(group, "setting").length > 0);
  const alike = groups.filter((group) => group.list && ofKind(group, "setting").length === 0);
  const folds = FOLDS.map(([kind, title, about]) => ({
    title,
    about,
    differences: groups.flatMap((group) =>
      ofKind(group, kind).map((one) => ({ ...one, label: `${ownerOf(group)} › ${one.label}` })),
    ),
  })).filter(({ differences }) => differences.length > 0);
  const clouds = [...new Set([left.cloud.label, right.cloud.label])];
  const unseen = [left, right].flatMap(({ label, design: { adopted } }) =>
    (adopted?.plan?.unseenNodes ?? adopted?.unseenNodes ?? []).map((text) => `${label}: ${text}`),
  );
  const notes = [
    clouds.length > 1 && `Only the settings that mean the same on ${listOf(clouds)} are compared.`,
    isEditor && readOnly,
    ...unseen,
  ].filter((note) => typeof note === "string");
  const tables = (listed: Group[], className: string) => (
    <ShowMore items={listed} step={30}>
      {(shown) =>
        shown.map((group) => (
          <div key={group.id} className={className}>
            <GroupTable {...props} group={group} selection={selection} />
          </div>
        ))
      }
    </ShowMore>
  );

  return (
    <>
      {notes.length > 0 && (
        <Notice tone="neutral">
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
      <Section
        title={settings.length > 0 ? plural(settings.length, "difference") : "Differences"}
        aside={
          selection &&
          plain.length > 0 && (
            <Button small onClick={() => set(plain, true)}>
              {settings.some(({ caution }) => caution) ? "Select all without a warning" : "Select all"}
            </Button>
          )
        }
      >
        <div className="space-y-3">
          {settings.length === 0 && (
            <div className="card">
              <Empty icon={Equal} title="The compared settings are the same" />
            </div>
          )}
          {tables(differing, "card overflow-hidden")}
        </div>
      </Section>
      <div className="card divide-y overflow-hidden empty:hidden">
        {alike.length > 0 && (
          <Fold title={`Pools with no differences (${alike.length})`}>
            {tables(alike, "border-t first:border-t-0")}
          </Fold>
        )}
        {folds.map(({ title, about, differences }) => (
          <Fold
            key={title}
            title={
              <span>
                {title} ({differences.length}) <span className="ml-1 text-xs text-faint">{about}</span>
              </span>
            }
          >
            <DifferenceTable
              label={title}
              columns={["Setting", left.label, right.label]}
              differences={differences}
            />
          </Fold>
        ))}
      </div>
      {selection && chosen.length > 0 && (
        <CopyBar from={left} to={right} chosen={chosen} onClear={() => setIds(new Set())} />
      )}
    </>
  );
}
