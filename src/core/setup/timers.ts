import { shellWord } from "../render/labels.ts";
import { OURS } from "./hook-settings.ts";

export const TIMER_NAME = "sessledger-sweep";
const MINUTES = 15;

export function systemdUnits(command: string[]): { service: string; timer: string } {
  const word = (text: string): string => `"${text.replace(/[\\"]/g, "\\$&").replace(/[%$]/g, "$&$&")}"`;
  const unit = "[Unit]\nDescription=Record agent sessions and sync the ledger\n";
  return {
    service: `${unit}\n[Service]\nType=oneshot\nExecStart=${command.map(word).join(" ")}\n`,
    timer: `${unit}\n[Timer]\nOnCalendar=*:0/${MINUTES}\nRandomizedDelaySec=120\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n`,
  };
}

export function launchdAgent(command: string[]): string {
  const string = (text: string): string =>
    `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(TIMER_NAME)}
  <key>ProgramArguments</key>
  <array>
${command.map((word) => `    ${string(word)}`).join("\n")}
  </array>
  <key>StartInterval</key><integer>${MINUTES * 60}</integer>
</dict>
</plist>
`;
}

/** A crontab with our line set to `command`, or without it. cron reads a bare % as a line break. */
export function withCronLine(crontab: string, command: string[] | undefined): string {
  const line =
    command &&
    `*/${MINUTES} * * * * ${command
      .map((word) =>
        word
          .split("%")
          .map((part) => part && shellWord(part))
          .join("\\%"),
      )
      .join(" ")} >/dev/null 2>&1 ${OURS}`;
  const lines = crontab === "" ? [] : crontab.replace(/\n$/, "").split("\n");
  const ours = lines.filter((one) => one.endsWith(OURS));
  if (ours.join("\n") === (line ?? "")) return crontab;
  return [...lines.filter((one) => !ours.includes(one)), ...(line ? [line] : [])]
    .map((one) => `${one}\n`)
    .join("");
}
