import { Octokit } from "@octokit/rest";
import * as z from "zod/mini";
import { messageOf } from "../../core/base/errors.ts";
import { oneLine } from "../../core/base/text.ts";
import { maskText } from "../../core/text/secrets/mask.ts";
import type { Host } from "../base/host.ts";
import { deadlineMs } from "../git/remote.ts";

export class ForgeError extends Error {
  /** The HTTP status; 0 for no usable answer. */
  readonly status: number;
  readonly throttled: boolean;

  constructor(message: string, status: number, throttled = false) {
    super(oneLine(maskText(message)).slice(0, 300));
    this.status = status;
    this.throttled = throttled;
  }
}

/** A failed request that a caller may work around. Throttling is not one: it ends the run's requests. */
export const isRefusal = (error: unknown): error is ForgeError =>
  error instanceof ForgeError && !error.throttled;

/** What all the tokens of one run share: GitHub's limits are kept for the run as a whole. */
export interface Pace {
  requests: number;
  waitedMs: number;
  lastWriteAt: number;
}

export interface Client {
  octokit: Octokit;
  apiUrl: string;
  /** The token's login; null for an installation token, which may not ask. */
  login(): Promise<string | null>;
}

const MAX_WAIT_MS = 60_000;
const WRITE_GAP_MS = 1000;
const MAX_TRIES = 3;

const failureModel = z.object({
  status: z.number(),
  response: z.object({ headers: z.record(z.string(), z.unknown()), data: z.optional(z.unknown()) }),
});

export function newPace(): Pace {
  return { requests: 0, waitedMs: 0, lastWriteAt: 0 };
}

export function connect(host: Host, apiUrl: string, token: string, pace: Pace): Client {
  const silent = (): void => {};
  const octokit = new Octokit({
    auth: token || undefined,
    baseUrl: apiUrl,
    userAgent: "sessledger",
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
  const gap = Number(host.variables.SESSLEDGER_WRITE_GAP_MS || WRITE_GAP_MS);

  // Only a read is repeated after a server error: a repeated POST can double a comment.
  octokit.hook.wrap("request", async (send, options) => {
    // Our GraphQL requests are all queries.
    const isRead = options.method === "GET" || options.url.endsWith("/graphql");
    for (let tries = 1; ; tries++) {
      if (!isRead) await host.sleep(Math.max(0, pace.lastWriteAt + gap - host.now()));
      pace.requests++;
      try {
        options.request = { ...options.request, signal: AbortSignal.timeout(deadlineMs(host.variables)) };
        return await Promise.resolve(send(options)).finally(() => {
          if (!isRead) pace.lastWriteAt = host.now();
        });
      } catch (error) {
        const failure = z.safeParse(failureModel, error).data;
        const status = failure?.status ?? 0;
        const wait = failure && throttleWait(failure, host.now());
        const retries =
          wait === undefined
            ? isRead && (status === 0 || status >= 500)
            : pace.waitedMs + wait <= MAX_WAIT_MS;
        if (!retries || tries === MAX_TRIES) {
          throw new ForgeError(messageOf(error), status, wait !== undefined);
        }
        pace.waitedMs += wait ?? 0;
        await host.sleep(wait ?? 200 * tries);
      }
    }
  });

  let login: string | null | undefined;
  const askLogin = async (): Promise<string | null> => {
    try {
      return parseReply(z.object({ login: z.string() }), (await octokit.users.getAuthenticated()).data).login;
    } catch (error) {
      if (isRefusal(error) && [403, 404].includes(error.status)) return null;
      throw error;
    }
  };
  return { octokit, apiUrl, login: async () => (login === undefined ? (login = await askLogin()) : login) };
}

/** How long GitHub asks us to wait, or nothing when the refusal is not a rate limit. */
function throttleWait(
  { status, response: { headers, data } }: z.infer<typeof failureModel>,
  now: number,
): number | undefined {
  if (![403, 422, 429].includes(status)) return undefined;
  const retryAfter = Number(headers["retry-after"]);
  if (retryAfter >= 0) return retryAfter * 1000;
  const reset = Number(headers["x-ratelimit-reset"]) * 1000;
  if (Number(headers["x-ratelimit-remaining"]) === 0 && reset > 0) return Math.max(1000, reset - now);
  return status === 429 || /rate limit|abuse|too quickly/i.test(JSON.stringify(data ?? ""))
    ? MAX_WAIT_MS
    : undefined;
}

export function parseReply<Model extends z.ZodMiniType>(model: Model, data: unknown): z.output<Model> {
  const result = z.safeParse(model, data);
  if (result.success) return result.data;
  throw new ForgeError("The forge's reply has an unexpected shape.", 0);
}

/** A client turns a redirected POST into a GET, which answers 200 and creates nothing. */
export function expectCreated({ status }: { status: number }): void {
  if (status !== 201) throw new ForgeError(`The forge answered ${status} and created nothing.`, 0);
}

export function repoParameters(repo: string): { owner: string; repo: string } {
  const [owner = "", name = ""] = repo.split("/");
  return { owner, repo: name };
}
