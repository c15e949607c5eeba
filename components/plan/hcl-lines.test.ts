import { expect, test } from "vitest";
import { file, outputBlock, resourceBlock } from "@/lib/terraform/hcl";
import { base64encode, map, resource } from "@/lib/terraform/resources";
import { hclLines } from "./hcl-lines";

test("each line of a file knows its resource and its argument", () => {
  const body = { name: "x", config: { size: 1, labels: map({ team: "a" }), taint: { key: "k" } }, last: {} };
  const pool = resource("pool", "web", { file: "node_pools.tf", source: { part: "pool" }, body });
  const lines = hclLines(file(resourceBlock(pool), outputBlock({ name: "o", description: "d", value: 1 })));
  const fieldPathOf = (start: string) => {
    const line = lines.find(({ text }) => text.trim().startsWith(start));
    return `${line?.address} ${line?.path.join(".")}`;
  };
  expect(["resource", "name", "size", "team", "key", "last", "value"].map(fieldPathOf)).toEqual([
    "pool.web ",
    "pool.web name",
    "pool.web config.size",
    "pool.web config.labels",
    "pool.web config.taint.key",
    "pool.web last",
    "undefined value",
  ]);
});

test("a script's lines belong to their argument, whatever they look like", () => {
  const body = { user_data: base64encode('#!/bin/sh\nname = x\nresource "a" "b"\n'), after: 1 };
  const template = resource("template", "web", { file: "node_pools.tf", source: { part: "pool" }, body });
  const lines = hclLines(file(resourceBlock(template)));
  const script = lines.filter(({ isText }) => isText);
  expect(script.map(({ address, path }) => `${address} ${path}`)).toEqual(
    Array(3).fill("template.web user_data"),
  );
  expect(lines.find(({ text }) => text.includes("after")).path).toEqual(["after"]);
});
