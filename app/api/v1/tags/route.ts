import { TAGS } from "@/lib/api/tags";
import { route } from "@/lib/server/http/route";
import { listTags, setTags } from "@/lib/server/services/tags";

export const GET = route(TAGS.tags, ({ caller }) => listTags(caller));
export const PATCH = route(TAGS.setTags, ({ caller, body }) => setTags(caller, body));
