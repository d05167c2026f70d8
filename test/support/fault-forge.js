import { createServer } from "node:http";

export const BOT = { login: "github-actions[bot]", type: "Bot" };
export const LINKER = { login: "link-bot", type: "User" };
const USERS = {
  "workflow-token": BOT,
  "link-token": LINKER,
  "other-token": { login: "other-bot", type: "User" },
};

/**
 * The few GitHub calls that the Action makes, in memory, for the faults that a real forge cannot be made to show.
 * `forge.fault(request, answer)` may return a reply of its own; `answer()` does the normal work.
 */
export async function startFaultForge() {
  const issues = new Map();
  const forge = { requests: [], pulls: [], publicRepos: new Set(), moved: new Map(), fault: () => undefined };
  let lastId = 0;

  forge.addIssue = (key, fields = {}) => {
    const [repo, number] = key.split("#");
    issues.set(key, {
      repo,
      number: Number(number),
      url: `${forge.url}/repos/${repo}/issues/${number}`,
      state: "open",
      body: "",
      user: { login: "someone" },
      comments: [],
      ...fields,
    });
    return issues.get(key);
  };
  forge.addComment = (key, body, user) => issues.get(key).comments.push({ id: ++lastId, body, user });
  forge.comments = (key) => issues.get(key).comments;
  forge.issuesOf = (repo) => [...issues.values()].filter((issue) => issue.repo === repo);
  forge.writes = () => forge.requests.filter(({ method }) => method !== "GET");

  const page = ({ query, path }, items) => {
    const [size, number] = [Math.min(Number(query.per_page ?? 30), 100), Number(query.page ?? 1)];
    const next = new URLSearchParams({ ...query, page: number + 1 });
    const headers =
      number * size < items.length ? { link: `<${forge.url}${path}?${next.toString()}>; rel="next"` } : {};
    return [200, items.slice((number - 1) * size, number * size), headers];
  };

  function answer(request) {
    const { method, path, query, body, user } = request;
    if (!user) return [401, { message: "Bad credentials" }];
    if (path === "/user") {
      return user === BOT ? [403, { message: "Resource not accessible by integration" }] : [200, user];
    }
    const [, repo, rest] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(path.toLowerCase());
    if (user === BOT && repo !== "acme/ledger" && !forge.publicRepos.has(repo)) {
      return [404, { message: "Not Found" }];
    }
    if (user === BOT && repo !== "acme/ledger" && method !== "GET") {
      return [403, { message: "Resource not accessible by integration" }];
    }
    if ((body?.body?.length ?? 0) > 65_536) return [422, { message: "Body is too long" }];
    if (rest === "") return [200, { private: !forge.publicRepos.has(repo), default_branch: "main" }];
    if (rest === "/pulls") return page(request, forge.pulls);
    if (rest === "/issues" && method === "GET") {
      return page(
        request,
        forge.issuesOf(repo).filter((issue) => [undefined, issue.user.login].includes(query.creator)),
      );
    }
    if (rest === "/issues") {
      return [201, forge.addIssue(`${repo}#${1000 + forge.issuesOf(repo).length}`, { ...body, user })];
    }
    const commentId = Number(/^\/issues\/comments\/(\d+)$/.exec(rest)?.[1]);
    if (commentId) {
      return [
        200,
        Object.assign(
          forge
            .issuesOf(repo)
            .flatMap(({ comments }) => comments)
            .find(({ id }) => id === commentId),
          body,
        ),
      ];
    }

    const [, number, comments] = /^\/issues\/(\d+)(\/comments)?$/.exec(rest);
    const key = `${repo}#${number}`;
    if (forge.moved.has(key) && !comments) {
      return [301, {}, { location: issues.get(forge.moved.get(key)).url }];
    }
    const issue = issues.get(key);
    if (!issue) return [404, { message: "Not Found" }];
    if (!comments) return [200, Object.assign(issue, body)];
    if (method === "GET") return page(request, issue.comments);
    if (issue.locked) return [403, { message: "Unable to create comment because issue is locked." }];
    forge.addComment(key, body.body, user);
    return [201, issue.comments.at(-1)];
  }

  const server = createServer((incoming, reply) => {
    let text = "";
    incoming
      .setEncoding("utf8")
      .on("data", (chunk) => (text += chunk))
      .on("end", () => {
        const { pathname, searchParams } = new URL(incoming.url, forge.url);
        const user = USERS[incoming.headers.authorization?.split(" ")[1]];
        const request = {
          method: incoming.method,
          path: pathname,
          query: Object.fromEntries(searchParams),
          body: text ? JSON.parse(text) : undefined,
          user,
        };
        forge.requests.push(request);
        everyRequest.push(request);
        const [status, data, headers] = forge.fault(request, () => answer(request)) ?? answer(request);
        reply.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(data));
      });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  forge.url = `http://127.0.0.1:${server.address().port}`;
  return forge;
}

/** All that any fault forge of this test file was asked. */
export const everyRequest = [];
