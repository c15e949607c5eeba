import * as z from "zod";
import { word } from "./scalars";

/**
 * The team template that a pool or a design follows. The design holds all of its own values, so nothing that compiles or
 * checks it reads the link, and a link to a template that does not exist is harmless.
 */
export const templateLink = z
  .strictObject({ id: word(100), name: word(100), version: z.int32().min(1) })
  .optional();

export type TemplateLink = NonNullable<z.infer<typeof templateLink>>;

export const linkText = (link: TemplateLink | undefined) =>
  link ? `${link.name}, version ${link.version}` : "not linked";
