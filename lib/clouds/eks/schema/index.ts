import * as z from "zod";
import { optional, section } from "../../../design/fields";
import { scopedSchema } from "../../../design/identity";
import { lowerWord, word } from "../../../design/scalars";
import { backendType, poolList, sharedFields } from "../../../design/shared-fields";
import { karpenterPoolList } from "../../karpenter/schema";
import { regionOptions } from "../regions";
import { clusterSchema } from "./cluster";
import { karpenterPool } from "./karpenter-pool";
import { network } from "./network";
import { pool } from "./pool";
import { field, type FieldScope } from "./scope";

const inBucket = ({ design }: FieldScope) => design.backend.type === "s3";

const backend = section({
  type: backendType("s3", "S3"),
  bucket: field.text(optional(word()), {
    label: "S3 bucket",
    help: "The bucket must already exist.",
    when: inBucket,
  }),
  key: field.text(optional(word()), {
    label: "State file key",
    placeholder: "Based on the cluster name",
    when: inBucket,
  }),
  region: field.text(optional(lowerWord(40)), {
    label: "Bucket region",
    placeholder: "Same as the cluster",
    suggest: regionOptions,
    when: inBucket,
  }),
  scoped: scopedSchema,
});

export const poolSchema = pool;
export const schema = z.strictObject({
  ...sharedFields("eks"),
  cluster: clusterSchema,
  network,
  pools: poolList(pool),
  karpenterPools: karpenterPoolList(karpenterPool),
  backend,
});

export type EksDesign = z.output<typeof schema>;
export type EksPool = z.output<typeof pool>;
export type EksPoolInput = z.input<typeof pool>;
export type EksKarpenterPool = z.output<typeof karpenterPool>;
