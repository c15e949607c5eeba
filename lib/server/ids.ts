import { createHash } from "node:crypto";
import { customAlphabet } from "nanoid";
import { ApiError } from "../api/errors";

export const PREFIXES = {
  cluster: "clu",
  revision: "rev",
  change: "chg",
  submission: "sub",
  snapshot: "snp",
  comment: "com",
  upgrade: "upg",
  round: "rnd",
  wave: "wav",
  template: "tpl",
  templateVersion: "tpv",
  team: "tea",
  member: "mem",
  invitation: "inv",
  token: "tok",
  webhook: "whk",
  delivery: "msg",
  event: "evt",
  user: "usr",
} as const;
export type EntityType = keyof typeof PREFIXES;

export const randomString = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 16);

export const newId = (type: EntityType) => `${PREFIXES[type]}_${randomString()}`;

/** A secret has 206 bits, so it is safe to store it under a fast hash. */
export const newSecret = (prefix = "") => prefix + randomString(40);
export const hashSecret = (secret: string) => createHash("sha256").update(secret).digest("hex");

export function notFound(type: EntityType): never {
  throw new ApiError("not_found", `There is no such ${type}. It may have been removed.`);
}
