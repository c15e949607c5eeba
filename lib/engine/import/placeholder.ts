/** How an importer is shown a value that Slipway must not store. */

/** The value's number between private-use characters. The last one says whether the state marks this place. */
export const PLACEHOLDER = /\uE000(\d+)([\uE001\uE002])/;
export const [MARKED, UNMARKED] = ["\uE001", "\uE002"];
