import { instanceTypes } from "./effective-values";
import { machineNamed } from "./machines";
import type { EksPool } from "./schema";

/** The instance families that support EFA, by the vCPUs of their smallest size that does. */
const FAMILIES: [vcpus: number, families: string][] = [
  [16, "hpc7g p5"],
  [24, "hpc7a"],
  [32, "g4dn g5 g6 g6e g7 g7e gr6"],
  [36, "c5n"],
  [48, "i3en m5zn x2iezn"],
  [64, "c6gn c7g c7gd c7gn c8gb c8gn hpc6id i4g im4gn m7g m7gd m8gb m8gn r7g r7gd r8gb r8gn"],
  [96, "c8g c8gd hpc6a i7i inf1 m5dn m5n m8azn m8g m8gd p3dn p4d p4de r5dn r5n r8g r8gd x8aedz x8g"],
  [128, "c6i c6id c6in i4i m6i m6id m6idn m6in r6i r6id r6idn r6in r7iz trn1 trn1n x2idn x2iedn"],
  [
    192,
    "c6a c7a c7i c8a c8i c8ib c8id c8in c9g c9gd hpc8a i7ie i8g i8ge m6a m7a m7i m8a m8i m8ib m8id m8idb",
  ],
  [
    192,
    "m8idn m8in m9g m9gd p5e p5en p6-b200 p6-b300 r6a r7a r7i r8a r8i r8ib r8id r8idb r8idn r8in trn2 x8i",
  ],
];

const SEVERAL: [types: RegExp, interfaces: number][] = [
  [/^p5e?\.48x/, 32],
  [/^(p5en|p6-b300|trn1n|trn2)\./, 16],
  [/^(p6-b200|trn1)\./, 8],
  [/^(p4de?\.|g[67]e\.48x)/, 4],
  [/^(hpc(6id|7a|8a)\.|g[67]e\.24x|g7\.48x|[cmr](6id?n\.|8g[bn]\.(metal-)?48x|8id?[bn]\.(metal-)?96x))/, 2],
];

/** How many EFA interfaces an instance type can have. It is undefined for a type that the catalog lacks. */
export function efaLimit(type: string): number | undefined {
  const machine = machineNamed(type);
  if (!machine) return undefined;
  const [least] = FAMILIES.find(([, families]) => families.split(" ").includes(machine.family)) ?? [Infinity];
  return machine.vcpus < least ? 0 : (SEVERAL.find(([types]) => types.test(type))?.[1] ?? 1);
}

/** The type of the interface on each network card. It is empty for a group without EFA. */
export function efaInterfaces(pool: EksPool): string[] {
  const { efa, launchTemplate } = pool;
  if (!efa?.enabled || launchTemplate.mode !== "new") return [];
  const count = efa.interfaces ?? Math.min(...instanceTypes(pool).map((type) => efaLimit(type) || 1));
  const others = (length: number) => Array<string>(length).fill(efa.efaOnly ? "efa-only" : "efa");
  // The first card of this family does not support EFA.
  return pool.machineType.startsWith("p6-b300.")
    ? ["interface", ...others(count)]
    : ["efa", ...others(count - 1)];
}
