import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
import{d as p}from"./chunk-S4JV6RMU.js";import{s as c}from"./chunk-SIC5XGVQ.js";import{e as d,f}from"./chunk-AOK4X2TZ.js";import{z as m}from"./chunk-HI2PAV55.js";import{W as s,na as t}from"./chunk-WXPRTNBE.js";function O(u,i){let r=c(u),{text:n}=t(i);if(r&&n.includes(`
  "session_id": "${r}"`))return r;let{value:o}=m(i);if(s(o))return f(p(o).record)??r;let e=/"session_id"\s*:\s*"([^"]{8,128})"/.exec(n)?.[1];return d(e)?e:r}export{O as a};
