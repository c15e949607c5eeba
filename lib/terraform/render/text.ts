import type { Path } from "../../design/path";
import { holdsEncodedText } from "../base64";
import { changedDocuments } from "../documents";
import { changeKey, isListed, type Plan, type ResourceChange } from "../plan/plan";
import type { ProviderModel } from "../provider-model";
import { isSet } from "../values";
import { circumstancesOf, INCOMPLETE_PLAN, namesOf } from "./circumstances";
import { bundleNotices, countsText } from "./summary";
import { encodedRows, hiddenCountRows, valueRows } from "./text-values";
import { diffTree, type AttributeNode, type BlockNode, type DiffNode, type Row } from "./tree";

interface PlanLine {
  text: string;
  /** `!` is a replacement, or what forces one. */
  sign?: "+" | "-" | "~" | "!";
  address?: string;
  /** The argument that the line shows. */
  path?: Path;
}

type PlacedRow = Row & { path?: Path; forces?: boolean };

const SIGNS = { add: "+", remove: "-", change: "~", same: undefined } as const;
const ALWAYS_SHOWN = new Set(["id", "name", "tags"]);
const BLANK: PlacedRow = { level: 0, changeKind: "same", text: "" };

const LEGEND = {
  "+": "create",
  "~": "update in-place",
  "-": "destroy",
  "-/+": "destroy and then create replacement",
  "+/-": "create replacement and then destroy",
};

function symbolOf({ action, createFirst }: ResourceChange): keyof typeof LEGEND {
  if (action === "replace") return createFirst ? "+/-" : "-/+";
  return action === "create" ? "+" : action === "delete" ? "-" : "~";
}

const forcesComment = ({ forces, mayForce }: DiffNode) =>
  forces ? " # forces replacement" : mayForce ? " # may force replacement" : "";

const rowText = ({ level, changeKind, text }: Row) => {
  const lead = "    ".repeat(level) + (SIGNS[changeKind] ?? "").padStart(3);
  return text ? `${lead} ${text}` : lead.trimEnd();
};

const secretRows = (changeKind: Row["changeKind"]): Row[] => [
  { level: 0, changeKind, text: `(sensitive value)${changeKind === "remove" ? " -> null" : ""}` },
];

function attributeRows(node: AttributeNode, width: number, level: number): PlacedRow[] {
  const encoded = holdsEncodedText(node.name)
    ? encodedRows(node.changeKind, node.before, node.after)
    : undefined;
  const rows: Row[] = node.entry.sensitive
    ? secretRows(node.changeKind)
    : (encoded ??
      valueRows(node.changeKind, node.before, node.after, {
        asSet: isSet(node.entry.type),
        whole: ALWAYS_SHOWN.has(node.name),
      }));
  return rows.map((row, i) => ({
    ...row,
    level: level + row.level,
    path: node.path,
    ...(i === 0 && {
      text: `${node.name.padEnd(width)} = ${row.text}${forcesComment(node)}`,
      forces: node.forces,
    }),
  }));
}

function blockRows(node: BlockNode, level: number): PlacedRow[] {
  const { changeKind, path, forces } = node;
  const opening = node.children ? "{" : "(known after apply)";
  const first = { level, changeKind, path, forces, text: `${node.name} ${opening}${forcesComment(node)}` };
  if (!node.children) return [first];
  return [first, ...bodyRows(node.children, level + 1), { level, changeKind: "same", text: "}", path }];
}

function bodyRows(nodes: DiffNode[], level: number): PlacedRow[] {
  const attributes = nodes.filter((node) => node.kind === "attribute");
  const blocks = nodes.filter((node) => node.kind === "block");
  const width = Math.max(...attributes.map(({ name }) => name.length));
  const shown = attributes.filter(({ changeKind, name }) => changeKind !== "same" || ALWAYS_SHOWN.has(name));
  const changed = blocks.filter(({ changeKind }) => changeKind !== "same");
  const rows: PlacedRow[] = [
    ...shown.flatMap((node) => attributeRows(node, width, level)),
    ...hiddenCountRows(attributes.length - shown.length, "attribute", level),
  ];
  const gap = attributes.length > 0 ? [BLANK] : [];
  for (const [i, node] of changed.entries())
    rows.push(...(changed[i - 1]?.name === node.name ? [] : gap), ...blockRows(node, level));
  if (changed.length < blocks.length)
    rows.push(
      ...(rows.length > 0 ? [BLANK] : []),
      ...hiddenCountRows(blocks.length - changed.length, "block", level),
    );
  return rows;
}

function heading(change: ResourceChange): string[] {
  const { action, address, causes, doubts, forgotten } = change;
  if (action === "no-op") return [forgotten ? "will be removed from the state" : "has moved"];
  if (action === "create") return ["will be created"];
  if (action === "delete")
    return [
      "will be destroyed",
      ...(change.fromTerraform ? [] : [`(because ${address} is not in configuration)`]),
    ];
  if (change.unrecognizedActions) return ["will change"];
  if (action === "update")
    return [doubts.length > 0 ? "will be updated, and may be replaced" : "will be updated in-place"];
  const triggered = causes.some(({ kind }) => kind === "trigger");
  return [triggered ? "will be replaced due to changes in replace_triggered_by" : "must be replaced"];
}

export function resourceLines(cloud: { providerModel: ProviderModel }, change: ResourceChange): PlanLine[] {
  const { address } = change;
  const comments = [...heading(change), ...circumstancesOf(change)].map((words, i) => ({
    text: `  # ${i === 0 ? `${changeKey(change)} ` : ""}${words}`,
    address,
  }));
  if (change.action === "no-op") return [...comments, { text: "" }];
  const symbol = symbolOf(change);
  const sign = symbol === "+" || symbol === "-" || symbol === "~" ? symbol : "!";
  const body = bodyRows(diffTree(cloud.providerModel, change), 1).map((row): PlanLine => ({
    text: rowText(row),
    sign: row.forces ? "!" : SIGNS[row.changeKind],
    address,
    path: row.path,
  }));
  return [
    ...comments,
    { text: `${symbol.padStart(3)} resource "${change.type}" "${change.name}" {`, sign, address },
    ...body,
    { text: "    }", address },
    { text: "" },
  ];
}

function outputLines({ outputs }: Plan): PlanLine[] {
  const width = Math.max(...outputs.map(({ name }) => name.length));
  const rows = outputs.flatMap(({ name, before, after, sensitive }) => {
    const changeKind = before === undefined ? "add" : after === undefined ? "remove" : "change";
    const own = sensitive ? secretRows(changeKind) : valueRows(changeKind, before, after, {});
    return own.map((row, i) => (i === 0 ? { ...row, text: `${name.padEnd(width)} = ${row.text}` } : row));
  });
  const lines = rows.map((row): PlanLine => ({ text: rowText(row), sign: SIGNS[row.changeKind] }));
  return lines.length > 0 ? [{ text: "" }, { text: "Changes to Outputs:" }, ...lines] : [];
}

/** The plan as Terraform prints it, a line at a time. */
export function planLines(cloud: { providerModel: ProviderModel }, plan: Plan): PlanLine[] {
  const opening = [
    plan.terraformVersion
      ? `These are the changes to this cluster from a plan created by Terraform or OpenTofu ${plan.terraformVersion}.`
      : `Predicted by Slipway for ${plan.provider.source} ${plan.provider.version}.`,
    ...(plan.incomplete ? ["", INCOMPLETE_PLAN] : []),
    ...bundleNotices(plan).flatMap((notice) => ["", notice]),
  ];
  const lines = (...texts: string[]) => texts.map((text) => ({ text }));
  const changes = plan.changes.filter(isListed);
  const drift = plan.changes
    .filter((change) => !isListed(change))
    .flatMap(({ address, driftedPaths }) =>
      driftedPaths
        ? [
            { text: "" },
            { text: `  # ${address} changed outside Terraform: ${namesOf(driftedPaths)}`, address },
          ]
        : [],
    );
  const matches = plan.terraformVersion ? "" : " Your infrastructure matches the configuration.";
  const idle =
    changedDocuments(plan).length > 0 ? "Terraform has nothing to change." : `No changes.${matches}`;
  if (changes.length + plan.imports.length === 0) return [...lines(...opening), ...drift, ...lines("", idle)];
  const used = new Set<string>(changes.filter(({ action }) => action !== "no-op").map(symbolOf));
  const legend = Object.entries(LEGEND).filter(([symbol]) => used.has(symbol));
  return [
    ...lines(...opening),
    ...drift,
    ...(legend.length > 0 ? lines("", "Resource actions are indicated with the following symbols:") : []),
    ...lines(...legend.map(([symbol, words]) => `${symbol.padStart(3)} ${words}`)),
    ...lines("", "Terraform will perform the following actions:", ""),
    ...plan.imports.flatMap(({ address, id }) => [
      { text: `  # ${address} will be imported`, address },
      { text: `  # (imported from ${JSON.stringify(id)})`, address },
      { text: "" },
    ]),
    ...changes.flatMap((change) => resourceLines(cloud, change)),
    ...lines(
      `Plan: ${plan.imports.length > 0 ? `${plan.imports.length} to import, ` : ""}${countsText(plan.counts)}.`,
    ),
    ...outputLines(plan),
  ];
}

export function planText(cloud: { providerModel: ProviderModel }, plan: Plan): string {
  return planLines(cloud, plan)
    .map(({ text }) => `${text}\n`)
    .join("");
}
