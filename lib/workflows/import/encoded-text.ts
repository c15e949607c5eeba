/** Shows a base64 value, such as user data, so that the user can decide whether Slipway may store it. */
import { gunzipSync, strFromU8 } from "fflate";

/** EC2 allows 16 kB of user data, which gzip can have shrunk from much more. */
const LONGEST = 200_000;

function bytesOf(base64: string): Uint8Array {
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  // The archive's own length field is not trusted.
  return gunzipSync(bytes, { out: new Uint8Array(LONGEST) });
}

export function readableText(base64: string): string {
  try {
    const bytes = bytesOf(base64.slice(0, LONGEST));
    const text = strFromU8(bytes).replaceAll("\r\n", "\n").trimEnd();
    return bytes.length < LONGEST ? text : `${text}\n(The rest is too long to show.)`;
  } catch {
    // It is not base64, or the archive is damaged.
    return base64.slice(0, LONGEST);
  }
}
