import { dequal as equal } from "dequal";
import type { ImportNote } from "../../../design/adoption";
import { poolNamed } from "../../../design/path";
import { fixTo, quoted } from "../../../engine/checks/hits";
import { unknownMachine } from "../../../engine/checks/machines";
import { identifier, only } from "../../../terraform/resources";
import { instanceTypes, isWindows } from "../effective-values";
import { AMI_TYPES, imageFor } from "../images";
import { hasNeuron, hasNvidia, isArm, machineNamed } from "../machines";
import { GROUP } from "../provider-model";
import type { EksDesign, EksPool } from "../schema";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

const MAX_TYPES = 20;
const NAMING = /\.(nano|micro|small|medium|(\d*x)?large|metal(-\d+xl)?)$/;

/** For a type that the catalog lacks, the architecture is only read from its name. */
const severityFor = (...types: string[]) => (types.every(machineNamed) ? "error" : "warning");

const acceleratorOf = (type: string) => (hasNvidia(type) ? "NVIDIA" : only(hasNeuron(type), "Neuron"));

/** Whether a group still uses the template version in which an import saw its instance type. */
function usesSameTemplate({ name, launchTemplate }: EksPool, before?: EksDesign): boolean {
  const old = before?.adopted && poolNamed(before, name);
  const isAboutType = (note: ImportNote) => note.owner === name && note.field === "machineType";
  return !!old && equal(old.launchTemplate, launchTemplate) && !before.adopted?.assumed?.some(isAboutType);
}

const machine: EksRule = {
  id: "eks.instance-type",
  severity: "error",
  title: "A node group's instance types must be valid and compatible with each other",
  source: SOURCES.instanceTypes,
  *check({ design, before, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      const types = instanceTypes(pool);
      const first = machineNamed(pool.machineType);
      const unwritten = design.kept?.[`${GROUP}.${identifier(pool.name)}`]?.instance_types;
      if (
        unwritten &&
        !unwritten.real &&
        pool.launchTemplate.mode === "existing" &&
        !equal(unwritten.designed, types)
      )
        yield {
          path: at("machineType"),
          severity: usesSameTemplate(pool, before) ? "error" : "warning",
          message: `Node group ${pool.name} gets its instance type from its launch template, and EKS does not allow a type in both places. Change the type in the launch template, or use a template version that sets no type.`,
        };
      if (types.length > MAX_TYPES)
        yield {
          path: at("otherTypes"),
          message: `Node group ${pool.name} has ${types.length} instance types, but EKS allows at most ${MAX_TYPES}.`,
        };
      for (const type of types) {
        const other = type !== pool.machineType;
        const path = other ? at("otherTypes", pool.otherTypes.indexOf(type)) : at("machineType");
        const fix = only(other, fixTo(`Remove ${type}`, path));
        const found = machineNamed(type);
        if (!/^[a-z][a-z\d-]*\.[a-z\d-]+$/.test(type))
          yield {
            path,
            message: `${quoted(type)} is not a valid instance type. Enter a type such as m7i.large.`,
            fix,
          };
        else if (
          (type.startsWith("mac") && pool.amiType !== "CUSTOM") ||
          (type.startsWith("a1.") && pool.amiType.startsWith("AL2023"))
        )
          yield {
            path,
            message: `The AMI type ${AMI_TYPES[pool.amiType]} does not support ${type} instances.`,
            fix,
          };
        else if (isArm(type) !== isArm(pool.machineType))
          yield {
            path,
            severity: severityFor(type, pool.machineType),
            message: `${type} and ${pool.machineType} have different CPU architectures, but all nodes in a node group use the same AMI. Put them in separate node groups.`,
            fix,
          };
        else if (!found) yield unknownMachine(path, type, NAMING);
        else if (acceleratorOf(type) !== acceleratorOf(pool.machineType))
          yield {
            path,
            severity: "warning",
            message: `${type} and ${pool.machineType} need different accelerator drivers, but all nodes in a node group use the same AMI. Put them in separate node groups.`,
            fix,
          };
        else if (first && found.vcpus !== first.vcpus && pool.size.mode !== "fixed")
          yield {
            path,
            severity: "warning",
            message: `${type} has ${found.vcpus} vCPUs, but ${first.name} has ${first.vcpus}. Cluster Autoscaler assumes that every node matches the first instance type, so use types of the same size.`,
            fix,
          };
      }
    }
  },
};

const image: EksRule = {
  id: "eks.image",
  severity: "error",
  title: "A node group's AMI type must match its instance type and disk size",
  source: SOURCES.createGroup,
  *check({ plannedPools }) {
    for (const [pool, at] of plannedPools) {
      const { amiType, machineType, launchTemplate } = pool;
      const path = at("amiType");
      const use = (like: string) =>
        fixTo(`Use ${AMI_TYPES[imageFor(like, machineType)]}`, path, imageFor(like, machineType));
      if (amiType === "CUSTOM") {
        if (launchTemplate.mode === "none")
          yield {
            path,
            message:
              "A custom AMI requires a launch template that sets the AMI. Create or select a template, or use an EKS AMI type.",
            fix: use("AL2023"),
          };
      } else if (isArm(machineType) !== amiType.includes("ARM_64"))
        yield {
          path,
          severity: severityFor(machineType),
          message: `${machineType} is an ${isArm(machineType) ? "Arm" : "x86"} instance type, so it cannot run the AMI type ${amiType}.`,
          fix: use(isWindows(pool) ? "AL2023" : amiType),
        };
      else if (machineNamed(machineType) && imageFor(amiType, machineType) !== amiType)
        yield {
          path,
          severity: "warning",
          source: SOURCES.instanceTypes,
          message: acceleratorOf(machineType)
            ? `The AMI type ${amiType} has no driver for the ${acceleratorOf(machineType)} accelerators of ${machineType}.`
            : `The AMI type ${amiType} is built for accelerators that ${machineType} does not have.`,
          fix: use(amiType),
        };
      if (isWindows(pool) && launchTemplate.mode !== "existing" && pool.diskSizeGb < 50)
        yield {
          path: at("diskSizeGb"),
          severity: "warning",
          message: `The disk size is ${pool.diskSizeGb} GiB, but the EKS default for Windows is 50 GiB. EC2 rejects a disk that is smaller than the AMI.`,
          fix: fixTo("Use 50 GiB", at("diskSizeGb"), 50),
        };
    }
  },
};

export const MACHINE_RULES = [machine, image];
