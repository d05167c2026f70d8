"use strict";var m=Object.defineProperty;var M=Object.getOwnPropertyDescriptor;var O=Object.getOwnPropertyNames;var P=Object.prototype.hasOwnProperty;var R=(t,e)=>{for(var s in e)m(t,s,{get:e[s],enumerable:!0})},W=(t,e,s,o)=>{if(e&&typeof e=="object"||typeof e=="function")for(let i of O(e))!P.call(t,i)&&i!==s&&m(t,i,{get:()=>e[i],enumerable:!(o=M(e,i))||o.enumerable});return t};var y=t=>W(m({},"__esModule",{value:!0}),t);var b={};R(b,{run:()=>C});module.exports=y(b);var g=require("./chunk-ZA2CM2AX.js"),u=require("./chunk-XSQLMCUL.js"),q=require("./chunk-P2WIKISA.js"),x=require("./chunk-M6C3AHOP.js"),h=require("./chunk-NJ5JJUDI.js"),D=require("./chunk-PSXBTR25.js"),_=require("./chunk-WWNWJX46.js"),w=require("./chunk-UE7VCB7E.js"),F=require("./chunk-5OYIARPN.js"),L=require("./chunk-3QEAJRAM.js"),N=require("./chunk-WBBEHYQQ.js"),S=require("./chunk-PPUXFJB7.js"),Y=require("./chunk-OI5U3QCV.js"),j=require("./chunk-UOGQSWS6.js"),z=require("./chunk-5BBOLBZB.js"),A=require("./chunk-TTM4WBZS.js"),I=require("./chunk-K75AXCOO.js"),T=require("./chunk-EZ6H4BAF.js"),U=require("./chunk-VAEZGZZM.js"),$=require("./chunk-UG4BR5BD.js"),B=require("./chunk-EMBIDUMY.js"),f=new Map([["bash",`_sessledger() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(sessledger completion --after -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _sessledger sessledger`],["zsh",`_sessledger() {
  local -a found
  found=(\${(f)"$(sessledger completion --after -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -- $found; else _files; fi
}
compdef _sessledger sessledger`],["fish",`function __sessledger
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  sessledger completion --after -- $words[2..] "$current" 2>/dev/null
end
complete -c sessledger -f -n 'count (__sessledger) >/dev/null' -a '(__sessledger)'`]]),C=async({host:t,args:e,flags:s})=>{let o=s.after?E(t,e):[f.get(e[0]??"")??[]].flat();if(s.after||o.length>0)return{data:o,findings:[],notices:[],lines:o};throw new $.b("usage","Name the shell to complete for.",{hint:`Write one of ${[...f.keys()].join(", ")}.`})};function E(t,e){let s=(0,g.b)(()=>{}),o=e.at(-1)??"",i=(r,l)=>[...r?.options??[],...s.options].find(({long:a})=>a===l),n,p=0;e.slice(0,-1).forEach((r,l)=>{r.startsWith("-")||i(n,e[l-1])?.required||(n&&p++,n??=s.commands.find(a=>a.name()===r))});let c=()=>{let r=(0,u.g)(t,e.includes("--ledger")?e[e.indexOf("--ledger")+1]:void 0);return(0,h.a)(r).flatMap(({path:l})=>(0,_.p)(l)??[])};return(()=>{let r=i(n,e.at(-2));if(r?.required)return r.argChoices??(r.long==="--status"?w.e:r.long==="--session"?c():[]);if(o.startsWith("-"))return[...n?.options??[],...s.options].flatMap(({long:d,hidden:v})=>v?[]:d??[]).concat("--help");if(!n)return s.commands.map(d=>d.name());let{registeredArguments:l}=n,a=l[p]??l.find(({variadic:d})=>d);return a?.argChoices??(a?.name()==="session"?c():a?.name()==="shell"?[...f.keys()]:[])})().filter(r=>r.startsWith(o))}0&&(module.exports={run});
module.exports={...module.exports,__esModule:true};
