import { fieldBuilders } from "../../../design/fields";
import { memoizeText } from "../../../design/memoize";

export const AMI_FAMILIES = {
  AL2023: "Amazon Linux 2023",
  AL2: "Amazon Linux 2",
  BOTTLEROCKET: "Bottlerocket",
  WINDOWS: "Windows",
  OTHER: "Other Linux",
};

export type AmiFamily = keyof typeof AMI_FAMILIES;

/** What the node configuration's fields read to decide whether they apply. */
export interface NodeScope {
  pool: {
    amiType: string;
    role?: unknown;
    launchTemplate: { mode: string };
    instanceType?: { inTemplate: boolean } | undefined;
    customAmi?: { family: AmiFamily } | undefined;
    userData?: { mode: string } | undefined;
    disks?: { type: string } | undefined;
    placementGroup?: { mode: string } | undefined;
    efa?: { enabled: boolean } | undefined;
  };
}

export const field = fieldBuilders<NodeScope>();

export const inTemplate = (argument: string) => `aws_launch_template:${argument}`;

export const hasOwnTemplate = ({ pool }: NodeScope) => pool.launchTemplate.mode === "new";

export const hasOwnAmi = (scope: NodeScope) => hasOwnTemplate(scope) && scope.pool.amiType === "CUSTOM";

const familyOfType = memoizeText((amiType) => amiType.split("_")[0] as AmiFamily);

/** The operating system, which decides the format of the user data. An existing template's AMI can have any. */
export function familyOf(pool: NodeScope["pool"]): AmiFamily {
  if (pool.amiType !== "CUSTOM") return familyOfType(pool.amiType);
  return hasOwnTemplate({ pool }) ? (pool.customAmi?.family ?? "AL2023") : "OTHER";
}

export const userDataIs = (mode: string) => (scope: NodeScope) =>
  hasOwnTemplate(scope) && (scope.pool.userData?.mode ?? "generated") === mode;
