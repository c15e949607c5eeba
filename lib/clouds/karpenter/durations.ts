export const DURATION = /^(\d+[smh])+$/;
export const DURATION_OR_NEVER = /^((\d+[smh])+|Never)$/;
export const BUDGET_DURATION = /^(\d+[hm]|\d+h\d+m)(0s)?$/;

const SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1 };

/** It is undefined for `Never`, and for a duration that is not set. */
export function secondsIn(duration: unknown): number | undefined {
  const parts = typeof duration === "string" ? [...duration.matchAll(/(\d+)([hms])/g)] : [];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (SECONDS[unit] ?? 0), 0);
}
