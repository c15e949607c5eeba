import { ChevronDown, LayoutTemplate } from "lucide-react";
import { useEditor } from "@/components/designer/context";
import { usePrefetchExtras } from "@/components/designer/extras";
import { addPools } from "@/components/designer/state/pools";
import { toastProblems } from "@/components/designer/toast-problems";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Template } from "@/lib/api/templates";
import { poolFrom } from "@/lib/workflows/templates/instantiate";
import { LIST_OF_KIND } from "@/lib/workflows/templates/template";
import { KINDS, summaryOf } from "./labels";

/** The team's pool templates, at the start of the designer's palette. */
export function TemplatePalette({ templates }: { templates: Template[] }) {
  const editor = useEditor();
  const prefetchExtras = usePrefetchExtras(editor.cloud);
  function add(template: Template) {
    const pool = poolFrom(editor.cloud, editor.state.design, template);
    toastProblems(editor, addPools(editor, LIST_OF_KIND[template.kind] ?? "pools", [pool]));
  }
  return (
    <>
      <Menu
        trigger={
          <Button small icon={LayoutTemplate} onPointerEnter={prefetchExtras} onFocus={prefetchExtras}>
            Team templates
            <ChevronDown className="-mr-0.5 text-faint" />
          </Button>
        }
      >
        <div className="max-h-[60vh] overflow-y-auto wrap-anywhere">
          {templates.map((template) => (
            <MenuItem
              key={template.id}
              icon={KINDS[template.kind].icon}
              hint={summaryOf(template)}
              onSelect={() => add(template)}
            >
              {template.name}
            </MenuItem>
          ))}
        </div>
      </Menu>
      <span className="mx-0.5 h-4 border-l border-edge" />
    </>
  );
}
