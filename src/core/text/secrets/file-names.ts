const SECRET_BY_NAME =
  /(?:^|\/)(?:\.env(?:\.[^/]+)?|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|\.?credentials\.json|\.aws\/credentials|\.kube\/config|master\.key|[^/]+\.(?:env|p12|pfx|jks|keystore|kdbx|ppk|tfstate(?:\.backup)?))$/i;
/** Files that are meant to hold made-up values. */
export const MADE_UP =
  /(?:^|\/)(?:tests?|specs?|__\w+__|fixtures?|testdata|examples?|samples?)\/|(?:^|[/._-])(?:test|spec|example|sample|template|dist|defaults)(?:[._][^/]*)?$/i;

/** Whether a file is a secret by its name alone. The path is from the repository's root. */
export const isSecretByName = (path: string): boolean => SECRET_BY_NAME.test(path) && !MADE_UP.test(path);
