// The least that any program must do to look at every record.
import { readdirSync, readFileSync } from "node:fs";

const sessions = `${process.argv[2]}/sessions`;
for (const shard of readdirSync(sessions)) {
  for (const name of readdirSync(`${sessions}/${shard}`)) {
    JSON.parse(readFileSync(`${sessions}/${shard}/${name}`, "utf8"));
  }
}
