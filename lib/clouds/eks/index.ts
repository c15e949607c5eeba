import { withExtras } from "../../engine/cloud";
import { core } from "./core";
import { extras } from "./extras";
import { upgradesWithKarpenter } from "./karpenter/upgrade";
import { nodeExtras } from "./node-extras";
import { templates } from "./templates";

export const eks = withExtras({ ...core, templates, upgrades: upgradesWithKarpenter }, [extras, nodeExtras]);
