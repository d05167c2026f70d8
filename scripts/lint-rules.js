// The two rules that oxlint has no setting for.

/** What the test rigs call their asynchronous methods. Tests carry no annotations, so the type checker often cannot tell. */
const ASYNCHRONOUS = new Set(["cli", "command", "must", "onComment", "record", "review", "run", "sync"]);

export default {
  meta: { name: "sessledger" },
  rules: {
    "no-clock": {
      create: (context) => ({
        "NewExpression[callee.name='Date'][arguments.length=0], CallExpression[callee.name='Date']": (node) =>
          context.report({ node, message: "core is pure: pass the time in." }),
      }),
    },
    "await-commands": {
      create: (context) => ({
        "ExpressionStatement > CallExpression"(node) {
          if (ASYNCHRONOUS.has(node.callee.property?.name)) {
            context.report({
              node,
              message: "This gives a promise. Await it, or the test goes on without it.",
            });
          }
        },
      }),
    },
  },
};
