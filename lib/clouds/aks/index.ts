import { withExtras } from "../../engine/cloud";
import { core } from "./core";
import { extras } from "./extras";
import { templates } from "./templates";

export const aks = withExtras({ ...core, templates }, [extras]);
