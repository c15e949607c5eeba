import {
  addressesOf,
  only,
  present,
  ref,
  type Module,
  type Output,
  type Resource,
} from "../../../terraform/resources";
import type { Prior } from "../../../terraform/state";
import { connectionOutputs, output } from "../../outputs";
import { ADDONS } from "../addons";
import { addonsOf, hostsAddons, isWindows } from "../effective-values";
import { stateKey } from "../identity";
import type { EksDesign } from "../schema";
import { compileAccess } from "./access";
import { compileAddon } from "./addons";
import { compileCluster } from "./cluster";
import { compileFargate, PROFILE } from "./fargate";
import { clusterRole, existingRole, nodeRole, type IamRole } from "./identity";
import { compileNetwork, type Network } from "./network";
import { ownRole } from "./node-resources";
import { compilePool } from "./pools";
import { userDataVariables } from "./user-data";

function outputs(cluster: Resource, network: Network, nodes?: IamRole): Output[] {
  const securityGroup = ref(cluster, "vpc_config", 0, "cluster_security_group_id");
  return present([
    output("cluster_name", "The cluster's name.", ref(cluster, "name")),
    output("location", "The cluster's region.", ref(cluster, "region")),
    ...connectionOutputs({
      endpoint: ref(cluster, "endpoint"),
      certificate: ref(cluster, "certificate_authority", 0, "data"),
      issuer: ref(cluster, "identity", 0, "oidc", 0, "issuer"),
    }),
    output("node_identity", "The Linux nodes' IAM role.", nodes?.arn),
    output("security_group_id", "The cluster security group that EKS creates.", securityGroup),
    output("network_id", "The VPC.", ref(cluster, "vpc_config", 0, "vpc_id")),
    output("subnet_ids", "The control plane's subnets.", network.subnetIds),
  ]);
}

/** Everything but Karpenter and the generated user data, which `extras.ts` and `node-extras.ts` add. */
export function compile(design: EksDesign, prior: Prior): Module {
  const network = compileNetwork(design);
  const role = clusterRole(design, prior);
  const { cluster, needs } = compileCluster(design, network, role, prior);
  const sharing = design.pools.filter((pool) => !pool.role && !pool.rolePolicies);
  const linux = only(
    sharing.some((pool) => !isWindows(pool)),
    nodeRole(design, "nodes"),
  );
  const windows = only(sharing.some(isWindows), nodeRole(design, "windows_nodes"));
  const addons = (early: boolean, waitsFor: Resource[]) =>
    addonsOf(design)
      .filter(({ name }) => (ADDONS.get(name)?.beforeNodes ?? false) === early)
      .flatMap((addon) => compileAddon(design, addon, { cluster, waitsFor }, prior));

  const first = addons(true, []);
  const clusterName = ref(cluster, "name");
  const triggers = [ref(cluster, "id")];
  const inputsFor = ({ arn, grants }: IamRole) => ({
    clusterName,
    triggers,
    roleArn: arn,
    dependsOn: addressesOf([...grants, ...first]),
  });
  const [forLinux, forWindows] = [linux, windows].map((role) => role && inputsFor(role));
  const pools = design.pools.flatMap((pool) => {
    const own = pool.role ? existingRole(pool.role) : ownRole(design, pool);
    const inputs = own ? inputsFor(own) : isWindows(pool) ? forWindows : forLinux;
    if (!inputs) return [];
    return [...(own?.resources ?? []), ...compilePool(design, pool, network.subnetsOf(pool), inputs, prior)];
  });
  const fargate = compileFargate(design, cluster, network);
  // The add-ons depend on only one group, so that their depends_on does not change whenever a group is added.
  const host = design.pools.find(hostsAddons)?.name;
  const hosts =
    host === undefined
      ? fargate.filter(({ type }) => type === PROFILE)
      : pools.filter(({ source }) => source.main && source.pool === host);
  const { backend } = design;
  return {
    providerBody: { region: design.cluster.region },
    backend: only(backend.type === "s3", {
      type: "s3",
      body: {
        bucket: backend.bucket,
        key: stateKey(design),
        region: backend.region ?? design.cluster.region,
        encrypt: true,
        use_lockfile: true,
      },
      // The first release that locks with a file beside the state.
      terraform: "1.10.0",
    }),
    resources: [
      ...network.resources,
      ...role.resources,
      ...needs,
      cluster,
      ...compileAccess(design, cluster, prior),
      ...present([linux, windows]).flatMap(({ resources }) => resources),
      ...first,
      ...pools,
      ...fargate,
      ...addons(false, hosts),
    ],
    outputs: outputs(cluster, network, linux),
    variables: userDataVariables(design),
  };
}
