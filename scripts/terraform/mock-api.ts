/** A loopback server that stands in for the GKE, Azure and EKS APIs, so that providers can import and refresh. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import path from "node:path";
import type { Isolation } from "./isolation";

/** The body of the answer, or nothing for a 404. `path` has no query. */
export type Api = (method: string, path: string) => object | undefined;

/** azurerm asks its metadata host where Azure is. */
const azureEndpoints = (url: string) => ({
  name: "AzureCloud",
  resourceManager: url,
  microsoftGraphResourceId: url,
  authentication: { loginEndpoint: url, audiences: [url], tenant: "common", identityProvider: "AAD" },
  suffixes: { storage: "storage.invalid", keyVaultDns: "vault.invalid" },
});

/** azurerm speaks only HTTPS, so the server gets a certificate that is made for this run. */
export async function serveApi(folder: string, api: Api): Promise<Isolation> {
  const [key, cert] = [path.join(folder, "api.key"), path.join(folder, "api.crt")];
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });

  const server = createServer({ key: await readFile(key), cert: await readFile(cert) });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `https://${host}`;
  server.on("request", ({ method = "", url: target = "" }, response) => {
    const { pathname } = new URL(target, url);
    const body = pathname === "/metadata/endpoints" ? azureEndpoints(url) : api(method, pathname);
    response.writeHead(body ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify(body ?? {}));
  });

  const env = {
    SSL_CERT_FILE: cert,
    GOOGLE_CONTAINER_CUSTOM_ENDPOINT: `${url}/v1/`,
    GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `${url}/compute/v1/`,
    AWS_ENDPOINT_URL_EKS: url,
    ARM_METADATA_HOSTNAME: host,
  };
  const close = async () => {
    server.close().closeAllConnections();
    await once(server, "close");
  };
  return { env, close };
}
