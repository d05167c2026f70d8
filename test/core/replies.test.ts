import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LedgerError } from "../../src/core/base/errors.ts";
import { answerQuestion } from "../../src/core/questions/answer-question.ts";
import { typedText } from "../../src/core/questions/comments/typed-text.ts";
import { renderQuestionIssue } from "../../src/core/questions/question-issue.ts";
import { toSession } from "../../src/core/record/session/from-parsed.ts";
import { describeWithReference } from "../support/needs.js";
import { uuid } from "../support/sandbox.js";

const BOT = "github-actions[bot]";
const FROM = `${BOT} ***@***.***>`;
const SITE = { server: "https://github.com", repo: "acme/ledger", ref: "main", prefix: "" };
const HOUR = 3_600_000;

function asking(options, title = "Which queue for the exports?") {
  const record = {
    session_id: uuid(1),
    title: "Move the exports",
    held_decisions: [{ id: "H1", title, options }],
  };
  const session = toSession({ record });
  const [question] = session.waiting;
  const issue = renderQuestionIssue(SITE, session, question, ["owner"]);
  const read = (body, origin = {}) =>
    typedText(body, {
      posts: [issue.title, issue.body],
      ownLogin: BOT,
      question,
      byMail: true,
      senderNames: ["owner", "The Owner"],
      delayMs: HOUR,
      ...origin,
    });
  /** The stored answer, or in brackets what happened in its place. */
  const reply = (body, origin = { byMail: false }) => {
    const { text, fault } = read(body, origin);
    if (fault) return `[${fault}]`;
    try {
      const given = { text, by: "owner", at: "2026-03-01T12:00:00Z", isConversation: true };
      const { effect, question: after } = answerQuestion(record, { name: "H1" }, given);
      return after.answer?.text ?? `[${effect}]`;
    } catch (error) {
      if (error instanceof LedgerError) return `[${error.code}]`;
      throw error;
    }
  };
  return { issue, read, reply, mail: (body, origin) => reply(body, { byMail: true, ...origin }) };
}

const queues = asking(["Redis", "RabbitMQ", "None, run them inline"]);

/** The issue as the plain-text part of a notification has it. */
const NOTIFICATION = [
  `${BOT} created an issue (acme/ledger#12)`,
  "",
  "Which queue for the exports?",
  "",
  "  1.  Redis",
  "  2.  RabbitMQ",
  "  3.  None, run them inline",
  "",
  "Reply here or by e-mail with an option's number, or your own",
  "words.",
  "",
  "@owner<https://github.com/owner>",
  "________________________________",
  "Move the exports",
  "",
  `${uuid(1)}<https://github.com/acme/ledger/blob/main/x.json>`,
  "",
  "Or start a comment with /snooze 7d, /note TEXT, /close.",
  "",
  "—",
  "Reply to this email directly, view it on GitHub<https://github.com/acme/ledger/issues/12>, or",
  "unsubscribe<https://github.com/notifications/unsubscribe-auth/AAAA>.",
  "You are receiving this because you were assigned.Message ID: ***@***.***>",
].join("\n");
const QUOTED = NOTIFICATION.replace(/^/gm, "> ");

/** How mail programs put a reply above the old mail. */
const SHAPES = {
  gmail: (text) => `${text}\n\nOn Mon, Jan 5, 2026 at 10:00 AM ${FROM} wrote:\n\n${QUOTED}\n`,
  "gmail, wrapped": (text) =>
    `${text}\r\n\r\nOn Mon, Jan 5, 2026 at 10:00 AM ${BOT} <\r\n***@***.***> wrote:\r\n\r\n${QUOTED}`,
  "gmail in Finnish": (text) =>
    `${text}\n\nma 5.1.2026 klo 10.00 ${BOT} (***@***.***) kirjoitti:\n\n${QUOTED}`,
  "gmail in Japanese": (text) => `${text}\n\n2026年1月5日(月) 10:00 ${FROM}:\n\n${QUOTED}`,
  "gmail in Polish, the name first": (text) =>
    `${text}\n\n${FROM} napisał(a) pon., 5 sty 2026 o\n10:00:\n\n${QUOTED}`,
  "apple mail": (text) => `${text}\n\n> On 5 Jan 2026, at 10:00, ${FROM} wrote:\n> \n${QUOTED}`,
  "apple mail in Swedish": (text) =>
    `${text}\n\nSkickat från min iPhone\n\n> 5 jan. 2026 kl. 10:00 skrev ${FROM}:\n> \n${QUOTED}`,
  "outlook in French": (text) =>
    `${text}\r\n________________________________\r\nDe : ${FROM}\r\nEnvoyé : lundi 5 janvier 2026 10:00\r\nÀ : acme/ledger ***@***.***>\r\nObjet : [acme/ledger] Which queue for the exports? (Issue #12)\r\n\r\n${NOTIFICATION}`,
  "outlook in Korean, with a warning": (text) =>
    `${text}\n\n보낸 사람: ${FROM}\n보낸 날짜: 2026년 1월 5일 월요일 오전 10:00\n제목: Which queue\n\nThis came from outside the company.\n\n${NOTIFICATION}`,
  "outlook for a phone": (text) =>
    `${text}\n\nGet Outlook for iOS<https://aka.ms/o0ukef>\n________________________________\nFrom: ${FROM}\nSent: Monday, January 5, 2026 10:00:00 AM\n\n${NOTIFICATION}`,
  "a rule with words": (text) =>
    `${text}\n\n-----Исходное сообщение-----\nОт: ${FROM}\nТема: Which queue\n\n${NOTIFICATION}`,
  "a personal token's name": (text) =>
    `${text}\n\nOn Mon, 5 Jan 2026 at 10:00, Link Bot ***@***.***> wrote:\n\n${QUOTED}`,
  "no introduction": (text) => `${text}\n\n${QUOTED}`,
  "under the old mail": (text) => `On 1/5/26 10:00, ${BOT} wrote:\n${QUOTED}\n\n${text}\n`,
  "a marked signature": (text) =>
    `${text}\n\n-- \nWe make exports.\nwww.example.test\n\nOn 5 Jan 2026, ${FROM} wrote:\n${QUOTED}`,
  "the sender's name and card": (text) =>
    `${text}\n\nThe Owner\nHead of Exports | Acme\nT +44 20 7946 0000\n\nOn 5 Jan 2026, ${FROM} wrote:\n${QUOTED}`,
};
/** iPhone Mail's reply is stored with its paragraphs run together. */
const RUN_TOGETHER = {
  English: (text) =>
    `${text}Sent from my iPhoneOn Jan 5, 2026, at 10:00 AM, ${FROM} wrote:\uFEFF\n${NOTIFICATION}`,
  "English, unsigned": (text) => `${text}On 5 Jan 2026, at 10:00, ${FROM} wrote:\uFEFF\n${NOTIFICATION}`,
  German: (text) =>
    `${text}Von meinem iPhone gesendetAm 05.01.2026 um 10:00 schrieb ${FROM}:\uFEFF\n${NOTIFICATION}`,
  Dutch: (text) =>
    `${text}Verstuurd vanaf mijn iPadOp 5 jan 2026 om 10:00 heeft ${FROM} het volgende geschreven:\uFEFF\n${NOTIFICATION}`,
  Chinese: (text) => `${text}发自我的iPhone在 2026年1月5日，10:00，${FROM} 写道：\uFEFF\n${NOTIFICATION}`,
};

describe("an option", () => {
  it.each([
    "2",
    "2.",
    "#2",
    "(2)",
    "Option 2",
    "２",
    "2️⃣",
    "\uFEFF 2\u00A0\r\n",
    "**2**",
    "No. 2",
    "Two.",
    "two",
    "Number two",
    "option two!",
    "The second one",
    "second",
    "2nd",
    "the 2nd option",
    "rabbitmq",
    "RabbitMQ.",
    "“RabbitMQ”",
    "`RabbitMQ`",
    "2. RabbitMQ",
    "2) rabbitmq",
  ])("is picked by %j", (body) => {
    expect(queues.reply(body)).toBe("RabbitMQ");
  });

  it.each([
    ["the last one", "None, run them inline"],
    ["none, run them inline", "None, run them inline"],
    ["2\nfor now", "RabbitMQ\nfor now"],
    ["2, but only after the backup", "RabbitMQ, but only after the backup"],
    ["Option 1 - it is there already", "Redis - it is there already"],
    ["2 please", "RabbitMQ please"],
    ["None, run them inline, for a week", "None, run them inline, for a week"],
    ["2. Can you add tests?", "RabbitMQ. Can you add tests?"],
  ])("in %j keeps all that follows it", (body, answer) => {
    expect(queues.reply(body)).toBe(answer);
  });

  it.each([
    "2 or 3 will do",
    "First, take a backup",
    "1, 2 and 3",
    "1. Take a backup\n2. Then ask me again",
    "2\nNo wait, 1",
    "Not 2",
    "One more day of testing",
    "2 days from now",
  ])("is not read into %j", (body) => {
    expect(queues.reply(body)).toBe(body);
  });

  it.each([
    ["3", "3"],
    ["three", "3"],
    ["1", "1"],
    ["10.", "10"],
    ["C", "5"],
    ["option b", "3"],
    ["the fourth", "10"],
    ["option 2", "3"],
    ["7", "7"],
    ["2", "[ambiguous]"],
    ["option 3", "[ambiguous]"],
    ["E", "[usage]"],
  ])("among numbers has a letter, and %j gives %j", (body, answer) => {
    const retries = asking(["1", "3", "5", "10"]);
    expect(retries.issue.body).toContain("* A. 1\n* B. 3");
    expect(retries.reply(body)).toBe(answer);
  });

  it.each([
    [["3 retries", "5 retries", "10 retries"], "3", "3 retries"],
    [["30s", "2m", "10m"], "2", "2m"],
    [["Two", "One"], "1", "One"],
    [["B", "A"], "a", "A"],
    [["1. Keep", "2. Drop"], "2", "2. Drop"],
    [["Use 2 workers", "Use 1 worker"], "2", "[ambiguous]"],
    [["Use 2 workers", "Use 1 worker"], "option 2", "Use 1 worker"],
    [["2 workers", "2 queues"], "2", "[ambiguous]"],
    [["Second", "First"], "the first one", "[ambiguous]"],
    [["Main", "main"], "main", "main"],
    [["Main", "main"], "MAIN", "[ambiguous]"],
    [["Keep", "Drop"], "1 or 2", "[ambiguous]"],
    [["Keep", "Drop"], "3", "[usage]"],
    [["Keep", "Drop"], "0", "[usage]"],
    [[], "3", "3"],
  ])("of %j, by %j, is %j", (options, body, answer) => {
    expect(asking(options).reply(body)).toBe(answer);
  });
});

describe("a reply that ends in a question mark", () => {
  it.each([
    "Which exports do you mean?",
    "RabbitMQ?",
    "2, or is Redis cheaper?",
    "I am not sure.\n\nHow many are there? 🤔",
    "哪一个更快？",
    "1 or 2?",
  ])("asks back: %j", (body) => {
    expect(queues.reply(body)).toBe("[asked-back]");
  });

  it("is an answer when the question is not its end", () => {
    expect(queues.reply("Why a queue? Use cron.")).toBe("Why a queue? Use cron.");
  });
});

describe("a comment from the app", () => {
  it.each([
    "Ship in 2027, with these:\n- tests\n- docs",
    "From: the cache, not the database",
    "Use x > 3",
    "Sent from my desk: use cron",
    "Yes.\n\nOn 5 Jan 2026 at 10:00, @ops wrote:\n\n> never on a Friday",
    "Use cron\n--\nand keep the old job",
    "Like this:\n\n    queue:\n      size: 5\n\n\n\nNothing else.",
    "Cron.\n\nThanks,\nThe Owner",
    "Whatever handles\n> Redis",
    "> 100 jobs a second, or else cron",
  ])("is taken whole: %j", (body) => {
    expect(queues.reply(body)).toBe(body);
  });

  it.each([
    ["> Which queue for the exports?\n\n2", "RabbitMQ"],
    ["> **Which queue for the exports?**\n> \n> 1. Redis\n> 2. RabbitMQ\n\nUse cron", "Use cron"],
    ["Use cron\n\n> Which queue for the exports?", "Use cron"],
    ["> 2. RabbitMQ\n\n2", "RabbitMQ"],
    ["> 2. RabbitMQ\n\nNot this one", "> 2. RabbitMQ\n\nNot this one"],
    ["> Which queue for the exports?", "[usage]"],
  ])("loses a quotation of ours that adds nothing: %j", (body, answer) => {
    expect(queues.reply(body)).toBe(answer);
  });
});

describe("a mail", () => {
  const shapes = Object.entries({ ...SHAPES, ...RUN_TOGETHER });

  it.each(shapes)("from %s gives the option, or the sentence", (_, shape) => {
    expect(queues.mail(shape("2"))).toBe("RabbitMQ");
    expect(queues.mail(shape("Neither, use cron."))).toBe("Neither, use cron.");
  });

  it.each(Object.entries(SHAPES))("from %s keeps a condition", (_, shape) => {
    const typed =
      "Yes, use a queue.\n\nBut not before 18:00, and ask @ops about these first:\n- the nightly job";
    expect(queues.mail(shape(typed))).toBe(typed);
  });

  it.each([
    "2",
    "2\nOn Mon, Jan 5, 2026 at 10:00 AM bot <\n***@***.***>\nwrote:\n> 1. Redis",
    `2\n\nAm 05.01.2026 um 10:00 schrieb ${BOT}:\n\n> 1. Redis`,
    "2\n\nOn Jan 5, 2026, at 10:00, bot ***@***.***> wrote:\n\nSomebody else's comment",
    "2\n\n-----Original Message-----\n1. Redis",
    "2\n-- \nA signature",
    "2\n\n—\nReply to this email directly, or unsubscribe https://example.test/token",
    "> 1. Redis\n> 2. RabbitMQ\n\n2",
    "2\n\nKind regards,\n\nA. Writer\nAcme Ltd\n***@***.***",
    `2\nSent from my Galaxy\n-------- Original message --------From: ${FROM} Date: 1/5/26 10:00 AM To: acme/ledger\n${NOTIFICATION}`,
  ])("is 2 in %j", (body) => {
    expect(queues.read(body)).toEqual({ text: "2" });
  });

  it("keeps an answer with a year that stands right above the old mail", () => {
    expect(queues.mail(`Wait until 2027\nOn 5 Jan 2026, ${BOT} wrote:\n${QUOTED}`)).toBe("Wait until 2027");
  });

  it.each([
    ["a line that may be a signature", SHAPES.gmail("2\n\nWysłane z mojego telefonu")],
    ["a line that may be a condition", SHAPES.gmail("2\n\nTest it on my iPhone")],
    ["a disclaimer", SHAPES.gmail("2\n\nThis e-mail is confidential.")],
    ["a postscript under the name", SHAPES.gmail("2\n\nBest,\nThe Owner\n\nPS Only on Monday")],
    ["words inside the old mail", SHAPES.gmail("Yes").replace(">   1.  Redis", ">   1.  Redis\nnot this")],
    [
      "words inside an unmarked one",
      SHAPES["outlook in French"]("See below.").replace("Redis", "Redis NEVER"),
    ],
    ["words under an unmarked one", `${SHAPES["outlook in French"]("2")}\n\nOnly after the backup.`],
    ["a name run into the words", RUN_TOGETHER["English, unsigned"]("2The Owner")],
    ["a lead-in to a quotation", `Do what I marked here:\n\n${QUOTED}`],
    ["nothing but the old mail", SHAPES.gmail("")],
  ])("with %s is unclear", (_, body) => {
    expect(queues.mail(body)).toBe("[unclear]");
  });

  it("that was unclear is read once its end is marked", () => {
    expect(queues.mail(SHAPES.gmail("2\n\nTest it on my iPhone\n--"))).toBe(
      "RabbitMQ\n\nTest it on my iPhone",
    );
  });

  it.each([
    ["at once", "Back on Monday.", 5000],
    ["at once, with the old mail", SHAPES.gmail("Back on Monday."), 30_000],
    ["after some minutes", "Ich bin bis zum 12. Januar nicht erreichbar.", 400_000],
    ["in Chinese", "来信已收到，谢谢！", 90_000],
    ["late", "Thank you for writing. I am travelling this week and have no access to my inbox.", HOUR],
    ["with a question", "Is it urgent? Have you tried our help desk?", 8000],
    [
      "as a ticket",
      SHAPES.gmail("Your request has been received and is being reviewed by our staff."),
      200_000,
    ],
  ])("from a robot, %s, is no answer", (_, body, delayMs) => {
    expect(queues.mail(body, { delayMs })).toBe("[automatic]");
  });

  it.each([
    ["2", 5000, "RabbitMQ"],
    [SHAPES.gmail("Neither, use cron."), 120_000, "Neither, use cron."],
    ["Neither, use cron.", HOUR, "Neither, use cron."],
    [SHAPES.gmail("/decide Neither"), 5000, "/decide Neither"],
  ])("from a person is read: %#", (body, delayMs, answer) => {
    expect(queues.mail(body, { delayMs })).toBe(answer);
  });

  it("gives the typed text or a refusal, never a part of it and never more", () => {
    const word = fc.constantFrom(
      ..."yes no deploy Redis wait until after the backup Monday 18:00 2027 5.1.2027 @ops acme/app#3 ask On wrote From Sent my 2 > - , ü 先 RabbitMQ exports".split(
        " ",
      ),
    );
    const line = fc
      .tuple(fc.array(word, { minLength: 1, maxLength: 14 }), fc.constantFrom("", ".", ".", ":", "!", ","))
      .map(([words, end]) => words.join(" ") + end)
      .filter((text) => /^[\p{L}\p{N}]/u.test(text));
    const typed = fc
      .array(fc.tuple(line, fc.constantFrom("\n", "\n\n")), { minLength: 1, maxLength: 4 })
      .map((lines) => lines.flat().join("").trim());
    const added = fc.constantFrom(
      "",
      "",
      "",
      "\n\nOdesláno z telefonu",
      "\n\nSent from my phone",
      "\n\nAcme GmbH, Berlin",
      "\n\nPlease do not print this mail.",
    );
    let [tried, read] = [0, 0];
    fc.assert(
      fc.property(typed, added, fc.constantFrom(...shapes), (text, more, [name, shape]) => {
        const isRunTogether = name in RUN_TOGETHER;
        const sent = isRunTogether ? text.replaceAll("\n", "") : text;
        const { text: got, fault } = queues.read(
          shape(isRunTogether || name.includes("marked") ? sent : sent + more),
        );
        expect(fault ? sent : got).toBe(sent);
        tried++;
        read += Number(!fault);
      }),
      { numRuns: 3 * fc.readConfigureGlobal().numRuns },
    );
    expect(read / tried).toBeGreaterThan(0.25);
  });
});

describeWithReference("cases/replies.json", "the reference replies", ({ question, options, replies }) => {
  const outcomeOf = ({ comment, by, seconds_after_the_issue: seconds = 3600 }) =>
    asking(options, question).reply(comment, { byMail: by === "mail", delayMs: seconds * 1000 });

  it.each(replies.filter(({ answer }) => answer))("$name is stored", (reply) => {
    expect(outcomeOf(reply)).toBe(reply.answer);
  });

  it.each(replies.filter(({ answer }) => answer === null))("$name is no answer", (reply) => {
    expect(outcomeOf(reply)).toBe(reply.by === "mail" ? "[automatic]" : "[asked-back]");
  });

  it.each(replies.filter(({ answer_holds }) => answer_holds))("$name loses nothing", (reply) => {
    for (const part of reply.answer_holds) expect(outcomeOf(reply)).toContain(part);
  });
});
