import type { Adoption } from "../../engine/adoption/policy";
import { ADDON } from "./compile/addons";
import { CLUSTER, GROUP, TEMPLATE } from "./provider-model";
import type { EksDesign } from "./schema";

const BOOTSTRAP = [
  "bootstrap_self_managed_addons",
  "access_config.bootstrap_cluster_creator_admin_permissions",
];

export const adoption: Adoption<EksDesign> = {
  creationOnly: {
    [CLUSTER]: BOOTSTRAP,
    [GROUP]: ["node_group_name", "node_group_name_prefix"],
    [TEMPLATE]: ["name", "name_prefix"],
  },
  stateOnly: {
    [CLUSTER]: [...BOOTSTRAP, "force_update_version", "timeouts"],
    [GROUP]: ["force_update_version", "timeouts"],
    [TEMPLATE]: ["update_default_version"],
    [ADDON]: ["resolve_conflicts_on_create", "resolve_conflicts_on_update", "preserve", "timeouts"],
  },
  blockNames: { [TEMPLATE]: ["device_name", "resource_type", "network_card_index", "device_index"] },
  pinned: { [GROUP]: ["launch_template.version"] },
  importId({ name, adopted }, { address, type, values }) {
    // A template that the bundle has created in its place has only a name prefix.
    if (type === TEMPLATE) return values.name ? adopted?.templates?.[address]?.id : undefined;
    const own = type === GROUP ? values.node_group_name : type === ADDON ? values.addon_name : undefined;
    return type === CLUSTER ? name : typeof own === "string" ? `${name}:${own}` : undefined;
  },
};
