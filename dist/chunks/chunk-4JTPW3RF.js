"use strict";var i=Object.defineProperty;var d=Object.getOwnPropertyDescriptor;var f=Object.getOwnPropertyNames;var u=Object.prototype.hasOwnProperty;var $=(e,r)=>{for(var t in r)i(e,t,{get:r[t],enumerable:!0})},l=(e,r,t,o)=>{if(r&&typeof r=="object"||typeof r=="function")for(let n of f(r))!u.call(e,n)&&n!==t&&i(e,n,{get:()=>r[n],enumerable:!(o=d(r,n))||o.enumerable});return e};var p=e=>l(i({},"__esModule",{value:!0}),e);var w={};$(w,{a:()=>s,b:()=>c,c:()=>a});module.exports=p(w);var x=["record","close","fix","settle","decide","import","refresh"],g=new RegExp(`^(?:${x.join("|")}) [\\w.-]+\\n$`),s=`init ledger
`;function c(e,r){return`${e} ${r}
`}function a(e){return g.test(e)}0&&(module.exports={a,b,c});
module.exports={...module.exports,__esModule:true};
