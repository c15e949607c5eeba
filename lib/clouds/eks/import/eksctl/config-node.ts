import { isObject, type Json } from "../../../../design/json-value";
import type { Path } from "../../../../design/path";

const isScalar = (json: Json | undefined) => ["string", "number", "boolean"].includes(typeof json);

const isEmpty = (json: Json | undefined) =>
  json === undefined || json === null || (typeof json === "object" && Object.keys(json).length === 0);

/** A value in an eksctl file. It records what was read, so that everything else can be reported as left out. */
export class ConfigNode {
  private readonly inner = new Map<string | number, ConfigNode>();
  private taken = false;
  private why: string | undefined;

  constructor(
    readonly value: Json | undefined,
    readonly path: Path = [],
  ) {}

  at(...[key, ...rest]: Path): ConfigNode {
    if (key === undefined) return this;
    const { value } = this;
    const has = typeof value === "object" && value !== null && Object.hasOwn(value, key);
    const own =
      this.inner.get(key) ??
      new ConfigNode(has ? (value as Record<string, Json>)[key] : undefined, [...this.path, key]);
    this.inner.set(key, own);
    return own.at(...rest);
  }

  /** The items of the list at a path, or the values of the object there. */
  items(...path: Path): ConfigNode[] {
    const { value } = this.at(...path);
    const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(isObject(value) ? value : {});
    return keys.map((key) => this.at(...path, key));
  }

  /** Marks the node as read if it gave a usable value. */
  private take<T>(value: T | undefined): T | undefined {
    this.taken ||= value !== undefined;
    return value;
  }

  text(form = /\S/): string | undefined {
    const text = isScalar(this.value) ? String(this.value) : "";
    return this.take(form.test(text) ? text : undefined);
  }

  number(): number | undefined {
    const digits = this.text(/^\s*\d+(\.\d+)?\s*$/);
    return digits === undefined ? undefined : Number(digits);
  }

  /** eksctl reads YAML 1.1, where `yes` and `on` are true as well. */
  flag(): boolean | undefined {
    return this.choice({ true: true, yes: true, on: true, false: false, no: false, off: false });
  }

  /** Looks the value up in a table, ignoring case. */
  choice<T>(table: Record<string, T>): T | undefined {
    const text = isScalar(this.value) ? String(this.value).toLowerCase() : undefined;
    return this.take(Object.entries(table).find(([key]) => key.toLowerCase() === text)?.[1]);
  }

  /** Marks the node as read only if it has the value that the bundle writes anyway. */
  expect(value: Json): void {
    this.taken ||= this.value === value;
  }

  /** The whole object, whatever it holds. */
  json(): Json | undefined {
    return this.take(isObject(this.value) ? this.value : undefined);
  }

  texts(): string[] {
    return Array.isArray(this.value) ? this.items().flatMap((part) => part.text() ?? []) : [];
  }

  map(): Record<string, string> {
    const parts = isObject(this.value) ? this.items().filter(({ value }) => isScalar(value)) : [];
    return Object.fromEntries(parts.map((part) => [String(part.path.at(-1)), part.text(/^/) ?? ""]));
  }

  /** Reports the whole node as left out, even if parts of it were read. */
  leave(why: string): undefined {
    this.why = why;
  }

  private touched(): boolean {
    return this.taken || this.why !== undefined || [...this.inner.values()].some((own) => own.touched());
  }

  /** The outermost nodes from which nothing was read. */
  unread(): { path: Path; why?: string | undefined }[] {
    if (isEmpty(this.value) || (this.taken && !this.why)) return [];
    const parts = this.items();
    if (this.why || !this.touched() || parts.length === 0) return [{ path: this.path, why: this.why }];
    return parts.flatMap((part) => part.unread());
  }
}

/** Records an assumption, and gives the value assumed. */
export type Assume = <T>(subject: string, value: T, text: string) => T;
