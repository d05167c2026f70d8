import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
import{d as p}from"./chunk-CL2GVJPM.js";import{s as c}from"./chunk-AWLNQJO7.js";import{e as t,f as m}from"./chunk-3T6MIW4W.js";import{i as f}from"./chunk-2X6BO6ZZ.js";import{b as d}from"./chunk-HUDGW4XU.js";import{a as s}from"./chunk-BITRSZHZ.js";function O(u,i){let r=c(u),{text:n}=d(i);if(r&&n.includes(`
  "session_id": "${r}"`))return r;let{value:o}=f(i);if(s(o))return m(p(o).record)??r;let e=/"session_id"\s*:\s*"([^"]{8,128})"/.exec(n)?.[1];return t(e)?e:r}export{O as a};
