import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

export interface Secret {
  kind: string;
  start: number;
  end: number;
}

// Left out: filter-comments, with which scanned text could switch the scan off, and the rules whose
// range covers more or less than the secret. patterns.ts finds those secrets instead.
const KINDS: Record<string, string> = {
  aws: "aws-key",
  slack: "slack-token",
  openai: "api-key",
  anthropic: "api-key",
  linear: "linear-key",
  npm: "npm-token",
  sendgrid: "sendgrid-key",
  shopify: "shopify-token",
  github: "github-token",
  "1password": "1password-token",
};
const INEXACT_MESSAGES = new Set([
  "AWSSecretAccessKey",
  "AWSAccountID",
  "PackageJSON_xOauthToken",
  "Npmrc_authToken",
]);

/** Runs secretlint's rules directly: its engine is asynchronous, and keeps a profile entry for every call. */
export function secretlintSecrets(text: string): Secret[] {
  // The rules want a word boundary, which an escaped line break or blank would hide.
  const content = text.replace(/\\[nrt]|%[0-9A-F]{2}/g, (escaped) => " ".repeat(escaped.length));
  const found: Secret[] = [];
  for (const rule of rules) {
    const kind = KINDS[rule.meta.id.replace("@secretlint/secretlint-rule-", "")];
    if (!kind) continue;
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      // The rules' own messages quote the secret.
      createTranslator: () => (id) => ({ message: "", messageId: String(id), data: undefined }),
      ignore: () => {},
      report: ({ message, range: [start, end] }) => {
        if (!INEXACT_MESSAGES.has(message.messageId)) found.push({ kind, start, end });
      },
    };
    void rule.create(context, { enableIDScanRule: true }).file?.({ content } as SecretLintSourceCode);
  }
  return found;
}
