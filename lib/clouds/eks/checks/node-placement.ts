/** Rules about a node group's capacity reservation, placement group and EFA. */
import { plural } from "../../../design/words";
import { fixTo, removalHit } from "../../../engine/checks/hits";
import { only, present } from "../../../terraform/resources";
import { efaInterfaces, efaLimit } from "../efa";
import { instanceTypes, isCapacityBlock, poolZones } from "../effective-values";
import { hasOwnTemplate } from "../schema/node-scope";
import { hasNewVpc } from "../schema/scope";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

const reservation: EksRule = {
  id: "eks.capacity-reservation",
  severity: "error",
  title: "A capacity reservation must fit the node group's instance types and capacity type",
  source: SOURCES.capacityBlocks,
  designOnly: true,
  *check({ plannedPools }) {
    for (const [pool, at, { change, was }] of plannedPools) {
      if (!pool.capacityReservation || !hasOwnTemplate({ pool })) continue;
      const { preference, id, groupArn, capacityBlock } = pool.capacityReservation;
      const field = (name: string) => at("capacityReservation", name);
      if (id && groupArn)
        yield removalHit(
          field("groupArn"),
          `Node group ${pool.name} can target a capacity reservation or a reservation group, but not both.`,
        );
      if ((id ?? groupArn) && (preference === "open" || preference === "none"))
        yield {
          path: field("preference"),
          message: `Node group ${pool.name} targets a capacity reservation, which EC2 does not allow with the preference ${preference}.`,
          fix: fixTo("Use the default preference", field("preference"), "default"),
        };
      if (pool.spot && (id || groupArn || capacityBlock || preference === "capacity-reservations-only"))
        yield {
          path: at("spot"),
          message: `Spot Instances cannot use a capacity reservation. Use On-Demand Instances for node group ${pool.name}, or remove the reservation.`,
          fix: fixTo("Use On-Demand Instances", at("spot"), false),
        };
      if (capacityBlock && !id)
        yield {
          path: field("id"),
          message: `Enter the ID of the Capacity Block for node group ${pool.name}.`,
        };
      if (capacityBlock && instanceTypes(pool).length > 1)
        yield {
          path: at("otherTypes"),
          message: `A Capacity Block has one instance type, but node group ${pool.name} has ${instanceTypes(pool).length}.`,
          fix: fixTo("Remove the additional instance types", at("otherTypes"), []),
        };
      const rolls =
        change?.action === "update" &&
        change.changedPaths.some(([name]) => name === "version" || name === "launch_template");
      if (isCapacityBlock(pool) && rolls && was("scaling_config.desired_size"))
        yield {
          path: field("capacityBlock"),
          severity: "warning",
          message: `Node group ${pool.name} uses a Capacity Block, so scale it to zero before you apply this update.`,
        };
    }
  },
};

const placement: EksRule = {
  id: "eks.node-placement",
  severity: "error",
  title: "EFA, a cluster placement group and a capacity reservation need suitable instance types in one zone",
  source: SOURCES.efa,
  designOnly: true,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (!(pool.efa ?? pool.placementGroup ?? pool.capacityReservation) || !hasOwnTemplate({ pool }))
        continue;
      const interfaces = efaInterfaces(pool).filter((type) => type !== "interface").length;
      const isNew = hasNewVpc({ design });
      if (pool.placementGroup?.mode === "existing" && !pool.placementGroup.name)
        yield {
          path: at("placementGroup", "name"),
          message: `Enter the name of the placement group for node group ${pool.name}.`,
        };
      const zones = poolZones(design, pool);
      const [feature] = present([
        only(pool.placementGroup?.mode === "new", "A cluster placement group"),
        only(isCapacityBlock(pool), "A Capacity Block"),
        only(pool.capacityReservation?.id, "A capacity reservation"),
        only(interfaces, "EFA traffic"),
      ]);
      if (feature && zones.length > 1)
        yield {
          path: at(isNew ? "zones" : "subnetIds"),
          severity: only(pool.placementGroup?.mode !== "new" && !isCapacityBlock(pool), "warning"),
          source: SOURCES.placementGroups,
          message: `${feature} is limited to one Availability Zone, but node group ${pool.name} is in ${zones.length}. Put the group in a single zone.`,
          fix: only(
            isNew && !pool.capacityReservation?.id,
            fixTo(`Use only ${zones[0]}`, at("zones"), zones.slice(0, 1)),
          ),
        };
      const short = instanceTypes(pool).find((type) => (efaLimit(type) ?? Infinity) < interfaces);
      const limit = short ? efaLimit(short) : undefined;
      if (short)
        yield {
          path: at("efa", limit ? "interfaces" : "enabled"),
          message: limit
            ? `Node group ${pool.name} has ${interfaces} EFA interfaces, but ${short} supports only ${plural(limit, "interface")}.`
            : `${short} does not support EFA, so the nodes of ${pool.name} cannot start. Usually only the largest sizes of an instance family support it.`,
        };
      if (efaInterfaces(pool).length > 1 && isNew && pool.public)
        yield {
          path: at("public"),
          message: `EC2 gives no public IP address to a node with several network interfaces, so the nodes of ${pool.name} cannot reach the internet from a public subnet.`,
          fix: fixTo("Use private subnets", at("public"), false),
        };
    }
  },
};

export const NODE_PLACEMENT_RULES = [reservation, placement];
