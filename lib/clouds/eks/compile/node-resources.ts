/** The resources that only some node groups have: a key pair, a security group, a placement group and a role. */
import { uniqueBy } from "../../../design/collections";
import { idExpression, present, ref, resource, type Body, type Resource } from "../../../terraform/resources";
import { efaInterfaces } from "../efa";
import { isWindows, nameStem } from "../effective-values";
import type { EksDesign, EksPool } from "../schema";
import { tagsOf } from "./child-resource";
import { CLUSTER_ADDRESS } from "./cluster";
import { newRole, NODE_POLICIES, type IamRole } from "./identity";
import { policyIn, policyExpression } from "./policy-documents";

export const KEY_PAIR = "aws_key_pair";
export const PLACEMENT_GROUP = "aws_placement_group";
export const SECURITY_GROUP = "aws_security_group";
/** No bundle has this older type of rule, but the most used EKS module does. */
export const OLDER_RULE = "aws_security_group_rule";
export const INGRESS_RULE = "aws_vpc_security_group_ingress_rule";
export const EGRESS_RULE = "aws_vpc_security_group_egress_rule";

export const inPoolFile = ({ name }: EksPool) =>
  ({ file: "node_pools.tf", source: { part: "pool", pool: name } }) as const;

export const namePrefix = (design: EksDesign, pool: EksPool) =>
  `${design.name.slice(0, 60)}-${nameStem(pool.name)}-`;

/** With create_before_destroy, Terraform deletes it only after the nodes that use it have been replaced. */
const usedByNodes = (design: EksDesign, pool: EksPool, type: string, body: Body) =>
  resource(type, pool.name, {
    ...inPoolFile(pool),
    body: { region: design.cluster.region, ...body, tags: tagsOf(design) },
    lifecycle: { createBeforeDestroy: true },
  });

export function keyPair(design: EksDesign, pool: EksPool): Resource | undefined {
  const key = pool.ssh?.publicKey;
  if (!key) return undefined;
  return usedByNodes(design, pool, KEY_PAIR, {
    key_name_prefix: namePrefix(design, pool),
    public_key: idExpression(key),
  });
}

export function placementGroup(design: EksDesign, pool: EksPool): Resource | undefined {
  if (pool.placementGroup?.mode !== "new") return undefined;
  return usedByNodes(design, pool, PLACEMENT_GROUP, {
    name: `${design.name}-${pool.name}`,
    strategy: "cluster",
  });
}

function sourceArgument(source: string): string {
  if (source.startsWith("sg-")) return "referenced_security_group_id";
  if (source.startsWith("pl-")) return "prefix_list_id";
  return source.includes(":") ? "cidr_ipv6" : "cidr_ipv4";
}

/** The group and then its rules. EFA traffic has no IP address, so only a rule that names the group allows it. */
export function securityGroup(design: EksDesign, pool: EksPool): Resource[] {
  const sources = pool.ssh?.sources ?? [];
  const hasEfa = efaInterfaces(pool).length > 0;
  if (sources.length === 0 && !hasEfa) return [];
  const group = usedByNodes(design, pool, SECURITY_GROUP, {
    name_prefix: namePrefix(design, pool),
    description: "SSH and EFA traffic of an EKS node group",
    vpc_id: ref({ address: CLUSTER_ADDRESS }, "vpc_config", 0, "vpc_id"),
  });
  const id = ref(group, "id");
  const rule = (type: string, name: string, body: Body) =>
    resource(type, `${pool.name}_${name}`, {
      ...inPoolFile(pool),
      body: { region: design.cluster.region, security_group_id: id, ...body, tags: tagsOf(design) },
    });
  const port = isWindows(pool) ? 3389 : 22;
  const ssh = sources.map((source) =>
    rule(INGRESS_RULE, `ssh_${source.replace(/[^\w-]/g, "_")}`, {
      ip_protocol: "tcp",
      from_port: port,
      to_port: port,
      [sourceArgument(source)]: source,
    }),
  );
  const efa = (hasEfa ? [INGRESS_RULE, EGRESS_RULE] : []).map((type) =>
    rule(type, "efa", { ip_protocol: "-1", referenced_security_group_id: id }),
  );
  return [group, ...uniqueBy(ssh, ({ address }) => address), ...efa];
}

export function ownRole(design: EksDesign, pool: EksPool): IamRole | undefined {
  if (pool.role || !pool.rolePolicies) return undefined;
  const { arns, document } = pool.rolePolicies;
  const label = `group_${pool.name}`;
  const {
    resources: [role, ...standard],
  } = newRole(design, label, "ec2", NODE_POLICIES);
  if (!role) return undefined;
  const attachments = arns
    // Removing a second attachment of a policy would detach it.
    .filter((arn) => !standard.some(({ body }) => body.policy_arn === arn))
    .map((arn) =>
      resource(
        "aws_iam_role_policy_attachment",
        `${label}_${arn.includes("::aws:") ? "aws" : "own"}_${arn.split("/").at(-1)}`,
        {
          ...inPoolFile(pool),
          body: { role: ref(role, "name"), policy_arn: arn },
        },
      ),
    );
  const policy = policyIn(document);
  const inline =
    policy &&
    resource("aws_iam_role_policy", label, {
      ...inPoolFile(pool),
      body: { name: "nodes", role: ref(role, "name"), policy: policyExpression(policy) },
    });
  const grants = present([...standard, ...uniqueBy(attachments, ({ address }) => address), inline]);
  const resources = [role, ...grants].map((own) => ({ ...own, ...inPoolFile(pool) }));
  return { arn: ref(role, "arn"), resources, grants };
}
