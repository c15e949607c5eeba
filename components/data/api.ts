import { TEAM_HEADER } from "@/lib/api/current-team";
import { ApiError, type ErrorBody } from "@/lib/api/errors";
import { describeProblem } from "@/lib/design/problems";
import { capitalize } from "@/lib/design/words";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

const TIMEOUT_MS = 60_000;

async function errorFromResponse(response: Response): Promise<ApiError> {
  const body = (await response.json().catch(() => undefined)) as Partial<ErrorBody> | undefined;
  // A proxy in front of the server can answer with an error in another format.
  if (!body?.error?.code)
    return new ApiError("unavailable", `The server responded with HTTP ${response.status}.`);
  return new ApiError(body.error.code, body.error.message, body.error);
}

/** Returns a successful response, and throws an `ApiError` otherwise. `teamId` defaults to the team of this tab. */
export async function fetchApi(
  method: Method,
  path: string,
  body?: unknown,
  teamId?: string,
): Promise<Response> {
  const team = teamId ?? document.querySelector<HTMLMetaElement>(`meta[name=${TEAM_HEADER}]`)?.content ?? "";
  const response = await fetch(`/api/v1${path}`, {
    method,
    signal: AbortSignal.timeout(TIMEOUT_MS),
    headers: { "content-type": "application/json", [TEAM_HEADER]: team },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ApiError("unavailable", "The server cannot be reached.");
  });
  if (!response.ok) throw await errorFromResponse(response);
  return response;
}

export async function api<T>(method: Method, path: string, body?: unknown, teamId?: string): Promise<T> {
  return (await (await fetchApi(method, path, body, teamId)).json()) as T;
}

/** A template tag that URL-encodes each value, so that an id cannot escape its path segment. */
export function apiPath(parts: TemplateStringsArray, ...ids: string[]): string {
  return String.raw(parts, ...ids.map(encodeURIComponent));
}

export function queryString(values: Record<string, string | undefined>): string {
  const given = Object.entries(values).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export function hasCode(error: unknown, ...codes: ApiError["code"][]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

export const fieldError = (error: unknown, path: string) =>
  error instanceof ApiError ? error.fields.find((field) => field.path === path)?.message : undefined;

/** A request's field in words: `waves[0].soakHours` is "Waves 1 › Soak hours". */
const pathInWords = (path: string) =>
  path
    .replace(/\[(\d+)\]/g, (_, index: string) => ` ${Number(index) + 1}`)
    .replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .split(".")
    .map(capitalize)
    .join(" › ");

export function describeError(error: unknown): string {
  if (error instanceof ApiError) {
    const [first] = error.fields;
    const fields = error.fields
      .slice(0, 3)
      .map((field) => describeProblem({ ...field, path: pathInWords(field.path) }));
    const repeatsField = first && error.message.startsWith(describeProblem(first));
    return (repeatsField ? fields : [error.message, ...fields]).join(" ");
  }
  return error instanceof Error ? error.message : String(error);
}
