import type * as z from "zod";
import { FORMAT_VERSION, type Design } from "../design/design";
import type { Template } from "../engine/cloud";

interface Parts<D> {
  name: string;
  cluster?: object;
  network?: object;
  pools?: object[];
  /** Their presets depend on the rest of the design. */
  karpenterPools?: (design: D) => object[];
}

/** `common` holds the cluster's fields that all of a cloud's templates share. */
export function templateMaker<D extends Design>(cloud: string, schema: z.ZodType<D>, common: object) {
  return (
    id: string,
    title: string,
    summary: string,
    { karpenterPools, ...parts }: Parts<D>,
  ): Template<D> => {
    const cluster = { ...common, ...parts.cluster };
    const input = { formatVersion: FORMAT_VERSION, cloud, ...parts, cluster, backend: { scoped: true } };
    let design: D | undefined;
    return {
      id,
      title,
      summary,
      // Parsed on first use, because most commands use no template.
      get design() {
        return (design ??= schema.parse(
          karpenterPools ? { ...input, karpenterPools: karpenterPools(schema.parse(input)) } : input,
        ));
      },
    };
  };
}
