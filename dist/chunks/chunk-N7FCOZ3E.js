import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);
import{d as o}from"./chunk-YZXH7NFV.js";import{a as r,b as t}from"./chunk-QYYYUROY.js";import{b as e}from"./chunk-23R2DZK2.js";var s=100,m=2e4;function p(n){let i=r(e(n.trim().slice(0,m)));return o(e(t(i,s)))}export{p as a};
