import { withExtras } from "../../engine/cloud";
import { core } from "./core";
import { extras } from "./extras";
import { nodeExtras } from "./node-extras";

export const eks = withExtras(core, [extras, nodeExtras]);
