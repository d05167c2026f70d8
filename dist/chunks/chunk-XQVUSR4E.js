import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
var n={version:"0.1.0"};export{n as a};
