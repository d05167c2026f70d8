import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** Serves a sandbox's bare repositories on loopback, through git's own backend. Unless `isPublic`, it asks for a login. */
export async function startGitServer(box) {
  const site = { isPublic: false, requests: [] };
  const server = createServer((request, reply) => {
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      const { pathname, search } = new URL(request.url, "http://127.0.0.1");
      site.requests.push(request.headers);
      if (!site.isPublic && !request.headers.authorization) {
        reply.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
        return;
      }
      const { stdout } = spawnSync("git", ["http-backend"], {
        input: Buffer.concat(chunks),
        maxBuffer: 2 ** 28,
        env: {
          ...box.env,
          GIT_PROJECT_ROOT: box.root,
          GIT_HTTP_EXPORT_ALL: "1",
          REMOTE_USER: "owner",
          REQUEST_METHOD: request.method,
          PATH_INFO: pathname,
          QUERY_STRING: search.slice(1),
          CONTENT_TYPE: request.headers["content-type"],
          HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
        },
      });
      const split = stdout.indexOf("\r\n\r\n");
      const lines = stdout.subarray(0, split).toString().split("\r\n");
      const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
      reply.writeHead(Number.parseInt(Status, 10), headers).end(stdout.subarray(split + 4));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(stop);
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}`, stop });
}
