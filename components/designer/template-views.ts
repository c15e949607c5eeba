import { lazyView } from "@/components/ui/lazy-view";

/** The designer fetches what it shows about templates only once a design or its team has one, or the user asks. */

const marks = () => import("@/components/templates/inheritance");

export const InheritanceMark = lazyView(async () => (await marks()).InheritanceMark);
export const OverrideNote = lazyView(async () => (await marks()).OverrideNote);
export const OverrideCount = lazyView(async () => (await marks()).OverrideCount);
export const LinkSummary = lazyView(
  async () => (await import("@/components/templates/link-summary")).LinkSummary,
);
export const TemplateMenuItems = lazyView(
  async () => (await import("@/components/templates/template-menu")).TemplateMenuItems,
);
export const TemplatePalette = lazyView(
  async () => (await import("@/components/templates/palette")).TemplatePalette,
);
