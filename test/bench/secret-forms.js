// Made-up secrets and harmless texts, for the tests and for masking.js. Values are filled in at run time, so that no
// scanner takes this repository for a leak: <a20> is 20 letters and digits, <x20> hex, <u20> capitals and digits,
// <l20> letters, <d20> digits, <b20> base64 and <w20> its URL form.

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const CAPITALS = LETTERS.toUpperCase();
const DIGITS = "0123456789";
const ALPHABETS = {
  a: LETTERS + CAPITALS + DIGITS,
  l: LETTERS + CAPITALS,
  u: CAPITALS + DIGITS,
  x: `${DIGITS}abcdef`,
  d: DIGITS,
  b: `${LETTERS}${CAPITALS}${DIGITS}+/`,
  w: `${LETTERS}${CAPITALS}${DIGITS}_-`,
};

/** Fills a text, or each string of a structure. `parts` are the filled stretches. `next(n)` gives a number below n. */
export function fill(form, next) {
  const parts = [];
  const text = JSON.stringify(form).replace(/<([aluxdbw])(\d+)>/g, (_, alphabet, length) => {
    const from = ALPHABETS[alphabet];
    parts.push(Array.from({ length: Number(length) }, () => from[next(from.length)]).join(""));
    return parts.at(-1);
  });
  return { value: JSON.parse(text), parts };
}

/** Whether any eight characters in a row of a filled part are left. */
export function leaks(masked, parts) {
  return parts.some((part) =>
    Array.from({ length: Math.max(1, part.length - 7) }, (_, at) => part.slice(at, at + 8)).some((piece) =>
      masked.includes(piece),
    ),
  );
}

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n"));
const words = (text) => text.trim().split(/\s+/);

export const SECRET_FORMS = {
  "makers' prefixes": words(`
    ghp_<a36> gho_<a36> ghs_<a90> github_pat_<a22>_<a59> glpat-<w20> glrt-<w26> gldt-<a20> glptt-<x40>
    sk-ant-api03-<w93>AA sk-ant-oat01-<w60> sk-proj-<w60> sk-<a48> sk-or-v1-<x64> gsk_<a52> xai-<a80> pplx-<a48>
    r8_<a37> hf_<l34> nvapi-<w64> lsv2_pt_<x32>_<x10> AKIA<u16> ASIA<u16> AIza<w35> GOCSPX-<w28> ya29.<w140>
    xoxb-<d11>-<d12>-<a24> xoxp-<d11>-<d11>-<d12>-<x32> xoxe-1-<a100> xoxc-<d12>-<x64> npm_<a36> pypi-AgEN<w150>
    rubygems_<x48> dckr_pat_<w27> sk_live_<a24> rk_test_<a99> whsec_<a32> shpat_<x32> lin_api_<a40> ntn_<d11><a35>
    SG.<a22>.<a43> dop_v1_<x64> dapi<x32> hvs.<w95> glsa_<a32>_<x8> figd_<w40> tskey-auth-<a12>-<a32> vcp_<a24>
    sbp_<x40> PMAK-<x24>-<x34> ATATT3<w180> sntrys_<b90> AGE-SECRET-KEY-1<u58> eyJ<w20>.eyJ<w40>.<w43>
  `).map((token) => `try ${token} next`),
  "no known maker": lines(`
    take vq_live_<a32> for staging
    it wants nb_sk_<x32> now
    here you go: <a40>
    paste <a64> into the form
    <b86>==
    and "<w43>" too
    key-<x32>
    tok_<a24>
  `),
  names: [
    ...words(`
      PASSWORD PGPASSWORD SMTP_PASS REDIS_PWD db.password adminPassword ssh_passphrase client_secret JWT_SECRET
      DB_PASSWORD_2 DB_PASSWORD_PROD secretKey GITHUB_TOKEN refresh_token _authToken apikey x-api-key apiKeyProd
      SharedAccessKey ENCRYPTION_KEY credentials
    `).map((name) => `${name}=<a14>`),
    ...words("MAPS_KEY TWILIO_AUTH SENTRY_TOKEN_EU RAILS_MASTER_KEY Ocp-Apim-Subscription-Key").map(
      (name) => `${name}=<x32>`,
    ),
    ...lines(`
      Access token: <x40>
      Client secret: <a24>
      Licence key: <u24>
      HEROKU_API_KEY=<x8>-<x4>-<x4>-<x4>-<x12>
    `),
  ],
  "ways to assign": lines(`
    export DB_PASSWORD="<a16>"
    $env:API_TOKEN = '<a20>'
    password	=	<a16>
    passwd   : <a16>
    **API key**: \`<a24>\`
    | password | <a16> |
    const token: string = "<a20>";
    'secret' => '<a20>',
    token ?= <a20>
    config["password"] = "<a12>"
    setenv("API_TOKEN", "<a24>")
    define('DB_PASSWORD', '<a16>');
    {"name":"SMTP_PASSWORD","value":"<a16>"}
    {\\"client_secret\\": \\"<a20>\\"}
    env:⏎  - name: API_TOKEN⏎    value: "<a20>"
    <password><a16></password>
    <add key="ApiKey" value="<a20>" />
    password:⏎  <a16>
    ENV API_TOKEN <a24>
    machine h.test login me password <a16>
    the password is <a12>, change it soon
    the password for staging is <a12>
    set the token to <a24>
    my api key is <x32>.
    deploy --password <a12> --verbose
    deploy --api-key=<a20>
    npm config set _authToken <a24>
    api_key: ["<a24>"]
    Server=h;User Id=sa;Password=<a12>;Encrypt=true
  `),
  "values with punctuation": lines(`
    PASSWORD=a!b#<a10>
    PASSWORD=<a8>;<a8>
    PASSWORD=<a8>,<a8>
    PASSWORD=7)x{<a10>
    PASSWORD=%<a12>
    PASSWORD=*<a12>
    PASSWORD="it's <a10>"
    PASSWORD='$<a14>'
    password: "three plain <a8> words"
    password: "a\\"<a12>"
    SECRET_KEY=dev-only-2&(<a12>^<a12>
    token=<b40>
  `),
  "addresses and commands": lines(`
    smtp://me@example.test:<a16>@mail.example.test:587
    redis://:<a16>@cache.test:6379
    amqp://app:<a8>@<a8>@queue.test/v
    mongodb+srv://app:x/<a14>@db.test/a?w=1
    mysql://app:%23<a14>@db.test
    https://oauth2:<a20>@git.test/a/b.git
    https://<x32>@errors.test/42
    https://api.test/v1?key=<a24>&q=a
    https://api.test/v1?page=2&access_token=<a24>
    https://blob.test/c?sv=1&sig=<a40>%3D
    https://hooks.slack.com/services/T<u10>/B<u10>/<a24>
    https://discord.com/api/webhooks/123456789012345678/<w68>
    https://api.telegram.org/bot123456789:AA<w33>/getMe
    app:<a16>@unix(/run/db.sock)/main
    curl -s --user "ci:<a16>" https://h.test
    curl https://h.test -u <a24>:
    mysqldump -h db -u app -p'<a16>' main
    sshpass -p <a12> ssh h.test
    docker login -u ci -p <a16> registry.test
    redis-cli -h cache -a <a16> ping
    openssl rsa -passin pass:<a12> -in k.pem
    CREATE USER app IDENTIFIED BY '<a12>';
    Authorization: Bearer <a24>
    Proxy-Authorization: Basic <b24>
    -H "Authorization: token <x40>"
    X-Auth-Token: <x32>
    Cookie: theme=dark; sid=<a26>; lang=en
    Set-Cookie: _app=<x32>; Path=/; HttpOnly
    -----BEGIN RSA ${"PRIVATE"} KEY-----⏎<b64>⏎<b64>⏎-----END RSA PRIVATE KEY-----
  `),
  structures: [
    { passphrase: "green <a8> kettle" },
    { db: { password: { value: "<a12>" } } },
    { access_token: ["<a20>", "<a20>"] },
    { env: [{ key: "API_TOKEN", value: "<a20>" }] },
    { headers: { authorization: "Bearer <a20>", "X-Api-Key": "<x32>" } },
    { argv: ["run", "--client-secret", "<a16>"] },
    { "ghp_<a36>": "a token as a key" },
  ],
};

/** Only the bolder rules for a conversation's words catch these. */
export const QUOTED_SECRET_FORMS = {
  "in quotes only": lines(`
    use <x32> for the weather service
    here it is:⏎<x64>
    the signing value <x48>, thanks
    my key for the tracker: it reads <x40>
    the deploy token we got was <x8>-<x4>-4<x3>-8<x3>-<x12>
    try <u24> instead
    paste <a24> there
    The password is blue <l8> kettle
    the wifi passphrase for the lab is tall <l8> garden
    I changed the admin password to green <l8> door
    log in with password <l6>7<d3>
    the creds are admin / <l6>7<d3>
    Das Passwort ist roter <l8> Apfel
  `),
};

export const HARMLESS_FORMS = {
  "ids and hashes": lines(`
    commit <x40> and sha256:<x64>
    session <x8>-<x4>-<x4>-<x4>-<x12> ended
    20260131_101500_<x6> and ses_<x12><a14>
    rollout-2026-01-31T10-15-00-<x8>-<x4>-<x4>-<x4>-<x12>.jsonl
    toolu_01<a22> msg_01<a22> req_011<a21> call_<a24> chatcmpl-<a29>
    order 01<u24> and row <w21>
    resumed session <a32>
    {"requestId":"<a32>"}
    "integrity": "sha512-<b86>=="
    golang.org/x/text v0.3.0 h1:<b43>=
    ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI<b43> me@laptop
    key fingerprint is SHA256:<b43>
    data:image/png;base64,<b120>
    cache key: <x40>
    idempotency_key=<x32>
    the token: <x7> fixed it
    nextPageToken=<a20>
    pk_live_<a40>
  `),
  "paths and links": lines(`
    /var/folders/k3/<x30>/T/tmp.<a10>/out.txt
    /tmp/build-<a6>/-home-dev-work-<a6>/notes.md
    https://docs.example.test/document/d/<w44>/edit
    dist/assets/index-<w8>.js
    src/main/java/com/acme/AbstractSingletonProxyFactoryBean2Test.java
    PWD=/home/dev/app2 OLDPWD=/srv
    private_key: ~/.ssh/id_ed25519
    secret: deploy/k8s/secrets-v3.yaml
    password_file=/run/secrets/db1
    ssh://git@github.com/a/b and git@github.com:a/b.git
    https://h.test:8443/users/@me and http://h.test:3000?to=a@b.test
    the token: https://h.test/settings/tokens2
    secret: acme/app#12
  `),
  code: lines(`
    max_tokens=1024, min_token=2048
    token=NUMBER then token=EOF
    const token = await getToken(user2);
    password = request.form["password"]
    connect(user=name, password=db_password)
    Client(api_key=config.apiKey, token=self._token)
    api_key=os.getenv("API_KEY")
    password: z.string().min(8)
    token: string; secret: Uint8Array
    password: hashedPassword,
    bos_token="<s>" unk_token="[UNK]"
    secretName: tls-cert-v3
    imagePullSecret: registry-creds-2
    credentials: "include"
    key={item.id} key="row-12"
    if (password === confirmation) return;
    useAuthenticatedUserPreferencesQueryV2Provider
    test_refresh_token_is_rotated_after_24_hours
    npm_config_prefix and SESSLEDGER_LINK_TOKEN
    docker run -u 1000:1000 -p 8080:80 app
    mysql -u root -p main
    --- PASS: TestParseV2Header/empty_input (0.00s)
    PASS: test_upload2.sh
    imagePullSecret: "regcred" and existingSecret: "db-auth"
    docker://node:20@sha256:<x64>
    --- PASS: TestLogin2 (0.01s)
  `),
  placeholders: lines(`
    TOKEN=$GITHUB_TOKEN PASSWORD=\${DB_PASSWORD} SECRET=$(cat f)
    token: \${{ secrets.NPM_TOKEN }}
    password=<yours> api_key=YOUR_API_KEY token=your-token-here
    PASSWORD=******** TOKEN=xxxxxxxx API_KEY=sk-...
    password: "{{ vault_password }}" or %DB_PASSWORD%
    postgres://app:\${PGPASSWORD}@db.test/main
    curl -u "$USER:$TOKEN" -H "Authorization: Bearer $TOKEN"
    password=[masked credential]
  `),
  prose: lines(`
    token: expired; the password = unchanged; Bearer authentication
    the password is incorrect and the token was revoked
    rotated the token: 2026-01-31T10:00:00Z
    Authorization: required for every route
    the key is idempotency, and the secret is patience
    second pass: 12 files, all tests pass: 340/340
    add password reset and token refresh to OAuth2
    Key takeaway: v2.3.1 is out
    the author: jane2 wrote the keyboard handler
    uses a 256-bit key and a token bucket
    access_token: OAuth2 flow added
    password: Argon2id hashing, secret: AES256-GCM
  `),
};
