/** An OpenID provider on loopback, with just enough of the code flow and of rotating refresh tokens. */
import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export async function oidcProvider() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const [grants, refreshTokens] = [new Map(), new Map()];
  /** What a test can change. With `failure`, the token endpoint gives that status and error. */
  const state = { disabled: new Set(), scopes: ["openid", "offline_access"], failure: undefined };

  function refreshTokenFor(sub: string) {
    const token = randomUUID();
    refreshTokens.set(token, sub);
    return token;
  }

  function refresh(token: string) {
    const sub = refreshTokens.get(token);
    if (!refreshTokens.delete(token) || state.disabled.has(sub)) return { error: "invalid_grant" };
    return { access_token: "a", token_type: "Bearer", refresh_token: refreshTokenFor(sub) };
  }

  function token(form: URLSearchParams) {
    if (state.failure) return state.failure;
    if (form.get("client_secret") !== "secret") return { error: "invalid_client" };
    if (form.get("grant_type") === "refresh_token") return refresh(form.get("refresh_token"));
    const { claims, challenge, offline } = grants.get(form.get("code"));
    if (createHash("sha256").update(form.get("code_verifier")).digest("base64url") !== challenge)
      return { error: "invalid_grant" };
    const now = Math.floor(Date.now() / 1000);
    const signed = `${encoded({ alg: "RS256", kid: "1" })}.${encoded({ iss: issuer, aud: "slipway", iat: now, exp: now + 300, email_verified: true, ...claims })}`;
    return {
      access_token: "a",
      token_type: "Bearer",
      refresh_token: offline ? refreshTokenFor(claims.sub) : undefined,
      id_token: `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`,
    };
  }

  const server = createServer(async (request, response) => {
    const answers = {
      "/keys": () => ({ keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256" }] }),
      "/token": async () => token(new URLSearchParams(await text(request))),
    };
    const discovery = {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
      id_token_signing_alg_values_supported: ["RS256"],
      scopes_supported: state.scopes,
    };
    const { status, ...answer } = (await answers[request.url]?.()) ?? discovery;
    response
      .writeHead(status ?? (answer.error ? 400 : 200), { "content-type": "application/json" })
      .end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;

  return {
    state,
    env: {
      SLIPWAY_OIDC_ISSUER: issuer,
      SLIPWAY_OIDC_CLIENT_ID: "slipway",
      SLIPWAY_OIDC_CLIENT_SECRET: "secret",
    },
    /** Stands for a person signing in at the provider. Gives the address that they are sent back to. */
    consent(url: string, claims: object) {
      const [asked, code] = [new URL(url).searchParams, randomUUID()];
      grants.set(code, {
        claims: { ...claims, nonce: asked.get("nonce") },
        challenge: asked.get("code_challenge"),
        offline: asked.get("scope").includes("offline_access"),
      });
      return `${asked.get("redirect_uri")}?${new URLSearchParams({ code, state: asked.get("state") })}`;
    },
    close: () => server.close().closeAllConnections(),
  };
}
