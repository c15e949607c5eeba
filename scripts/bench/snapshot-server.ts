/** A stand-in API server on loopback. It pages a cluster's objects, each as large as a real one. */
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { groupBy } from "../../lib/design/collections";
import { kubernetesBin } from "../kubernetes/programs";

interface PodSpec {
  containers: object[];
}

interface ApiObject {
  kind: string;
  metadata: { name: string; annotations?: object };
  spec?: Partial<PodSpec> & { template?: { spec: PodSpec } };
  status?: object;
}

const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const TIME = "2026-12-31T09:00:00Z";
const DIGEST = `sha256:${"0123456789abcdef".repeat(4)}`;

const env = times(25, (i) => ({
  name: `SERVICE_SETTING_${i}`,
  value: `https://service-${i}.example.internal/v1`,
}));
const probe = {
  httpGet: { path: "/healthz", port: 8080, scheme: "HTTP" },
  timeoutSeconds: 1,
  periodSeconds: 10,
};
const CONTAINER = {
  env,
  args: times(8, (i) => `--option-number-${i}=enabled`),
  volumeMounts: times(4, (i) => ({ name: `config-${i}`, mountPath: `/etc/service/${i}`, readOnly: true })),
  readinessProbe: probe,
  livenessProbe: probe,
};
const ownedFields = Object.fromEntries(
  env.map(({ name }) => [`k:{"name":"${name}"}`, { ".": {}, "f:name": {}, "f:value": {} }]),
);
const METADATA = {
  creationTimestamp: TIME,
  annotations: Object.fromEntries(times(6, (i) => [`example.com/checksum-${i}`, DIGEST])),
  managedFields: ["kube-controller-manager", "kubelet"].map((manager) => ({
    manager,
    operation: "Update",
    time: TIME,
    fieldsV1: { "f:spec": { "f:containers": { "f:env": ownedFields } } },
  })),
};
const STATUS: Record<string, object> = {
  Pod: {
    containerStatuses: [
      {
        name: "main",
        ready: true,
        imageID: DIGEST,
        containerID: DIGEST,
        state: { running: { startedAt: TIME } },
      },
    ],
  },
  Node: { images: times(50, (i) => ({ names: [`example.com/image-${i}@${DIGEST}`], sizeBytes: 1e8 })) },
};

const fullPod = (spec: PodSpec) => ({
  ...spec,
  containers: spec.containers.map((own) => ({ ...own, ...CONTAINER })),
});

/** Adds what makes up most of a real object, and what a snapshot drops. */
function fullSize({ kind, metadata, spec, status }: ApiObject) {
  return {
    metadata: { ...metadata, ...METADATA },
    spec: {
      ...(spec?.containers ? fullPod(spec as PodSpec) : spec),
      ...(spec?.template && { template: { ...spec.template, spec: fullPod(spec.template.spec) } }),
    },
    status: STATUS[kind] ? { ...status, ...STATUS[kind] } : status,
  };
}

/** A Deployment keeps the ReplicaSets of its earlier revisions. */
const withRevisions = (object: ApiObject): ApiObject[] =>
  times(object.kind === "ReplicaSet" ? 4 : 1, (i) =>
    i === 0
      ? object
      : {
          ...object,
          metadata: { ...object.metadata, name: object.metadata.name + i },
          spec: { ...object.spec, replicas: 0 },
        },
  );

export async function serveCluster(objects: object[]) {
  const all = (objects as ApiObject[]).flatMap(withRevisions);
  const lists = groupBy(all, ({ kind }) => `${kind.toLowerCase()}s`);
  let bytes = 0;
  function answer({ pathname, searchParams }: URL): string {
    if (pathname === "/version") return JSON.stringify({ gitVersion: "v1.35.7-gke.1222000" });
    if (pathname === "/metrics") return "apiserver_request_total 1\n";
    const listed = lists.get(pathname.split("/").at(-1)!) ?? [];
    const start = Number(searchParams.get("continue"));
    const end = start + Number(searchParams.get("limit") ?? Infinity);
    const metadata = end < listed.length ? { continue: String(end) } : {};
    return JSON.stringify({ metadata, items: listed.slice(start, end).map(fullSize) });
  }
  const server = createServer((request, response) => {
    const text = answer(new URL(request.url!, "http://127.0.0.1"));
    bytes += text.length;
    response.setHeader("content-type", "application/json").end(text);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    megabytesSent: () => bytes / 2 ** 20,
    close: () => server.close(),
  };
}

/** Writes a kubeconfig for the server into a folder. The environment has kubectl on its PATH, and no cloud's tool. */
export async function kubectlEnv(url: string, folder: string) {
  const file = path.join(folder, "kubeconfig");
  await writeFile(
    file,
    JSON.stringify({
      clusters: [{ name: "large", cluster: { server: url } }],
      contexts: [{ name: "large", context: { cluster: "large" } }],
      "current-context": "large",
    }),
  );
  return { PATH: kubernetesBin(), HOME: folder, KUBECONFIG: file };
}
