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
  /** By login. Anyone else may only read. */
  forge.permissions = { owner: "admin", teammate: "write", triager: "read" };
  let lastId = 0;
  // Each event has a second of its own, since a forge's times have no finer unit.
  let clock = Math.floor(Date.now() / 1000) * 1000 - 3_600_000;
  const tick = () => new Date((clock += 1000)).toISOString();

  forge.letPass = (seconds) => (clock += seconds * 1000);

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
      created_at: tick(),
      ...fields,
    });
    return issues.get(key);
  };
  forge.addComment = (key, body, user, { byMail = false } = {}) => {
    const { repo, number, comments, pull_request } = issues.get(key);
    const [id, time] = [++lastId, tick()];
    const html_url = `${forge.url}/${repo}/${pull_request ? "pull" : "issues"}/${number}#issuecomment-${id}`;
    comments.push({
      id,
      node_id: `IC_${id}`,
      byMail,
      body,
      user,
      html_url,
      created_at: time,
      updated_at: time,
      reacted: [],
    });
    return comments.at(-1);
  };
  forge.editComment = (comment, body) => Object.assign(comment, { body, updated_at: tick() });
  forge.updateIssue = (issue, change) => {
    if (change?.state) issue.closed_at = change.state === "closed" ? tick() : null;
    return Object.assign(issue, change);
  };
  forge.comments = (key) => issues.get(key).comments;
  forge.issuesOf = (repo) => [...issues.values()].filter((issue) => issue.repo === repo);
  forge.writes = () => forge.requests.filter(({ method, path }) => method !== "GET" && path !== "/graphql");

  const page = ({ query, path }, items) => {
    const [size, number] = [Math.min(Number(query.per_page ?? 30), 100), Number(query.page ?? 1)];
    const next = new URLSearchParams({ ...query, page: number + 1 });
    const headers =
      number * size < items.length ? { link: `<${forge.url}${path}?${next.toString()}>; rel="next"` } : {};
    return [200, items.slice((number - 1) * size, number * size), headers];
  };

  function answerOnComments(request, repo, rest) {
    const { method, query, body, user } = request;
    const all = forge.issuesOf(repo).flatMap(({ comments }) => comments);
    const [, id, reactions] = /^\/issues\/comments(?:\/(\d+)(\/reactions)?)?$/.exec(rest);
    if (!id) {
      const recent = all.filter(({ updated_at }) => Date.parse(updated_at) >= Date.parse(query.since));
      return page(
        request,
        recent.map((one) => ({ ...one, reactions: { total_count: one.reacted.length } })),
      );
    }
    const comment = all.find((one) => one.id === Number(id));
    if (!comment) return [404, { message: "Not Found" }];
    if (!reactions) return [200, forge.editComment(comment, body.body)];
    if (method === "GET") return page(request, comment.reacted);
    if (comment.reacted.some((one) => one.user === user && one.content === body.content)) return [200, {}];
    comment.reacted.push({ ...body, user });
    return [201, {}];
  }

  function answer(request) {
    const { method, path, query, body, user } = request;
    if (!user) return [401, { message: "Bad credentials" }];
    if (path === "/user") {
      return user === BOT ? [403, { message: "Resource not accessible by integration" }] : [200, user];
    }
    if (path === "/graphql") {
      const all = [...issues.values()].flatMap(({ comments }) => comments);
      const { byMail, user: author } = all.find(({ node_id }) => node_id === body.variables.id);
      return [200, { data: { node: { createdViaEmail: byMail, author: { name: author.name ?? null } } } }];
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
    if (rest.startsWith("/pulls/")) {
      return [200, forge.pulls.find((pull) => rest === `/pulls/${pull.number}`)];
    }
    if (rest === "/assignees") {
      return page(
        request,
        Object.keys(forge.permissions).map((login) => ({ login })),
      );
    }
    if (rest.startsWith("/collaborators/")) {
      return [200, { permission: forge.permissions[rest.split("/")[2]] ?? "none" }];
    }
    if (rest === "/issues" && method === "GET") {
      const isListed = (issue) =>
        [undefined, issue.user.login].includes(query.creator) &&
        ["all", issue.state].includes(query.state ?? "open");
      return page(request, forge.issuesOf(repo).filter(isListed));
    }
    if (rest === "/issues") {
      return [201, forge.addIssue(`${repo}#${1000 + forge.issuesOf(repo).length}`, { ...body, user })];
    }
    if (rest.startsWith("/issues/comments")) return answerOnComments(request, repo, rest);

    const [, number, comments] = /^\/issues\/(\d+)(\/comments)?$/.exec(rest);
    const key = `${repo}#${number}`;
    if (forge.moved.has(key) && !comments) {
      return [301, {}, { location: issues.get(forge.moved.get(key)).url }];
    }
    const issue = issues.get(key);
    if (!issue) return [404, { message: "Not Found" }];
    if (!comments) return [200, forge.updateIssue(issue, body)];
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
        if (pathname !== "/graphql") everyRequest.push(request);
        const [status, data, headers] = forge.fault(request, () => answer(request)) ?? answer(request);
        reply.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(data));
      });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  forge.url = `http://127.0.0.1:${server.address().port}`;
  return forge;
}

/** All that any fault forge of this test file was asked through the REST API. */
export const everyRequest = [];
