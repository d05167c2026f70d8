import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
import{c as n}from"./chunk-LIFTYOM7.js";var r="sessledger/close/";function i(e,t){return`${r}${e.replaceAll(".","=")}/${n(t).replace(/\D/g,"")}`}function c(e){if(e.startsWith(r))return/^([\w=-]+)\/\d+$/.exec(e.slice(r.length))?.[1]?.replaceAll("=",".")}export{r as a,i as b,c};
