import type { CloudId } from "../../lib/clouds/registry";
import type { Cloud } from "../../lib/engine/cloud";
import { ConfigBuilder } from "../probe/config-builder";
import { PROVIDER_SPECS } from "../probe/specs";
import { Batch } from "../terraform/batch";
import { withSandbox } from "../terraform/sandbox";
import { holderTypes } from "./coverage";

/** A case is a whole bundle, and Terraform's graph work grows faster than the number of resources. */
const CASES_PER_ROOT = 50;

export function withBatch<T>(cloud: CloudId, use: (batch: Batch) => Promise<T>): Promise<T> {
  const { provider, settings } = PROVIDER_SPECS[cloud];
  let planned = 0;
  const progress = (cases: number) =>
    console.error(`[${Math.round(process.uptime())} s] ${cloud}: ${(planned += cases)} bundles planned`);
  return withSandbox(async (sandbox) =>
    use(await Batch.open(sandbox, { provider, settings, size: CASES_PER_ROOT, progress })),
  );
}

/** A builder for each resource type that takes arguments from a design. */
export async function configBuilders({ id, providerModel }: Cloud, batch: Batch): Promise<ConfigBuilder[]> {
  const [spec, schemas] = [PROVIDER_SPECS[id as CloudId], await batch.schemas()];
  return holderTypes(providerModel).map(
    (type) => new ConfigBuilder(spec, type, schemas[type]!.block, providerModel.table.resources[type]),
  );
}
