import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
function e(n){let t=2166136261;for(let r=0;r<n.length;r++)t=Math.imul(t^n.charCodeAt(r),16777619);return(t>>>0).toString(36)}export{e as a};
