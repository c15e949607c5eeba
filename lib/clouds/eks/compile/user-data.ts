/** The user data that a node group is given as it is. `user-data-generated.ts` adds the kind that Slipway writes. */
import { base64encode, external, type Expression, type Variable } from "../../../terraform/resources";
import type { EksDesign, EksPool } from "../schema";
import { userDataIs } from "../schema/node-scope";

export const variableName = ({ name, userData }: EksPool) =>
  userData?.variable ?? `${name.replace(/\W/g, "_").replace(/^\d/, "_$&")}_user_data`;

/** An import declares its own variables. */
const isImported = ({ variables = {} }: EksDesign, pool: EksPool) =>
  Object.hasOwn(variables, variableName(pool));

export function userDataVariables(design: EksDesign): Variable[] {
  if (design.retired) return [];
  const pools = design.pools.filter((pool) => userDataIs("variable")({ pool }) && !isImported(design, pool));
  const description = "A launch template's user data, in base64.";
  return [...new Set(pools.map(variableName))].map((name) => ({ name, description }));
}

export function userDataOf(design: EksDesign, pool: EksPool): Expression | undefined {
  const { mode, text } = pool.userData ?? {};
  if (mode === "text") return text && base64encode(text);
  if (mode === "base64") return text?.replace(/\s/g, "");
  if (mode === "variable") {
    // Terraform plans an update when an imported argument gains a sensitive mark.
    const variable = `var.${variableName(pool)}`;
    return external(isImported(design, pool) ? `nonsensitive(${variable})` : variable);
  }
  return undefined;
}
