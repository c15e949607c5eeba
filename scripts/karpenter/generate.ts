/** Random Karpenter pools, of which many are invalid in one small way. */
import type { Field } from "../../lib/design/fields";
import type { Json } from "../../lib/design/json-value";
import type { Edit } from "../../lib/design/path";
import type { Random } from "../conformance/random";

/** A part of a CRD's OpenAPI schema. */
export interface CrdSchema {
  type?: string;
  enum?: Json[];
  minimum?: number;
  maximum?: number;
  required?: string[];
  properties?: Record<string, CrdSchema>;
  additionalProperties?: CrdSchema;
  items?: CrdSchema;
}

// prettier-ignore
const TEXTS = [
  "a", "team", "yes", "0", "1", "4", "010", "1e3", "-1", "1.5", "10%", "101%", "a b", "a_", "a/b", "Ünï", "a: #b", "x".repeat(64),
  "Never", "30s", "8h", "1h30m", "1d", "@daily", "0 9 * * mon-fri", "100Gi", "18Ti", "60000Gi", "50Mi", "/dev/xvdb",
  "al2023@latest", "bottlerocket@v1.50.0", "windows2022@latest", "windows2022@v1", "ami-0abc", "subnet-0abc", "sg-0abc",
  "cr-0abc", "pg-0abc", "111122223333", "#!/bin/bash\r\n\techo 'a' \n\n",
];

// prettier-ignore
const KEYS = [
  "team", "example.com/team", "Example.com/team", "a b", "a?b", "cpu", "memory", "nodes", "memory.available", "agentpool",
  "kubernetes.io/hostname", "kubernetes.io/cluster/a", "karpenter.sh/nodepool", "karpenter.sh/capacity-type", "a.karpenter.sh/b",
  "karpenter.k8s.aws/other", "karpenter.azure.com/other", "kubernetes.azure.com/mode", "kubernetes.azure.com/other",
];

const some = <T>(random: Random, make: () => T) => Array.from({ length: random.between(0, 2) }, make);
const text = (random: Random) => random.pick(random.percent(50) ? TEXTS.slice(0, 6) : TEXTS) as string;
const textMap = (random: Random) => Object.fromEntries(some(random, () => [random.pick(KEYS), text(random)]));

/** A value near what a CRD describes. It owes nothing to Slipway's own description of that CRD. */
function valueNear(random: Random, schema: CrdSchema): Json {
  const { type, minimum = 0, maximum = 100, properties, required = [], items = {} } = schema;
  if (random.percent(3)) return random.pick(["other", 7, true]) as Json;
  if (schema.enum) return random.pick(schema.enum) as Json;
  if (type === "boolean") return random.percent(50);
  if (type === "integer")
    return random.pick([minimum, minimum, maximum, maximum, minimum - 1, maximum + 1]) as number;
  if (type === "array") return some(random, () => valueNear(random, items));
  if (type !== "object") return text(random);
  if (!properties) return textMap(random);
  const all = Object.entries(properties);
  const chosen = all.filter(([key]) => random.percent(required.includes(key) ? 95 : 150 / (all.length + 1)));
  return Object.fromEntries(chosen.map(([key, inner]) => [key, valueNear(random, inner)]));
}

/** What a user might enter in a field, among the values that the field itself accepts. */
function inputFor(random: Random, field: Field, suggested: (field: Field) => string[]): unknown {
  const attempt = (): unknown => {
    const word = () =>
      field.label === "Key" && random.percent(40)
        ? random.pick(KEYS)
        : (random.pick(suggested(field)) ?? text(random));
    switch (field.kind) {
      case "toggle":
        return random.percent(30);
      case "number":
        return random.pick([field.min, field.min + 1, field.max, undefined, undefined]);
      case "choice":
        return random.pick(field.options)?.value;
      case "choices":
        return some(random, () => random.pick(field.options)?.value);
      case "list":
        return some(random, word);
      case "map":
        return textMap(random);
      case "rows":
        return some(random, () =>
          Object.fromEntries(
            field.columns.map((column) => [column.path[0], inputFor(random, column, suggested)]),
          ),
        );
      default:
        return random.percent(2) ? undefined : word();
    }
  };
  for (;;) {
    const input = attempt();
    if (field.schema.safeParse(input).success) return input;
  }
}

/** Edits of one pool: of up to three fields, or of one key in the node class's other settings. */
export function randomEdits(
  random: Random,
  fields: Field[],
  classSpec: CrdSchema,
  suggested: (field: Field) => string[],
): Edit[] {
  if (random.percent(40)) {
    const [key, schema] = random.pick(Object.entries(classSpec.properties ?? {})) as [string, CrdSchema];
    return [
      { path: ["nodeClass", "configuration"], value: JSON.stringify({ [key]: valueNear(random, schema) }) },
    ];
  }
  const editable = fields.filter(({ path }) => path.at(-1) !== "configuration");
  return Array.from({ length: random.between(1, 3) }, () => random.pick(editable) as Field).map((field) => ({
    path: field.path,
    value: inputFor(random, field, suggested),
  }));
}
