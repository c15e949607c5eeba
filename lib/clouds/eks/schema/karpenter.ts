import { optionalSection } from "../../../design/fields";
import { field } from "./scope";

export const karpenter = optionalSection({
  enabled: field.toggle(false, { label: "Karpenter", group: "Karpenter" }),
});
