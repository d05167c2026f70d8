import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
function l(t,n){let r=0,e=t.filter(i=>(r+=i.length+1)<=n);return e.length===t.length?t:[...e,`- and ${t.length-e.length} more`]}export{l as a};
