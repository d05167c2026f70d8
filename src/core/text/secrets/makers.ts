import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import { looksRandom, noiseInLongWord } from "./randomness.ts";
import { matchesOf, type Secret } from "./secret.ts";

/** Prefixes that could also begin a name, so that a match is only a guess. */
const LOOSE_PREFIX = /^(?:xai-|pplx-|r8_|nvapi-|tvly-|lsv2_[a-z]{2}_|pcsk_|sbp_|sb_secret_|PMAK-)/;

/** Tokens that secretlint's rules lack, or know at one length only. A group named `secret` is masked, or else all. */
const TOKENS: [kind: string, source: string][] = [
  ["api-key", "sk-(?:ant|proj|svcacct|admin|or)-[\\w-]{20,}|sk-[A-Za-z0-9]{20,}"],
  ["api-key", `${LOOSE_PREFIX.source.slice(1)}[\\w-]{28,}`],
  ["stripe-key", "[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}=*"],
  ["google-key", "AIza[\\w-]{35,}|GOCSPX-[\\w-]{24,}|ya29\\.[\\w.-]{30,}[\\w-]|1//0[\\w-]{40,}"],
  ["gitlab-token", "gl(?:pat|rt|dt|ptt|cbt|ft|imt|oas|soat|agent)-[\\w-]{20,}(?:\\.\\w\\w\\.\\w{9})?"],
  ["hugging-face-token", "hf_[A-Za-z0-9]{30,}"],
  ["slack-token", "(?:xox[a-z]|xapp)-[A-Za-z0-9-]{20,}"],
  ["pypi-token", "pypi-AgE[\\w-]{40,}"],
  ["rubygems-token", "rubygems_[0-9a-f]{48}"],
  ["digitalocean-token", "do[opr]_v1_[0-9a-f]{64}"],
  ["atlassian-token", "AT[AC]TT3[\\w=-]{40,}"],
  ["sentry-token", "sntry[su]_[\\w+/=]{40,}"],
  ["age-key", "AGE-SECRET-KEY-1[A-Z0-9]{50,}"],
  ["telegram-token", "(?:bot)?\\d{8,12}:(?<secret>AA[\\w-]{32,})"],
  ["webhook", "discord(?:app)?\\.com/api/webhooks/\\d{1,30}/(?<secret>[\\w-]{40,})"],
  ["webhook", "hooks\\.slack\\.com/(?:triggers|workflows)/(?<secret>[\\w/]{30,})"],
];

const RULES = [
  ...TOKENS.map(([kind, source]) => ({ kind, regex: new RegExp(`(?<![A-Za-z0-9])(?:${source})`, "gd") })),
  // These prefixes are rare enough to count in the middle of a word.
  { kind: "github-token", regex: /(?:gh[pousr]|github_pat)_\w{20,}(?:[\w-]{0,2000}(?:\.[\w-]{10,}){2})?/dg },
  { kind: "jwt", regex: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg },
];

export function makersTokens(text: string): Secret[] {
  return RULES.flatMap(({ kind, regex }) =>
    matchesOf(regex, text).flatMap((match) => {
      const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
      const token = text.slice(start, end);
      // A slug or a UUID after the prefix makes a branch's or a folder's name.
      if (noiseInLongWord(token) < 6) return [];
      const certain = !LOOSE_PREFIX.test(token) && looksRandom(token.replace(/^.{2,10}?[_-]/, ""));
      return [{ kind, start, end, certain }];
    }),
  );
}

// With secretlint's filter-comments rule, scanned text could switch the scan off. The others want a file, or report
// a range that covers more or less than the secret; patterns.ts and named.ts find those secrets instead.
const SKIPPED_SECRETLINT_RULES = new Set([
  "filter-comments",
  "gcp",
  "basicauth",
  "privatekey",
  "database-connection-string",
]);
const INEXACT_MESSAGES = new Set([
  "AWSSecretAccessKey",
  "AWSAccountID",
  "PackageJSON_xOauthToken",
  "Npmrc_authToken",
]);
/** Any other rule's kind is its maker's name and "-token". */
const SECRETLINT_KINDS: Record<string, string> = {
  aws: "aws-key",
  openai: "api-key",
  anthropic: "api-key",
  huggingface: "hugging-face-token",
  linear: "linear-key",
  sendgrid: "sendgrid-key",
  stripe: "stripe-key",
};

/** Runs secretlint's rules directly: its engine is asynchronous, and keeps a profile entry for every call. */
export function secretlintSecrets(content: string): Secret[] {
  const found: Secret[] = [];
  for (const rule of rules) {
    const maker = rule.meta.id.replace("@secretlint/secretlint-rule-", "");
    if (SKIPPED_SECRETLINT_RULES.has(maker)) continue;
    const kind = SECRETLINT_KINDS[maker] ?? `${maker}-token`;
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      // The rules' own messages quote the secret.
      createTranslator: () => (id) => ({ message: "", messageId: String(id), data: undefined }),
      ignore: () => {},
      report: ({ message, range: [start, end] }) => {
        if (INEXACT_MESSAGES.has(message.messageId)) return;
        // Some rules also match a variable's name, or a placeholder in a manual.
        const body = content.slice(start, end).replace(/^.*\/services\/|^.{2,10}?[_-]/, "");
        found.push({ kind, start, end, certain: looksRandom(body) });
      },
    };
    void rule.create(context, { enableIDScanRule: true }).file?.({ content } as SecretLintSourceCode);
  }
  return found;
}
