import { POLICY_FILE } from "../record/format/layout.ts";

// A ledger that anyone can read quotes no conversation, unless its policy says `public: true`.

/** What `init` and the Action put into the policy of such a ledger. The second key keeps a later edit of `recap` from undoing it. */
export const FOUND_PUBLIC = { recap: "facts", found_public: true } as const;

export const PUBLIC_REMEDY = `Make the repository private, or put "public": true in ${POLICY_FILE} if anyone may read its conversations. Then \`sessledger init --recap words\` keeps their words.`;
