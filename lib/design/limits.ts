export const LIMITS = {
  designBytes: 2 * 1024 * 1024,
  /** A file to import, a real plan, or a bundle's manifest. */
  fileBytes: 50 * 1024 * 1024,
  commentCharacters: 20_000,
  /** Once it is cut down to be attached. */
  realPlanBytes: 10 * 1024 * 1024,
  yamlBytes: 2 * 1024 * 1024,
  yamlAliases: 100,
  /** Keys, values and punctuation. */
  yamlTokens: 300_000,
  /** In one file to import. */
  documents: 100_000,
  pools: 1000,
  nesting: 64,
  /** For each MB that a JSON document may have. Real ones hold under 70,000, and each costs far more than its bytes. */
  valuesPerMegabyte: 100_000,
  /** In one refusal. */
  problems: 100,
  /** Input with more values than this is read only as far as its first fault. */
  valuesListed: 20_000,
} as const;

export const TOO_DEEP = `Nested deeper than the limit of ${LIMITS.nesting} levels.`;

export const tooMany = (limit: number, things: string) =>
  `Holds more than the limit of ${limit.toLocaleString("en")} ${things}.`;
