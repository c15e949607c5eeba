import { withExtras } from "../../engine/cloud";
import { core } from "./core";
import { extras } from "./extras";

export const aks = withExtras(core, [extras]);
