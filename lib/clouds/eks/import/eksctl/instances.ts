/** Reads a managed group's volumes, security groups, SSH access and placement. */
import { listIfAny, only } from "../../../../terraform/resources";
import type { Assume, ConfigNode } from "./config-node";
import { eksctlDefault } from "./reasons";

const DEFAULT_SIZE = 80;

/** What eksctl gives an io1 or io2 volume that sets none. */
const DEFAULT_IOPS = 100;

function volumeOf(volume: ConfigNode) {
  const type = volume.at("volumeType").text()?.toLowerCase();
  return {
    type,
    iops: volume.at("volumeIOPS").number() ?? only(type?.startsWith("io"), DEFAULT_IOPS),
    throughput: volume.at("volumeThroughput").number(),
    encrypted: volume.at("volumeEncrypted").flag(),
    device: volume.at("volumeName").text(),
  };
}

export function draftVolumes(group: ConfigNode, assume: Assume) {
  const extra = group.items("additionalVolumes").flatMap((volume) => {
    if (!volume.at("volumeName").text())
      return volume.leave("This volume has no volumeName, so eksctl does not create it either.") ?? [];
    return {
      ...volumeOf(volume),
      sizeGb: volume.at("volumeSize").number() ?? DEFAULT_SIZE,
      key: volume.at("volumeKmsKeyID").text(),
      snapshotId: volume.at("snapshotID").text(),
    };
  });
  return {
    diskSizeGb:
      group.at("volumeSize").number() ??
      assume("Disk size", DEFAULT_SIZE, eksctlDefault(`${DEFAULT_SIZE} GiB`)),
    diskKey: group.at("volumeKmsKeyID").text(),
    disks: { ...volumeOf(group), extra },
  };
}

/** `variable` names the Terraform variable for a key that is in a file. `vpcRanges` are those that the file gives. */
export function draftSsh(group: ConfigNode, variable: string, vpcRanges: string[], assume: Assume) {
  const ssh = group.at("ssh");
  const [keyName, key, path] = ["publicKeyName", "publicKey", "publicKeyPath"].map((name) =>
    ssh.at(name).text(),
  );
  const groups = ssh.at("sourceSecurityGroupIds").texts();
  const isOpen = ssh.at("allow").flag() ?? Boolean(keyName ?? key ?? path);
  if (!isOpen) return { keyName };
  const publicKey = keyName
    ? undefined
    : (key?.trim() ??
      assume(
        "SSH public key",
        { ref: `var.${variable}` },
        `Slipway cannot read ${path ?? "~/.ssh/id_rsa.pub"}. Pass its content to Terraform as the variable ${variable}, or enter the key in the designer.`,
      ));
  const usual = () => {
    if (!group.at("privateNetworking").flag())
      return assume("Allow SSH from", ["0.0.0.0/0", "::/0"], eksctlDefault("any address"));
    const unknown =
      "The file does not give the VPC's CIDR range, so no port is opened. Enter the range in the designer.";
    return assume("Allow SSH from", vpcRanges, vpcRanges.length > 0 ? eksctlDefault("the VPC") : unknown);
  };
  return { keyName, publicKey, sources: listIfAny(groups) ?? usual() };
}

export function draftPlacement(group: ConfigNode) {
  const reservation = group.at("capacityReservation");
  const target = reservation.at("capacityReservationTarget");
  const [name, hasEfa] = [group.at("placement", "groupName").text(), group.at("efaEnabled").flag()];
  return {
    capacityReservation: {
      preference: reservation.at("capacityReservationPreference").text(),
      id: target.at("capacityReservationID").text(),
      groupArn: target.at("capacityReservationResourceGroupARN").text(),
      capacityBlock: group.at("instanceMarketOptions", "marketType").choice({ "capacity-block": true }),
    },
    // eksctl creates a placement group for EFA, unless a reservation decides where the nodes are.
    placementGroup: name ? { mode: "existing", name } : only(hasEfa && !reservation.value, { mode: "new" }),
    efa: { enabled: hasEfa },
  };
}

/** The launch template's settings that have no field. */
export function draftTemplateArguments(group: ConfigNode) {
  const allowsV1 = group.at("disableIMDSv1").flag() === false && !group.at("disablePodIMDS").flag();
  return {
    ebs_optimized: group.at("ebsOptimized").flag()?.toString(),
    "monitoring.enabled": group.at("enableDetailedMonitoring").flag(),
    "metadata_options.http_tokens": only(allowsV1, "optional"),
  };
}
