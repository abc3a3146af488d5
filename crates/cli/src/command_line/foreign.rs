//! The flags of curl and wget that anyget lacks. clap would suggest one of ours that only looks alike.

use anyget::{Error, ErrorKind, Result};

use crate::args::FetchArgs;

const ONLY_FETCHES: &str = "anyget only fetches, and sends or changes nothing";

/// Flags, and what to say after "there is no FLAG".
const EXPLAINED: &[(&str, &str)] = &[
    (
        "-F -T -a -Q --form --form-string --form-escape --upload-file --append --quote --data-ascii \
         --data-binary --data-raw --post-data --post-file --body-data --body-file --method --post301 \
         --post302 --post303 --ftp-create-dirs --crlf --mail-auth --mail-from --mail-rcpt \
         --mail-rcpt-allowfails --expect100-timeout",
        ONLY_FETCHES,
    ),
    (
        "--ntlm --ntlm-wb --negotiate --krb --delegation --aws-sigv4 --service-name",
        "anyget logs in by --basic, --digest, --oauth2-bearer or --cert",
    ),
    (
        "--proxy-ntlm --proxy-negotiate --proxy-digest --proxy-anyauth --proxy-basic --proxy-password",
        "-U USER:PASSWORD logs in to a proxy, as Basic",
    ),
    (
        "--socks4 --socks4a --preproxy --proxy1.0",
        "-x takes one HTTP or SOCKS5 proxy",
    ),
    (
        "--cert-type --key-type --pass --certificate --certificate-type --private-key --private-key-type",
        "--cert and --key take PEM files that are not encrypted",
    ),
    (
        "-2 -3 --sslv2 --sslv3 --secure-protocol",
        "anyget speaks TLS 1.2 and 1.3, and --tlsv1.3 demands the later",
    ),
    (
        "--http3 --http3-only --http2-prior-knowledge",
        "anyget speaks HTTP/1, and HTTP/2 to a TLS server that offers it",
    ),
    (
        "--trace --trace-ascii --trace-time --trace-ids --trace-config --debug",
        "-v traces the commands and replies",
    ),
    ("-M --manual", "`anyget man` prints the manual"),
    (
        "-t --telnet-option",
        "--term sets the terminal type, and --retry N is wget's -t",
    ),
    ("--url-query", "use -G with --data-urlencode"),
    (
        "--rate --random-wait",
        "--mirror has --wait, and --limit-rate slows a transfer",
    ),
    (
        "--recursive --page-requisites --no-parent --force-directories",
        "--mirror copies all that lies under a URL",
    ),
    ("--level", "use --mirror with --depth"),
    ("--domains", "use --mirror with --span-hosts"),
    (
        "--no-host-directories --cut-dirs --no-directories",
        "use --mirror with --strip-prefix",
    ),
    (
        "--accept-regex --reject-regex --include-directories --exclude-directories",
        "use --mirror with --accept or --reject",
    ),
    (
        "-- --output-document",
        "-o FILE names the file, and content goes to standard output by default",
    ),
    ("--directory-prefix", "use --output-dir"),
    ("--continue --start-pos", "use -C - or -C N"),
    ("--quiet", "use -s"),
    ("--tries", "use --retry"),
    ("--waitretry", "use --retry-delay"),
    ("--retry-on-http-error", "use --retry-all-errors"),
    (
        "--timeout --read-timeout --dns-timeout",
        "use --connect-timeout, --idle-timeout or -m",
    ),
    ("--timestamping", "use -z FILE with -R"),
    ("--spider", "use -I"),
    ("--server-response --save-headers", "use -D or -i"),
    ("--content-disposition --trust-server-names", "use -J"),
    ("--content-on-error", "use --fail-with-body"),
    ("--no-check-certificate", "use -k"),
    (
        "--ca-certificate --ca-directory",
        "use --cacert or --capath",
    ),
    (
        "--load-cookies --save-cookies --keep-session-cookies",
        "-b reads a cookie file, and -c writes one",
    ),
    (
        "--password --http-user --http-password --ftp-user --ftp-password --ask-password",
        "use -u USER:PASSWORD",
    ),
    ("--max-redirect", "use --max-redirs"),
    ("--no-proxy", "use --noproxy '*'"),
    ("--no-passive-ftp", "use -P -"),
    ("--inet4-only --inet6-only --prefer-family", "use -4 or -6"),
    ("--compression", "use --compressed"),
    ("--output-file --append-output", "use --stderr"),
    ("--https-only", "use --proto =https"),
    ("--warc-file", "use --warc"),
];

const CURLS: &str = "--abstract-unix-socket --alt-svc --ca-native --cert-status --ciphers \
    --compressed-ssh --create-file-mode --crlfile --curves --disallow-username-in-url --dns-interface \
    --dns-ipv4-addr --dns-ipv6-addr --dns-servers --doh-cert-status --doh-insecure --doh-url \
    --dump-ca-embed --ech --egd-file --engine --false-start --follow --ftp-alternative-to-user \
    --ftp-pret --ftp-ssl-ccc --ftp-ssl-ccc-mode --ftp-ssl-control --happy-eyeballs-timeout-ms \
    --haproxy-clientip --haproxy-protocol --hostpubmd5 --hostpubsha256 --hsts --ignore-content-length \
    --interface --ip-tos --ipfs-gateway --keepalive --keepalive-cnt --keepalive-time --libcurl \
    --local-port --login-options --metalink --mptcp --alpn --npn --sessionid --out-null \
    --parallel-immediate --path-as-is --pinnedpubkey --proto-default --pubkey --random-file \
    --request-target --sasl-authzid --sasl-ir --sigalgs --socks5-basic --socks5-gssapi \
    --socks5-gssapi-nec --socks5-gssapi-service --ssl-allow-beast --ssl-auto-client-cert \
    --ssl-no-revoke --ssl-revoke-best-effort --ssl-sessions --styled-output --suppress-connect-headers \
    --tcp-fastopen --tcp-nodelay --tftp-blksize --tftp-no-options --tls-earlydata --tls-max \
    --tls13-ciphers --tlsauthtype --tlspassword --tlsuser --unix-socket --variable --vlan-priority --xattr";

const WGETS: &str = "--adjust-extension --auth-no-challenge --background --backup-converted --backups \
    --base --bind-address --cache --convert-file-only --cookies --crl-file --default-page --delete-after \
    --dns-cache --exclude-domains --execute --follow-ftp --follow-tags --force-html --hsts-file \
    --http-keep-alive --if-modified-since --ignore-case --ignore-length --ignore-tags --iri \
    --local-encoding --no-config --preserve-permissions --progress --protocol-directories --quota \
    --regex-type --rejected-log --relative --remote-encoding --remove-listing --report-speed \
    --restrict-file-names --retr-symlinks --show-progress --strict-comments --unlink --use-askpass \
    --use-server-timestamps";

/// Fails if a flag that anyget does not define is one of curl's or wget's.
pub(super) fn refuse(flag: &str) -> Result<()> {
    let positive = flag.replacen("--no-", "--", 1);
    let has = |list: &str| list.split(' ').any(|it| it == flag || it == positive);
    let starts = |starts: [&str; 2]| starts.iter().any(|start| positive.starts_with(start));
    let message = if let Some((_, advice)) = EXPLAINED.iter().find(|row| has(row.0)) {
        // In wget's `-qO-`, the last dash is read as a letter.
        let flag = if flag == "--" { "-O-" } else { flag };
        format!("there is no {flag}: {advice}")
    } else if has(CURLS) || starts(["--proxy-", "--expand-"]) {
        format!("{flag} is a flag of curl's that anyget does not have")
    } else if has(WGETS) || starts(["--warc-", "--ftps-"]) {
        format!("{flag} is a flag of wget's that anyget does not have")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Usage, message))
}

/// Fails on the flags that we take only as far as they still make a fetch.
pub(super) fn refuse_sending(args: &FetchArgs) -> Result<()> {
    let message = match args.habits.method.as_deref() {
        _ if !args.http.query.is_empty() && !args.http.get => {
            format!("there is no -d without -G, which puts the data into the query: {ONLY_FETCHES}")
        }
        Some("HEAD") if !args.request.head => "there is no -X HEAD: use -I".to_owned(),
        Some(method) if !matches!(method, "GET" | "HEAD") => {
            format!("there is no -X {method}: {ONLY_FETCHES}")
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::Usage, message))
}
