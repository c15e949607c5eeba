import clsx from "clsx";
import { dequal as equal } from "dequal";
import { RefreshCw } from "lucide-react";
import { memo, useEffect, useMemo, useRef } from "react";
import { useToday } from "@/components/data/use-review";
import { clearField, targetKey, targetValues, type FieldTarget } from "@/components/fields/apply-input";
import { controlDependencies } from "@/components/fields/control";
import { FieldFinding } from "@/components/fields/field-finding";
import { FieldRow } from "@/components/fields/field-row";
import { canBeEmpty, sharedForm, toForm, variantsOf, type FormValue } from "@/components/fields/form-value";
import { scopesOf, selectionKey } from "@/components/fields/selection";
import { Badge } from "@/components/ui/badge";
import { describeValue } from "@/lib/design/describe-value";
import { labelOf, type Option, type Scope } from "@/lib/design/fields";
import type { Problem } from "@/lib/design/problems";
import type { Finding } from "@/lib/engine/checks/rule";
import type { ReplacementHints, ReplacementScope } from "@/lib/engine/replacement-hints";
import { hasLink, useDesigner, useEditor } from "../context";
import { FixButton } from "../fix-button";
import { InheritanceMark, OverrideNote } from "../template-views";
import { toastProblems } from "../toast-problems";
import { baselineValueIfEdited, replacementHintsFor, versionsOnOffer } from "./field-status";
import { MixedNote, type NamedVariant } from "./mixed-note";

const replacementLabels = (poolNoun: string): Record<ReplacementScope, string> => ({
  cluster: "Replaces cluster",
  pool: `Replaces ${poolNoun}`,
  network: "Replaces network resources",
  ignored: "Ignored by Terraform",
});

/** The kinds of field that are typed into. Consecutive keystrokes in one of them are a single undo step. */
const TYPED_KINDS = ["text", "number", "map", "rows"];

const STARTING_HELP = "Only new pools and clusters get this value. Linked ones keep their own.";

const MAX_FINDINGS = 3;

interface FieldState {
  label: string;
  /** The typed input, or the stored value if there is none. */
  form: FormValue | undefined;
  /** The validation errors of the typed input. */
  problems: Problem[];
  variants: NamedVariant[];
  /** The baseline's value, if the field has been edited. */
  was?: { value: unknown };
  replacementHints: ReplacementHints;
  findings: Finding[];
  /** Replaces the field's own suggestions. */
  offered?: Option[];
  isLinked: boolean;
  isStartingValue: boolean;
}

interface ViewProps {
  target: FieldTarget;
  scope: Scope;
  shown: FieldState;
  focus(): void;
}

function View({ target, scope, shown, focus }: ViewProps) {
  const editor = useEditor();
  const { label, offered, isStartingValue } = shown;
  const field = useMemo(
    () => ({
      ...target.field,
      label,
      ...(offered && { suggest: () => offered }),
      ...(isStartingValue && { help: STARTING_HELP }),
    }),
    [target.field, label, offered, isStartingValue],
  );
  const { form, problems, variants, was, findings, replacementHints, isLinked } = shown;
  const { replaces, byValue } = replacementHints;
  const labels = replacementLabels(editor.cloud.poolNoun);

  function enter(form: FormValue, done = !TYPED_KINDS.includes(field.kind)) {
    editor.type(target, form);
    if (done) editor.endTyping();
  }
  function revert() {
    editor.endTyping();
    enter(toForm(field, was?.value), true);
    focus();
  }
  function clear() {
    editor.discard(target);
    toastProblems(editor, editor.edit(clearField(editor.state.design, target)));
    focus();
  }

  const warn = (label: string) => (
    <Badge
      tone="warn"
      icon={RefreshCw}
      label={label}
      title="Terraform cannot update this setting in place."
    />
  );
  return (
    <>
      {was && <span className="absolute inset-y-2 left-0 w-0.5 rounded-r bg-accent" />}
      <FieldRow
        cloud={editor.cloud}
        field={field}
        scope={scope}
        form={form}
        problems={problems}
        partial={variants.map(({ value }) => value)}
        warning={
          replaces
            ? warn(labels[replaces])
            : byValue &&
              Object.values(byValue).some((scope) => scope !== "ignored") &&
              warn("May force replacement")
        }
        mark={
          isStartingValue ? <Badge label="Starting value" /> : isLinked && <InheritanceMark target={target} />
        }
        aside={(value) => {
          const scope = byValue?.[value];
          return scope && warn(labels[scope]);
        }}
        onChange={enter}
      >
        {variants.length > 0 && (
          <MixedNote field={field} variants={variants} onClear={canBeEmpty(field) ? clear : undefined} />
        )}
        {problems.length > 0 ? (
          <p className="text-soft">
            This value is not saved. The design keeps the last valid value.{" "}
            <button type="button" className="link font-medium" onClick={() => editor.discard(target)}>
              Discard the invalid value
            </button>
          </p>
        ) : (
          was && (
            <p className="flex gap-1.5 text-soft">
              <span className="line-clamp-2">Before this change: {describeValue(field, was.value)}</span>
              <button
                type="button"
                aria-label={`Revert ${field.label}`}
                className="link shrink-0 font-medium"
                onClick={revert}
              >
                Revert
              </button>
            </p>
          )
        )}
        {isLinked && <OverrideNote target={target} onReset={focus} />}
        {findings.slice(0, MAX_FINDINGS).map((finding, i) => (
          <FieldFinding key={i} finding={finding}>
            {finding.fix && <FixButton fix={finding.fix} />}
            {finding.otherFix && <FixButton fix={finding.otherFix} />}
          </FieldFinding>
        ))}
        {findings.length > MAX_FINDINGS && (
          <p className="text-faint">See the Findings tab for {findings.length - MAX_FINDINGS} more.</p>
        )}
      </FieldRow>
    </>
  );
}

/** A keystroke changes one of the many visible fields, so the others skip rendering. */
const MemoizedView = memo(
  View,
  (a, b) =>
    a.target.field === b.target.field &&
    equal([selectionKey(a.target), a.shown], [selectionKey(b.target), b.shown]) &&
    equal(controlDependencies(a.scope, a.target.field), controlDependencies(b.scope, b.target.field)),
);

interface Props {
  target: FieldTarget;
  findings: Finding[];
  /** A new object each time that a link asks to scroll to this field and focus it. */
  revealed?: object;
}

const CONTROL = "input, textarea, button";

export function FieldEditor({ target, findings, revealed }: Props) {
  const { editor, design, review, typed, roleOf } = useDesigner();
  const isStartingValue = roleOf?.(target) === "starting";
  const today = useToday();
  const box = useRef<HTMLDivElement>(null);
  const entry = typed.find((other) => targetKey(other.target) === targetKey(target));

  useEffect(() => {
    if (!revealed) return;
    box.current?.scrollIntoView({ block: "center" });
    box.current?.querySelector<HTMLElement>(CONTROL)?.focus({ preventScroll: true });
  }, [revealed]);

  const scopes = scopesOf(design, target);
  const values = targetValues(design, target);
  const variants = variantsOf(target.field, values).map(({ value, holders }) => ({
    value,
    pools: holders.map((i) => scopes[i]?.pool.name ?? ""),
  }));

  // Leaving a table cell ends its undo step, so that invalid input in the next cell does not revert it.
  return (
    <div
      ref={box}
      onBlur={() => editor.endTyping()}
      className={clsx("relative px-4 py-2", revealed && "animate-flash")}
    >
      <MemoizedView
        target={target}
        scope={scopes[0]}
        shown={{
          label: labelOf(target.field, ...(target.pools.length > 0 ? scopes : [])),
          form: entry ? entry.form : sharedForm(target.field, values),
          variants,
          problems: entry?.problems ?? [],
          was: baselineValueIfEdited(review, target),
          replacementHints: isStartingValue ? {} : replacementHintsFor(review, target),
          findings,
          offered: versionsOnOffer(review, target, today),
          isLinked: hasLink(design, target),
          isStartingValue,
        }}
        focus={() => box.current?.querySelector<HTMLElement>(CONTROL)?.focus()}
      />
    </div>
  );
}
