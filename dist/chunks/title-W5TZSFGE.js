import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
import{a}from"./chunk-N7FCOZ3E.js";import"./chunk-YZXH7NFV.js";import"./chunk-DLJJTWQK.js";import"./chunk-QYYYUROY.js";import"./chunk-23R2DZK2.js";import"./chunk-BITRSZHZ.js";import"./chunk-Y7CRFQTT.js";export{a as deriveTitle};
