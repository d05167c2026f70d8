// The reader lies with the ledger, since looking up a session's name needs it too.
export { readBoards } from "../../ledger/boards/other-boards.ts";
