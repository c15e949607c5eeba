/** What ties a control to its label, its help and its error. */
export interface Labelling {
  id?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

export interface ControlProps<T> {
  labelling: Labelling;
  value: T;
  placeholder?: string;
  /** `done` says whether this ends a run of typing, where the field's kind does not. */
  onChange(value: T, done?: boolean): void;
}

/** Ids and ranges are not prose, so the browser should not correct or complete them. */
export const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false } as const;
