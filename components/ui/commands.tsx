import { CopyButton } from "./copy-button";

export const PLAN_COMMANDS = ["terraform plan -out=tfplan", "terraform show -json tfplan > plan.json"];

/** Lines for a terminal, or a secret, ready to copy. */
export function Commands({ label, lines }: { label: string; lines: string[] }) {
  return (
    <div className="flex items-start gap-1 rounded-md bg-wash py-1.5 pr-1.5 pl-3">
      <pre
        aria-label={label}
        role="group"
        className="min-w-0 flex-1 py-0.5 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {lines.map((line, i) => (
          <span key={i} className="block pl-3 -indent-3">
            {/* A browser would break a line after a hyphen, which splits a flag such as --name. */}
            {line.split(/( +)|(?<=,)/).map((part, k) =>
              part?.trim() ? (
                <span key={k} className="inline-block indent-0">
                  {part}
                </span>
              ) : (
                part
              ),
            )}
          </span>
        ))}
      </pre>
      <CopyButton label={`Copy ${label.toLowerCase()}`} text={() => lines.join("\n")} />
    </div>
  );
}
