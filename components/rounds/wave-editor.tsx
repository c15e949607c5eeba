import { ArrowUp, Plus, X } from "lucide-react";
import { useState } from "react";
import { cloudLabel } from "@/components/cluster/badges";
import { TagBadges } from "@/components/fleet/tags";
import { Button, IconButton } from "@/components/ui/button";
import { SearchBox } from "@/components/ui/search-box";
import { Section } from "@/components/ui/section";
import { Select } from "@/components/ui/select";
import { ShowMoreList } from "@/components/ui/show-more";
import { EmptyLine } from "@/components/ui/states";
import { TextField } from "@/components/ui/text-field";
import type { ClusterSummary } from "@/lib/api/clusters";
import { MAX_WAVES } from "@/lib/api/rounds";
import { tagTexts } from "@/lib/api/tags";
import { countsOf } from "@/lib/design/collections";
import { listOf } from "@/lib/design/words";
import { counted, countedOf } from "@/lib/workflows/bulk-edit/counts";
import type { NewRound } from "./use-new-round";
import { place, waveOf, wavesByTag, type WaveForm } from "./wave-plan";

const OUT = "out";

/** It arranges the clusters that are in the round or, while there are none, all that could be. */
function WavesByTag({ round: { clusters, members, setPlan } }: { round: NewRound }) {
  const arranged = members.length > 0 ? members : clusters;
  const others = clusters.filter((cluster) => !arranged.includes(cluster));
  const options = [...new Set(arranged.flatMap(({ tags }) => Object.keys(tags)))].sort().flatMap((tag) => {
    const { waves } = wavesByTag(arranged, tag);
    return waves.length > MAX_WAVES ? [] : { value: tag, hint: listOf(waves.map(({ name }) => name)) };
  });
  if (options.length === 0)
    return <span className="text-xs text-faint">Tag clusters to form waves by tag.</span>;
  return (
    <Select
      aria-label="Form waves by tag"
      placeholder="Form waves by tag…"
      className="h-6.5! w-44! text-xs"
      value={undefined}
      options={options}
      onChange={(tag) => setPlan(place(wavesByTag(arranged, tag), others, OUT))}
    />
  );
}

/** The round's name and its waves. */
export function WaveFields({ round, defaultName }: { round: NewRound; defaultName: string }) {
  const { plan, setPlan, members, name, setName, errorAt, waveError } = round;
  const { waves } = plan;
  const setWaves = (next: WaveForm[]) => setPlan({ ...plan, waves: next });
  const counts = countsOf(members.map(({ id }) => plan.placed[id]));
  return (
    <div className="space-y-3 p-4">
      <TextField
        label="Round name"
        maxLength={100}
        placeholder={defaultName}
        error={errorAt("name")}
        value={name}
        onChange={setName}
      />
      {waves.map((wave, i) => (
        <div key={wave.key} role="group" aria-label={`Wave ${i + 1}`} className="flex items-start gap-2">
          <TextField
            label={`Wave ${i + 1} name`}
            error={waveError(wave.key, "name")}
            help={counted(counts.get(wave.key) ?? 0, "cluster")}
            maxLength={100}
            className="flex-1"
            value={wave.name}
            onChange={(text) => setWaves(waves.with(i, { ...wave, name: text }))}
          />
          <TextField
            label="Soak time (hours)"
            error={waveError(wave.key, "soakHours")}
            type="number"
            min={0}
            className="w-28"
            value={wave.soak}
            onChange={(text) => setWaves(waves.with(i, { ...wave, soak: text }))}
          />
          <span className="mt-6 flex">
            <IconButton
              small
              label={`Move wave ${i + 1} up`}
              icon={ArrowUp}
              disabled={i === 0}
              // The soak times stay in their places, or the last wave's zero would move before a later wave.
              onClick={() => {
                const order = waves.toSpliced(i, 1).toSpliced(i - 1, 0, wave);
                setWaves(order.map((moved, k) => ({ ...moved, soak: waves[k]?.soak ?? moved.soak })));
              }}
            />
            <IconButton
              small
              label={`Remove wave ${i + 1}`}
              icon={X}
              disabled={waves.length === 1}
              onClick={() => setWaves(waves.toSpliced(i, 1))}
            />
          </span>
        </div>
      ))}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Button
          small
          icon={Plus}
          disabled={waves.length >= MAX_WAVES}
          onClick={() =>
            setWaves([...waves, { key: String(Date.now()), name: `Wave ${waves.length + 1}`, soak: "0" }])
          }
        >
          Add a wave
        </Button>
        <WavesByTag round={round} />
      </div>
      <p className="text-xs text-faint">
        A wave opens after the previous wave has finished and its soak time (a waiting period) has passed.
        Empty waves are skipped.
      </p>
    </div>
  );
}

const searchText = ({ name, region, version, tags }: ClusterSummary) =>
  [name, region, version, ...tagTexts(tags)].join("\n").toLowerCase();

/** The clusters that can be in the round, each with its wave. */
export function WaveClusters({ round: { plan, setPlan, clusters, members } }: { round: NewRound }) {
  const [q, setQ] = useState("");
  const listed = clusters.filter((cluster) => searchText(cluster).includes(q.trim().toLowerCase()));
  const options = [
    { value: OUT, label: "Not in this round" },
    ...plan.waves.map(({ key, name }) => ({ value: key, label: name || "Unnamed wave" })),
  ];
  const count = `${countedOf(members.length, clusters.length, "cluster")} in this round`;
  return (
    <Section title="Clusters" aside={<span className="text-xs text-faint">{count}</span>}>
      <div className="mb-3 flex gap-2">
        <SearchBox
          label="Search by name, region, version or tag"
          value={q}
          onChange={setQ}
          className="flex-1"
        />
        <Select
          aria-label="Wave for all listed clusters"
          placeholder="Add all to a wave…"
          className="w-44!"
          value={undefined}
          options={options}
          onChange={(key) => setPlan(place(plan, listed, key))}
        />
      </div>
      <div className="card overflow-hidden">
        {listed.length === 0 && <EmptyLine>No running clusters match this search.</EmptyLine>}
        <ShowMoreList items={listed} step={25}>
          {(cluster) => (
            <li key={cluster.id} className="flex min-h-12 items-center gap-3 px-4 py-1.5">
              <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-1.5 gap-y-1">
                <span className="truncate font-medium">{cluster.name}</span>
                <span className="mr-1 text-xs text-faint">
                  {cloudLabel(cluster.cloud)} · {cluster.version}
                </span>
                <TagBadges tags={cluster.tags} most={2} />
              </span>
              <Select
                aria-label={`Wave of ${cluster.name}`}
                className="w-40!"
                value={waveOf(plan, cluster)?.key ?? OUT}
                options={options}
                onChange={(key) => setPlan(place(plan, [cluster], key))}
              />
            </li>
          )}
        </ShowMoreList>
      </div>
    </Section>
  );
}
