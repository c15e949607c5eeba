import type { Path } from "@/lib/design/path";
import { fieldFor, fieldForDocument } from "@/lib/engine/field-for-argument";
import type { Review } from "@/lib/engine/review";
import { wholePlanLines } from "@/lib/terraform/render/yaml";
import { CodeLines } from "./code-lines";
import type { GoToField } from "./field-link";
import { withYamlPaths } from "./yaml-lines";

const SIGN_COLORS = { "+": "text-good", "-": "text-bad", "~": "text-accent", "!": "font-semibold text-bad" };

/** The width of the indentation and the sign before a line of YAML. */
const MARGIN = 4;

export function PlanText({
  review: { cloud, design, plan },
  goToField,
}: {
  review: Review;
  goToField?: GoToField;
}) {
  const lines = wholePlanLines(cloud, plan);
  function fieldPathOf(line: (typeof lines)[number]): Path | undefined {
    const change = plan.changes.find(({ address }) => address === line.address);
    if (change) return fieldFor(cloud, design, change, line.path);
    const document = plan.documents?.find(({ address }) => address === line.address);
    const above = lines.slice(0, lines.indexOf(line) + 1).filter(({ address }) => address === line.address);
    const path = withYamlPaths(above.map(({ text }) => ({ text: text.slice(MARGIN) }))).at(-1)?.path;
    return document && fieldForDocument(cloud, design, document, path ?? []);
  }
  return (
    <CodeLines
      label="Plan as text"
      lines={lines}
      goToField={goToField}
      fieldPathOf={fieldPathOf}
      render={({ text, sign }) => <span className={sign ? SIGN_COLORS[sign] : "text-soft"}>{text}</span>}
    />
  );
}
