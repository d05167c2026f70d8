"use strict";var i=Object.defineProperty;var p=Object.getOwnPropertyDescriptor;var u=Object.getOwnPropertyNames;var b=Object.prototype.hasOwnProperty;var j=(o,r)=>{for(var n in r)i(o,n,{get:r[n],enumerable:!0})},$=(o,r,n,m)=>{if(r&&typeof r=="object"||typeof r=="function")for(let t of u(r))!b.call(o,t)&&t!==n&&i(o,t,{get:()=>r[t],enumerable:!(m=p(r,t))||m.enumerable});return o};var g=o=>$(i({},"__esModule",{value:!0}),o);var l={};j(l,{a:()=>f,b:()=>c});module.exports=g(l);var s=require("./chunk-2PCYNETB.js"),a=require("./chunk-TQKA2SUO.js"),e=require("./chunk-VAEZGZZM.js");function f(o){return(0,e.p)(Object.fromEntries((0,e.c)(o)),a.e)}function c({front:o,lines:r}){return`${o?(0,s.g)(o):""}${r.join(`
`)}
`}0&&(module.exports={a,b});
module.exports={...module.exports,__esModule:true};
