import { dequal as equal } from "dequal";
import { useState } from "react";
import { describeConflict, listInConflict } from "@/components/fields/describe-conflict";
import { poolNounOf } from "@/components/fields/selection";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { Conflict, MergeChoices, Side } from "@/lib/design/merge";
import type { Cloud } from "@/lib/engine/cloud";

interface Props {
  cloud: Cloud;
  title: string;
  description: string;
  /** What to call each side. */
  sides: Record<Side, string>;
  conflicts: Conflict[];
  busy?: boolean;
  onResolve(choices: MergeChoices): void;
  onClose(): void;
}

export function ConflictDialog({ cloud, sides, conflicts, busy, onResolve, ...dialog }: Props) {
  // A choice applies only to the values that the user saw. If either value changes, the user chooses again.
  const [made, setMade] = useState<Record<string, { conflict: Conflict; choice: MergeChoices[string] }>>({});
  const isOutdated = (conflict: Conflict) =>
    conflict.key in made && !equal(made[conflict.key]?.conflict, conflict);
  const choices: MergeChoices = {};
  for (const conflict of conflicts) {
    const { choice } = made[conflict.key] ?? {};
    if (choice && !isOutdated(conflict)) choices[conflict.key] = choice;
  }
  const disabled = conflicts.some(({ key }) => !choices[key]);
  return (
    <Dialog
      wide
      {...dialog}
      action={{ label: "Keep the chosen values", disabled, busy, run: () => onResolve(choices) }}
    >
      {conflicts.map((conflict) => {
        const { title, valueOf } = describeConflict(cloud, conflict);
        const noun = poolNounOf(cloud, listInConflict(conflict) ?? "pools");
        const both =
          conflict.base === undefined
            ? `Slipway renames one of the two ${noun}s.`
            : "Each version is kept as a separate item.";
        return (
          <fieldset key={conflict.key} className="min-w-0 space-y-2">
            <legend className="mb-1.5 font-medium">{title}</legend>
            {isOutdated(conflict) && (
              <Notice tone="warn">This field was edited again after you chose a value. Choose again.</Notice>
            )}
            {conflict.base === undefined && conflict.both && (
              <p className="text-soft">Both versions added a {noun} with this name.</p>
            )}
            <div className="grid gap-2 sm:grid-cols-2">
              {(["mine", "theirs", ...(conflict.both ? ["both" as const] : [])] as const).map((choice) => (
                <label key={choice} className="choice-card flex gap-2.5 p-3 nth-3:col-span-full">
                  <input
                    type="radio"
                    name={conflict.key}
                    checked={choices[conflict.key] === choice}
                    onChange={() => setMade({ ...made, [conflict.key]: { conflict, choice } })}
                    className="mt-0.5 self-start accent-accent outline-none"
                  />
                  <span className="min-w-0 whitespace-pre-wrap">
                    <span className="block text-xs text-faint">
                      {choice === "both" ? "Both" : sides[choice]}
                    </span>
                    {choice === "both" ? `Keep both. ${both}` : valueOf(choice)}
                  </span>
                </label>
              ))}
            </div>
          </fieldset>
        );
      })}
    </Dialog>
  );
}
