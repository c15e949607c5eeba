export const TAINT_EFFECTS = {
  NO_SCHEDULE: "NoSchedule",
  PREFER_NO_SCHEDULE: "PreferNoSchedule",
  NO_EXECUTE: "NoExecute",
} as const;

export interface Taint {
  key: string;
  value: string;
  effect: keyof typeof TAINT_EFFECTS;
}

/** Formats a taint as kubectl does: `key=value:NoSchedule`. */
export const taintText = ({ key, value, effect }: Taint) =>
  `${key}${value && `=${value}`}:${TAINT_EFFECTS[effect]}`;
