import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
var n=["record","close","fix","settle","import","refresh"],o=new RegExp(`^(?:${n.join("|")}) [\\w.-]+\\n$`),r=`init ledger
`;function s(e,t){return`${e} ${t}
`}function i(e){return o.test(e)}export{r as a,s as b,i as c};
