import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
import{a}from"./chunk-K7AZWL7U.js";import"./chunk-YZXH7NFV.js";import"./chunk-DLJJTWQK.js";import"./chunk-QYYYUROY.js";import"./chunk-K5DVJSEU.js";import"./chunk-5RKZH2DZ.js";import"./chunk-Y7CRFQTT.js";export{a as deriveTitle};
