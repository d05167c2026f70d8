"use strict";var p=Object.defineProperty;var k=Object.getOwnPropertyDescriptor;var B=Object.getOwnPropertyNames;var M=Object.prototype.hasOwnProperty;var b=(a,t)=>{for(var r in t)p(a,r,{get:t[r],enumerable:!0})},y=(a,t,r,i)=>{if(t&&typeof t=="object"||typeof t=="function")for(let m of B(t))!M.call(a,m)&&m!==r&&p(a,m,{get:()=>t[m],enumerable:!(i=k(t,m))||i.enumerable});return a};var w=a=>y(p({},"__esModule",{value:!0}),a);var C={};b(C,{a:()=>d});module.exports=w(C);var o=require("./chunk-NB2W6NEL.js"),n=require("./chunk-NZI5CZBO.js"),u="refs/sessledger/batch",c=a=>`"${a.replace(/["\\\n]/g,t=>t===`
`?"\\n":`\\${t}`)}"`,g=a=>[`data ${a.length}
`,a,`
`];async function d(a,t,r){if(r.length<2||(0,n.h)(a,"commit.gpgsign")){let e=t;for(let s of r)e=await(0,o.s)(a,{base:e,...s});return e}let i=["author","committer"].map(e=>{let s=(0,o.t)(a,e);return`${e} ${s.name} <${s.email}> ${(0,o.u)(s)}
`}),m=r.flatMap(({edits:e,message:s},l)=>[`commit ${u}
mark :${l+1}
${i.join("")}`,...g(Buffer.from(s)),l===0&&t?`from ${t}
`:"",...[...e].flatMap(([$,f])=>f instanceof Uint8Array?[`M ${o.h} inline ${c($)}
`,...g(f)]:f?`M ${f.mode} ${f.oid} ${c($)}
`:`D ${c($)}
`),`
`]);m.push(`get-mark :${r.length}
reset ${u}

done
`);let h=Buffer.concat(m.map(e=>Buffer.from(e)));return(await(0,n.b)(a,["-c","fastimport.unpackLimit=1","-c","core.ignoreCase=false","-c","pack.compression=1","fast-import","--quiet","--done"],{input:h})).trim()}0&&(module.exports={a});
module.exports={...module.exports,__esModule:true};
