import {
  AppWindow,
  Boxes,
  ChevronDown,
  Cpu,
  FileUp,
  Gpu,
  MemoryStick,
  Microchip,
  Server,
  Zap,
  type LucideIcon,
} from "lucide-react";
import { useState } from "react";
import { useTemplates } from "@/components/templates/queries";
import { Button } from "@/components/ui/button";
import { lazyView } from "@/components/ui/lazy-view";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { Tooltip } from "@/components/ui/tooltip";
import type { Preset } from "@/lib/engine/cloud";
import type { KarpenterPreset } from "@/lib/engine/cloud-parts";
import { useEditor, useTemplateTeam } from "./context";
import { usePrefetchExtras } from "./extras";
import { addPools } from "./state/pools";
import { TemplatePalette } from "./template-views";
import { toastProblems } from "./toast-problems";

const YamlDialog = lazyView(async () => (await import("./yaml-dialog")).YamlDialog);

const ICONS: Record<Preset["id"], LucideIcon> = {
  general: Server,
  spot: Zap,
  gpu: Gpu,
  memory: MemoryStick,
  arm: Cpu,
  tpu: Microchip,
  windows: AppWindow,
};

function KarpenterMenu({ presets }: { presets: KarpenterPreset[] }) {
  const editor = useEditor();
  const prefetchExtras = usePrefetchExtras(editor.cloud);
  const [importing, setImporting] = useState(false);
  const add = (preset: KarpenterPreset) =>
    toastProblems(editor, addPools(editor, "karpenterPools", [preset.pool(editor.state.design)]));
  return (
    <>
      <Menu
        trigger={
          <Button
            small
            icon={Boxes}
            aria-label="Add a Karpenter pool"
            onPointerEnter={prefetchExtras}
            onFocus={prefetchExtras}
          >
            Karpenter
            <ChevronDown className="-mr-0.5 text-faint" />
          </Button>
        }
      >
        {presets.map((preset) => (
          <MenuItem
            key={preset.id}
            icon={ICONS[preset.id]}
            hint={preset.summary}
            onSelect={() => add(preset)}
          >
            {preset.title}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem
          icon={FileUp}
          hint="Paste or upload NodePools and their node classes."
          onSelect={() => setImporting(true)}
        >
          From YAML
        </MenuItem>
      </Menu>
      {importing && <YamlDialog onClose={() => setImporting(false)} />}
    </>
  );
}

export function PresetButtons() {
  const editor = useEditor();
  const { presets, poolNoun, karpenter } = editor.cloud;
  const templates = useTemplates(editor.cloud.id, useTemplateTeam()).data?.filter(
    ({ kind }) => kind !== "cluster",
  );
  return (
    <div role="group" aria-label={`Add a ${poolNoun}`} className="flex flex-wrap items-center gap-1.5">
      <span aria-hidden className="mr-1 text-xs text-faint">
        Add{!karpenter && !templates?.[0] && ` a ${poolNoun}`}
      </span>
      {templates?.[0] && <TemplatePalette templates={templates} />}
      {presets.map((preset) => (
        <Tooltip key={preset.id} text={preset.summary}>
          <Button
            small
            icon={ICONS[preset.id]}
            onClick={() =>
              toastProblems(editor, addPools(editor, "pools", [preset.pool(editor.state.design)]))
            }
          >
            {preset.title}
          </Button>
        </Tooltip>
      ))}
      {karpenter && (
        <>
          <span className="mx-0.5 h-4 border-l border-edge" />
          <KarpenterMenu presets={karpenter.presets} />
        </>
      )}
    </div>
  );
}
