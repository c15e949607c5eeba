/** A loopback server that stands in for the GKE, Azure, EKS and EC2 APIs, so that providers can import and refresh. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import type { Isolation } from "./isolation";

/** The body of the answer, as JSON or as XML text, or nothing for a 404. `path` has no query. */
export type Api = (method: string, path: string) => object | string | undefined;

/** EC2 takes every request as a posted form. This gives it a method and the path `/ec2/ACTION/TEMPLATE_ID`. */
function ec2Request(form: URLSearchParams): [method: string, path: string] {
  const action = form.get("Action") ?? "";
  const id = form.get("LaunchTemplateId") ?? form.get("LaunchTemplateId.1");
  return [action.startsWith("Describe") ? "GET" : "POST", `/ec2/${action}/${id}`];
}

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
  server.on("request", async (request, response) => {
    const { pathname } = new URL(request.url ?? "", url);
    const [method, target] = pathname.startsWith("/ec2")
      ? ec2Request(new URLSearchParams(await text(request)))
      : [request.method ?? "", pathname];
    const body = target === "/metadata/endpoints" ? azureEndpoints(url) : api(method, target);
    const isXml = typeof body === "string";
    response.writeHead(body ? 200 : 404, { "content-type": isXml ? "text/xml" : "application/json" });
    response.end(isXml ? body : JSON.stringify(body ?? {}));
  });

  const env = {
    SSL_CERT_FILE: cert,
    GOOGLE_CONTAINER_CUSTOM_ENDPOINT: `${url}/v1/`,
    GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `${url}/compute/v1/`,
    AWS_ENDPOINT_URL_EKS: url,
    AWS_ENDPOINT_URL_EC2: `${url}/ec2`,
    ARM_METADATA_HOSTNAME: host,
  };
  const close = async () => {
    server.close().closeAllConnections();
    await once(server, "close");
  };
  return { env, close };
}
