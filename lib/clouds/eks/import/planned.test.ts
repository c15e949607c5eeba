import { expect, it } from "vitest";
import { UNKNOWN_MARK } from "../../../engine/import/unknown-mark";
import { planReader } from "./planned";

const volume = (device_name, ebs) => ({ device_name, ebs: [{ iops: UNKNOWN_MARK, ...ebs }] });
const ROOT = volume("/dev/xvda", { volume_size: 80, volume_type: "gp2", kms_key_id: UNKNOWN_MARK });

function fieldsFor(block_device_mappings) {
  const group = { ami_type: "AL2023_x86_64_STANDARD", launch_template: [{ id: "lt-1" }] };
  const { edits } = planReader.extras({
    cluster: { values: {} },
    pools: [{ pool: "apps", values: group }],
    others: [{ type: "aws_launch_template", pool: "apps", values: { block_device_mappings } }],
  });
  return Object.fromEntries(edits.map(({ path, value }) => [path.at(-1), value]));
}

it("reads each volume of a planned launch template, so that it is priced", () => {
  const data = volume("/dev/xvdf", { volume_size: 500, volume_type: "io2", iops: 8000 });
  const fields = fieldsFor([data, ROOT]);
  expect(fields).toMatchObject({
    diskSizeGb: 80,
    disks: { type: "gp2", extra: [{ sizeGb: 500, type: "io2", iops: 8000 }] },
  });
  expect(JSON.stringify(fields.disks)).not.toContain(UNKNOWN_MARK);
});

it.each([
  ["size", { volume_size: UNKNOWN_MARK, volume_type: "gp3" }],
  ["type", { volume_size: 500, volume_type: UNKNOWN_MARK }],
  ["provisioned IOPS", { volume_size: 500, volume_type: "io1" }],
])("prices no volume if the plan does not give one's %s", (_, ebs) => {
  expect(fieldsFor([ROOT, volume("/dev/xvdf", ebs)]).diskSizeGb).toBe(UNKNOWN_MARK);
});
