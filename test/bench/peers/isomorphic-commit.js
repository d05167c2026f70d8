import fs from "node:fs";
import { add, commit } from "isomorphic-git";

const [dir, filepath] = process.argv.slice(2);
await add({ fs, dir, filepath });
await commit({ fs, dir, message: "record", author: { name: "Dev", email: "dev@example.test" } });
