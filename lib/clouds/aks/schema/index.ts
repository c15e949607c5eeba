import * as z from "zod";
import { optional, section } from "../../../design/fields";
import { scopedSchema } from "../../../design/identity";
import { lowerWord, word } from "../../../design/scalars";
import { backendType, poolList, sharedFields } from "../../../design/shared-fields";
import { karpenterPoolList } from "../../karpenter/schema";
import { clusterSchema } from "./cluster";
import { karpenterPool } from "./karpenter-pool";
import { network } from "./network";
import { pool } from "./pool";
import { field, type FieldScope } from "./scope";

const inStorage = ({ design }: FieldScope) => design.backend.type === "azurerm";

const backend = section({
  type: backendType("azurerm", "Blob Storage"),
  storageAccount: field.text(optional(lowerWord()), {
    label: "Storage account",
    help: "The storage account must already exist. Terraform authenticates to it with Entra ID.",
    when: inStorage,
  }),
  container: field.text(lowerWord().default("tfstate"), { label: "Blob container", when: inStorage }),
  key: field.text(optional(word()), {
    label: "Blob name",
    placeholder: "Based on the cluster name",
    when: inStorage,
  }),
  scoped: scopedSchema,
});

export const poolSchema = pool;
export const schema = z.strictObject({
  ...sharedFields("aks"),
  cluster: clusterSchema,
  network,
  pools: poolList(pool),
  karpenterPools: karpenterPoolList(karpenterPool),
  backend,
});

export type AksDesign = z.output<typeof schema>;
export type AksPool = z.output<typeof pool>;
export type AksPoolInput = z.input<typeof pool>;
export type AksKarpenterPool = z.output<typeof karpenterPool>;
