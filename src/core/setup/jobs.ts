import { shellWord } from "../base/shell-word.ts";
import { OURS } from "./hook-settings.ts";

const MINUTES = 15;
export const ENV = "/usr/bin/env";

/** A command for the system's scheduler. */
export interface Job {
  name: string;
  description: string;
  /** True runs it once at login, and lets the processes that it starts outlive it. False runs it every 15 minutes. */
  atLogin: boolean;
}

export const SWEEP: Job = {
  name: "sessledger-sweep",
  description: "Save tmux, record agent sessions and sync the ledger",
  atLogin: false,
};
export const RESTORE: Job = {
  name: "sessledger-restore",
  description: "Bring back the saved tmux panes",
  atLogin: true,
};

/** The unit that systemd is told to enable. */
export const unitOf = ({ name, atLogin }: Job): string => `${name}.${atLogin ? "service" : "timer"}`;

export function systemdUnits(
  { description, atLogin }: Job,
  command: string[],
): { service: string; timer?: string } {
  const word = (text: string): string => `"${text.replace(/[\\"]/g, "\\$&").replace(/[%$]/g, "$&$&")}"`;
  const unit = `[Unit]\nDescription=${description}\n`;
  const service = `${unit}\n[Service]\nType=oneshot\nExecStart=${command.map(word).join(" ")}\n`;
  if (atLogin) {
    return {
      service: `${service}RemainAfterExit=yes\nKillMode=process\n\n[Install]\nWantedBy=default.target\n`,
    };
  }
  return {
    // Otherwise systemd would end the listener for answers that a sweep has started again.
    service: `${service}KillMode=process\n`,
    timer: `${unit}\n[Timer]\nOnCalendar=*:0/${MINUTES}\nRandomizedDelaySec=120\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n`,
  };
}

/** A command that starts with `env` and its variables is taken apart, or the job would be listed as "env". */
export function launchdAgent({ name, atLogin }: Job, words: string[]): string {
  const programAt = words[0] === ENV ? words.findIndex((word, at) => at > 0 && !/^\w+=/.test(word)) : 0;
  const [variables, command] = [words.slice(1, Math.max(programAt, 1)), words.slice(programAt)];
  const string = (text: string): string =>
    `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
  const when = atLogin
    ? "<key>RunAtLoad</key><true/>\n  <key>AbandonProcessGroup</key><true/>"
    : // Over SSH there is only the background session.
      `<key>StartInterval</key><integer>${MINUTES * 60}</integer>
  <key>LimitLoadToSessionType</key><array>${string("Aqua")}${string("Background")}</array>
  <key>AbandonProcessGroup</key><true/>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key>
  <array>
${command.map((word) => `    ${string(word)}`).join("\n")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
${variables.map((word) => word.replace(/^(\w+)=(.*)/, (_, key: string, value: string) => `    <key>${key}</key>${string(value)}`)).join("\n")}
  </dict>
  ${when}
</dict>
</plist>
`;
}

export const cronSchedule = ({ atLogin }: Job): string => (atLogin ? "@reboot" : `*/${MINUTES} * * * *`);

export const ourCronLines = (crontab: string): string[] =>
  crontab.split("\n").filter((line) => line.endsWith(OURS));

/** A crontab in which our lines are those of `commands`. cron reads a bare % as a line break. */
export function withCronLines(crontab: string, commands: Map<Job, string[]>): string {
  const word = (text: string): string =>
    text
      .split("%")
      .map((part) => part && shellWord(part))
      .join("\\%");
  const wanted = [...commands].map(
    ([job, command]) => `${cronSchedule(job)} ${command.map(word).join(" ")} >/dev/null 2>&1 ${OURS}`,
  );
  const ours = ourCronLines(crontab);
  if (ours.join("\n") === wanted.join("\n")) return crontab;
  const lines = crontab === "" ? [] : crontab.replace(/\n$/, "").split("\n");
  return [...lines.filter((line) => !ours.includes(line)), ...wanted].map((line) => `${line}\n`).join("");
}

// The inverses of the three writers above. Each gives no words for a text that holds no command.

export function commandInUnit(service: string): string[] {
  const line = /^ExecStart=(.*)/m.exec(service)?.[1] ?? "";
  return [...line.matchAll(/"((?:[^\\"]|\\.)*)"|\S+/g)].map(([bare, quoted]) =>
    (quoted ?? bare).replace(/\\(.)|([%$])\2/g, "$1$2"),
  );
}

export function commandInAgent(agent: string): string[] {
  const list = /<key>ProgramArguments<\/key>\s*<array>(.*?)<\/array>/s.exec(agent)?.[1] ?? "";
  const table = /<key>EnvironmentVariables<\/key>\s*<dict>(.*?)<\/dict>/s.exec(agent)?.[1] ?? "";
  const variables = [...table.matchAll(/<key>(\w+)<\/key>\s*<string>([^<]*)</g)].map(
    ([, key, value]) => `${key}=${value}`,
  );
  const command = [...list.matchAll(/<string>([^<]*)<\/string>/g)].map(([, word = ""]) => word);
  return [...(variables.length > 0 ? [ENV, ...variables] : []), ...command].map((word) =>
    word.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"),
  );
}

/** The periodic job, whatever schedule it has been given since, and the variables that the lines above it set. */
export function sweepInCrontab(crontab: string): { command: string[]; variables: Record<string, string> } {
  const lines = crontab.split("\n").map((line) => line.trim());
  const at = lines.findIndex(
    (line) => line.endsWith(OURS) && !line.startsWith("#") && !line.startsWith(cronSchedule(RESTORE)),
  );
  const text = lines[at]
    ?.replace(/^(?:@\w+|(?:\S+\s+){5})/, "")
    .replace(/(?: >\/dev\/null 2>&1)? # \S+$/, "");
  const command = (text?.match(/(?:'[^']*'|\\.|[^\s'\\])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|\\(.)/g, "$1$2"),
  );
  const settings = lines.slice(0, Math.max(at, 0)).flatMap((line): [string, string][] => {
    const [, name, , value = ""] = /^(\w+)\s*=\s*(["']?)(.*)\2$/.exec(line) ?? [];
    return name ? [[name, value]] : [];
  });
  return { command, variables: Object.fromEntries(settings) };
}
