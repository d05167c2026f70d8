"use strict";module.exports={...module.exports,__esModule:true};
