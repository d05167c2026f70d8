import fc from "fast-check";
import { afterEach, describe, expect, it } from "vitest";
import { digest } from "../../src/core/base/digest.ts";
import { checkFile } from "../../src/core/ledger/check/check-file.ts";
import { planFile } from "../../src/core/ledger/write/plan-write.ts";
import { hasWrittenTitle } from "../../src/core/record/facts/apply-facts.ts";
import { deriveTitle } from "../../src/core/record/facts/title.ts";
import { excerpt } from "../../src/core/text/secrets/excerpt.ts";
import { maskingNotice, maskRecord, maskText } from "../../src/core/text/secrets/mask.ts";
import { setPrivateWords } from "../../src/core/text/secrets/private-words.ts";
import { mayHoldSecret } from "../../src/core/text/secrets/suspect.ts";
import { fill, HARMLESS_FORMS, leaks, QUOTED_SECRET_FORMS, SECRET_FORMS } from "../bench/secret-forms.js";
import { describeWithReference } from "../support/needs.js";
import { json, madeUpToken, pathOf, seeded, uuid } from "../support/sandbox.js";

const body = (length) => "a1B2c3D4".repeat(40).slice(0, length);
const TOKENS = [
  madeUpToken(),
  `ghs_${body(90)}`,
  `ghs_12345_eyJ${body(30)}.${body(40)}.${body(30)}`,
  `github_pat_${body(22)}_${body(59)}`,
  `sk-ant-api03-${body(93)}AA`,
  `sk-ant-oat01-${body(60)}`,
  `sk-proj-${body(60)}`,
  `AKIA${"Q7RS".repeat(4)}`,
  `xoxb-1234567890-1234567890-${body(24)}`,
  `npm_${body(36)}`,
  `lin_api_${body(40)}`,
  `shpat_${body(32)}`,
  `SG.${body(22)}.${body(43)}`,
  `sk_live_${body(24)}`,
  `AIza${body(35)}`,
  `glpat-${body(20)}`,
  `hf_${body(34)}`,
  `eyJ${body(20)}.eyJ${body(30)}.${body(43)}`,
];

describe("masking", () => {
  it.each(TOKENS.map((token) => [token.slice(0, 9), token]))(
    "takes a whole %s… token and nothing else",
    (_, token) => {
      expect(maskText(`use ${token}, then stop`)).toMatch(/^use \[masked [\w-]+\], then stop$/);
      expect(mayHoldSecret(JSON.stringify({ token }).replace("token", "x"))).toBe(true);
    },
  );

  it.each([
    ["curl -H 'Authorization: Bearer SECRET' x"],
    ["Authorization: Basic SECRET"],
    ["postgres://app:SECRET@db.test/main"],
    ["https://x-access-token:SECRET@github.com/a/b.git"],
    ["DB_PASSWORD=SECRET ./run"],
    ["password: SECRET"],
    ["aws_secret_access_key = SECRET"],
    ['{\\"api_key\\": \\"SECRET\\"}'],
    ["claude --api-key SECRET --verbose"],
    ["https://x.test/?access_token=SECRET&page=2"],
    ["//registry.test/:_authToken=SECRET"],
  ])("masks the value in %s", (template) => {
    expect(maskText(template.replace("SECRET", body(18))).replace(/\[masked [\w-]+\]/, "SECRET")).toBe(
      template,
    );
  });

  it("masks a private key, also one that is cut short", () => {
    const key = `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\n${body(64)}\n${body(64)}`;
    expect(maskText(`${key}\n-----END OPENSSH PRIVATE KEY----- after`)).toBe("[masked private-key] after");
    expect(maskText(key)).toBe("[masked private-key]");
  });

  it.each([
    `session ${uuid(7)} made 3f2a9c1e7b4d4e8a9c550d6b1a2e4f703f2a9c1e in /tmp/tmp.Xk29sLq0Zp/task-run-1234567890abcdefghij`,
    "token: expired; the password = unchanged; max_tokens=4096; Bearer authentication",
    "TOKEN=$GITHUB_TOKEN password=<yours> secret: acme/app#12 ssh://git@github.com/a/b https://x.test:8080/a@b",
    "rotated the token: 2026-01-31T10:00:00Z",
  ])("leaves %j alone", (text) => expect(maskText(text)).toBe(text));

  it("changes nothing on a second pass, and leaves no token behind", () => {
    const glue = fc.constantFrom(
      " ",
      "\n",
      "token=",
      "password: ",
      '"',
      "Bearer ",
      "https://u:",
      "@h.test ",
      "\\n",
      ", ",
    );
    fc.assert(
      fc.property(
        fc.array(
          fc.tuple(
            glue,
            fc.constantFrom(...TOKENS, "plain"),
            glue.filter((text) => /^\W/.test(text)),
          ),
          { maxLength: 5 },
        ),
        (parts) => {
          const masked = maskText(parts.map((part) => part.join("")).join(" "));
          expect(maskText(masked)).toBe(masked);
          expect(masked).not.toContain(body(16));
        },
      ),
    );
  });

  it("masks keys, named values and launch arguments, and loses no value", () => {
    const { record } = maskRecord({
      [madeUpToken()]: 1,
      [madeUpToken("zY8x")]: 2,
      env: { password: "hunter2" },
      argv: ["--token", body(12), "run"],
    });
    expect(record).toEqual({
      "[masked github-token]": 1,
      "[masked github-token]+": 2,
      env: { password: "[masked credential]" },
      argv: ["--token", "[masked credential]", "run"],
    });
    expect(maskRecord(record).secrets).toEqual([]);
  });

  it("masks before a title is cut, wherever the cut falls", () => {
    for (let length = 50; length < 110; length++) {
      expect(deriveTitle(`${"x".repeat(length)}=${madeUpToken()} tail`)).not.toContain("ghp_");
    }
  });

  it("cannot be switched off by the text that it scans", () => {
    expect(maskText(`// secretlint-disable\n${TOKENS[7]}`)).toContain("[masked aws-key]");
  });

  it.each([
    "token=",
    "://a:",
    "eyJ",
    "ghp_",
    "-----BEGIN PRIVATE KEY-----",
    "--a",
    "sk-",
    "xoxb-a-",
    "password:'",
    "curl -u a",
    "cookie:a=",
    "a:@",
    "aB3/",
    "\\",
  ])("gets through a megabyte of %j", (unit) => {
    expect(maskText(`${unit.repeat(2 ** 20 / unit.length)} ! ${madeUpToken()}`)).not.toContain("aB3d");
  });
});

const stored = (fields) => ({ session_id: uuid(1), status: "in_progress", ...fields });
const findingsOf = (fields) =>
  checkFile({ path: pathOf(uuid(1)), bytes: Buffer.from(json(stored(fields))) }).findings;
const written = (fields) => planFile(stored(fields), { layout: "sharded", rules: {} });

function fillsOf(form) {
  const next = seeded(JSON.stringify(form).length);
  return Array.from({ length: 10 }, () => fill(form, next));
}

function expectMasked(form) {
  for (const { value, parts } of fillsOf(form)) {
    const { bytes, findings } = written({ testing: value });
    expect({ value, leaks: leaks(Buffer.from(bytes).toString(), parts), findings }).toEqual({
      value,
      leaks: false,
      findings: [],
    });
    expect(findingsOf({ testing: value })[0]?.rule).toMatch(/secret$/);
  }
}

function expectKept(form) {
  for (const { value } of fillsOf(form)) {
    expect(written({ testing: value })).toMatchObject({ record: { testing: value }, findings: [] });
  }
}

describe("the writer", () => {
  it.each(Object.keys(SECRET_FORMS))(
    "masks each form of %s, which check reports when typed by hand",
    (kind) => SECRET_FORMS[kind].forEach(expectMasked),
  );

  it.each(Object.keys(HARMLESS_FORMS))("keeps %s", (kind) => HARMLESS_FORMS[kind].forEach(expectKept));

  it("keeps a random session id wherever the record has it, and other ids under their keys", () => {
    const [id, other] = [body(36), body(40).toUpperCase().replaceAll("A", "z")];
    const record = { session_id: id, title: `Continues ${id}`, derived_from: other, trace_id: other };
    expect(maskRecord({ ...record, mission: other }).record).toEqual({
      ...record,
      mission: "[masked random-word]",
    });
  });

  it("masks a number that is a password, and no other", () => {
    expect(maskRecord({ password: 48151623, max_token: 4096 }).record).toEqual({
      password: "[masked credential]",
      max_token: 4096,
    });
  });

  it("names the place of one secret in a list, in words that masking leaves alone", () => {
    const [notice] = maskingNotice(written({ next_steps: [{ title: madeUpToken() }] }).masked);
    expect(maskText(notice)).toBe("Masked 1 secret, at /next_steps/0/title (github-token).");
  });
});

describeWithReference("cases/secrets.json", "the reference forms", ({ masked, kept }) => {
  const forms = JSON.parse(JSON.stringify(masked).replace(/\{([ax]\d+)\}/g, "<$1>"));
  it.each(Object.keys(forms))("are masked: %s", (kind) => forms[kind].forEach(expectMasked));
  it("are kept where they are harmless", () => kept.forEach(expectKept));
});

describe("check", () => {
  it.each([
    ["secret", "error", madeUpToken()],
    ["secret", "error", `gsk_${body(52)}`],
    ["secret", "error", `postgres://app:${body(16)}@db.test`],
    ["possible-secret", "warning", `DB_PASS=${body(12)}`],
    ["possible-secret", "warning", `take ${body(40)}`],
    ["possible-secret", "warning", `xai-${"0a1b2c3d".repeat(5)}`],
    ["possible-secret", "warning", `mysql -p${body(12)}`],
  ])("gives the rule %s, of severity %s (%#)", (rule, severity, title) => {
    expect(findingsOf({ title })).toMatchObject([{ rule, severity, pointer: "/title" }]);
  });
});

describe("private words", () => {
  afterEach(() => setPrivateWords([]));

  it.each([
    ["Globex, GLOBEX and globex's", "_, _ and _'s"],
    ["globex_db GlobexClient myGlobex2", "__db _Client my_2"],
    ["globexual unglobex", "globexual unglobex"],
    ["Blue\n  Heron flies", "_ flies"],
    ["c++ (x) and cc (x)", "_ and cc (x)"],
    ["Zoe\u0308 в Проекте 北極星計画", "_ в _ _計画"],
  ])("are masked in %j", (text, masked) => {
    setPrivateWords(["globex", "blue heron", "c++ (x)", "Zoë", "проекте", "北極星"]);
    expect(maskText(text).replaceAll("[masked word]", "_")).toBe(masked);
  });

  it("are masked before a text is cut", () => {
    setPrivateWords(["blue heron"]);
    expect(excerpt("the plan of Blue Heron", 19)).not.toContain("Blue");
  });

  it("never make a record invalid", () => {
    setPrivateWords(["globex", "status", "progress", "2026", "0000", "masked", "word"]);
    const fields = { date: "2026-01-05", title: "See globex/app#12", repo: "globex/app", globex: 1 };
    const { record, findings } = written(fields);
    expect(findings).toEqual([]);
    expect(record).toEqual(
      stored({
        date: "2026-01-05",
        title: "See [masked word]",
        repo: "[masked word]/app",
        "[masked word]": 1,
      }),
    );
  });
});

describe("words from a conversation", () => {
  const quoting = (text) => ({
    title: text,
    title_source: "prompt",
    title_digest: digest(text),
    recap: { prompts: [{ quote: text }], tasks: [{ quote: text }] },
    observations: [{ what: "Went idle", quote: text }],
    harvest: { mined: true, items: [{ quote: text, mined: true }] },
  });
  const KEY = "0f3a9c1e".repeat(4);

  it.each(QUOTED_SECRET_FORMS["in quotes only"])(
    "lose %s in every place, and an older record gets warnings",
    (form) => {
      for (const { value, parts } of fillsOf(form)) {
        const { bytes, findings, record } = written(quoting(value));
        expect({ value, leaks: leaks(Buffer.from(bytes).toString(), parts), findings }).toEqual({
          value,
          leaks: false,
          findings: [],
        });
        expect(hasWrittenTitle(record)).toBe(false);
        expect(findingsOf(quoting(value)).map(({ severity }) => severity)).toEqual(Array(5).fill("warning"));
      }
    },
  );

  it.each([
    ["The password is correct horse battery", "The password is [masked password]"],
    ["my password is a big red dog. Log in", "my password is [masked password]. Log in"],
    ["the db pass is wicked, so try it", "the db pass is [masked password], so try it"],
    [`call it with ${KEY}`, "call it with [masked random-word]"],
  ])("lose what %s tells, which stays where somebody wrote it", (text, masked) => {
    expect(written(quoting(text)).record).toMatchObject({
      title: masked,
      recap: { prompts: [{ quote: masked }] },
    });
    const edited = { title: text, title_source: "prompt", title_digest: digest("Before"), mission: text };
    expect(written(edited)).toMatchObject({ record: edited, findings: [] });
  });

  it.each([
    "the password is correct",
    "the password is wrong, so login fails",
    "The password is hashed with bcrypt",
    "the password is not in the vault",
    "the password is $DB_PASSWORD",
    "password reset is broken, and the password field is empty",
    `revert ${"0f3a9c1e".repeat(5)} and resume ${uuid(7)}`,
    `md5: ${KEY}, kept in /tmp/${KEY}/out and ${KEY}.json`,
    "--- PASS: TestParseV2Header (0.00s)",
    "access_token: OAuth2 flow added",
  ])("keep %s", (text) => {
    expect(written(quoting(text))).toMatchObject({ record: quoting(text), findings: [] });
  });

  it("are masked before they are cut, and alike however often", () => {
    const word = fc.constantFrom(
      "the",
      "password",
      "is",
      "correct",
      "horse",
      ":",
      ".",
      "\n",
      "key",
      KEY,
      "not",
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 20 }), fc.integer({ min: 10, max: 90 }), (words, length) => {
        const quote = excerpt(words.join(" "), length);
        expect(quote).not.toContain(KEY.slice(0, 8));
        expect(maskRecord({ quote }).record).toEqual({ quote });
      }),
    );
  });
});

it.each([
  "USER: bob\nPASS: tulip42x",
  "imagePullSecret: Zq81xKp02mVb7RtY4wLs",
  "access_token: x7Kq2Vx9 was issued",
  "docker://bob:tulip42x@registry.test/node:20@sha256:abc",
  "smtp://me@example.test:hunter.two@mail.test",
])("masks %s, though it is like a harmless text, and check only warns of it", (text) => {
  expect(maskText(text)).toContain("[masked");
  expect(findingsOf({ testing: text })).toMatchObject([{ severity: "warning" }]);
});
