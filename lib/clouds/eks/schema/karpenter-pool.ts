import * as z from "zod";
import { optional, section } from "../../../design/fields";
import { word } from "../../../design/scalars";
import { karpenterPoolFields } from "../../karpenter/schema";
import { zoneOptions } from "../regions";
import { field, type FieldScope } from "./scope";

export const karpenterPool = z.strictObject({
  ...karpenterPoolFields<FieldScope>({
    keys: () => [],
    zones: ({ design }) => zoneOptions(design.cluster.region),
  }),
  nodeClass: section({
    kind: field.choice(
      "EC2NodeClass",
      { EC2NodeClass: "Karpenter", NodeClass: "Auto Mode" },
      { label: "Managed by", group: "Node class" },
    ),
    name: field.text(optional(word(253)), { label: "Node class name", placeholder: "The pool's name" }),
  }),
});
