//! The same line run by curl and by anyget on the same server: output, files and exit code agree.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::lab;

/// Lines as scripts and install pages have them. `fetch` stands for either tool.
const EVERYDAY: &str = r#"
fetch $NGINX/hello.txt
fetch -fsSL $NGINX/redirect?to=/hello.txt
fetch -fsSLO $NGINX/binary.bin
fetch -sS -o out.bin $VSFTPD/binary.bin
fetch -O $NGINX/hello.txt -O $NGINX/dots.txt
fetch --create-dirs -o a/b/c.txt $NGINX/hello.txt
fetch --proto =https --tlsv1.2 -sSf --cacert $CA $NGINX_TLS/hello.txt
fetch -k -L -# -o out $NGINX_TLS/binary.bin
fetch -s -o /dev/null -w '%{http_code}\n' $NGINX/hello.txt
fetch -sL -o /dev/null -w '%{url_effective} %{num_redirects}\n' $NGINX/redirect?to=/hello.txt
fetch -sf -o out -w '%{http_code} %{exitcode}' $NGINX/absent
fetch -si $NGINX/hello.txt
fetch -sL -D - -o /dev/null $NGINX/redirect?to=/hello.txt
fetch -s -D headers.txt -o out $NGINX/hello.txt
fetch -s --fail-with-body $NGINX/absent
fetch -sL -c jar $NGINX/login && fetch -s -b jar $NGINX/heard
fetch -s -b 'a=1; b=2' $NGINX/heard
fetch -s -u $LOGIN $NGINX/members/minutes.txt
fetch -s --digest -u $LOGIN $LIGHTTPD/md5/hello.txt
fetch -s -H 'Authorization: Bearer abc' -H 'X-Test: 1' -X GET $NGINX/heard
fetch -s -A Mozilla/5.0 -e http://www.example/ $NGINX/heard
fetch -s --compressed $NGINX/gzip/pub/files/long.txt
fetch -sG --data-urlencode 'q=a b&c' -d page=2 $NGINX/heard
head -c 1000 $ROOT/binary.bin >binary.bin; fetch -s -C - -O $NGINX/binary.bin
fetch -s -r 0-99 $NGINX/binary.bin
fetch -sf --retry 3 --retry-delay 1 --retry-max-time 30 --retry-connrefused -O $NGINX/hello.txt
fetch -s --connect-timeout 5 -m 20 --speed-limit 100 --speed-time 10 -O $NGINX/binary.bin
fetch -sR -z out -o out $NGINX/hello.txt; fetch -s -z out -o again $NGINX/hello.txt
fetch -s --etag-compare tag --etag-save tag -o one $NGINX/hello.txt; fetch -s --etag-compare tag $NGINX/hello.txt
fetch -s --cacert $CA --resolve www.example:${NGINX_TLS##*:}:127.0.0.1 https://www.example:${NGINX_TLS##*:}/heard
fetch -s --cacert $CA --cert $TLS/cert.pem --key $TLS/key.pem $NGINX_MUTUAL/heard
fetch -s -x $TINYPROXY_LOGIN -U $LOGIN $NGINX/heard
fetch -s --socks5-hostname ${MICROSOCKS#*//} $NGINX/heard
fetch -s --ssl-reqd --cacert $CA -O $VSFTPD_EXPLICIT/hello.txt
fetch -s -P - -O $VSFTPD/binary.bin
printf 'url = "%s"\noutput = "out"\nsilent\n' $NGINX/hello.txt >config; fetch -q -K config
fetch -sg "$NGINX/heard?a[1]={b}"
fetch -sZ --remote-name-all $NGINX/hello.txt $NGINX/dots.txt $VSFTPD/binary.bin
"#;

const SCRIPTS: &str = r#"
fetch -s -o out -w '%{content_type}|%{size_download}|%{size_header}|%{filename_effective}|%{http_version}|%{scheme}|%{method}|%{urlnum}|%{url}|%{remote_ip}:%{remote_port}|%{num_connects}|%{num_headers}|%{errormsg}|%header{etag}|%%\t%' $NGINX/hello.txt
fetch -s -o /dev/null -w '%{time_total} %{time_starttransfer} %{time_connect} %{time_namelookup}' $NGINX/hello.txt | tr 0-9 9
fetch -s -o /dev/null -w '%{json}' $NGINX/hello.txt | grep -oE '"(http_code|size_download|redirect_url)":[^,]*'
fetch -s --compressed -o out -w '%{size_download}' $NGINX/gzip/pub/files/long.txt
fetch -s -o out -w '%{size_download} %{scheme}' $VSFTPD/binary.bin
fetch -s --no-location -w '%{http_code} %{redirect_url}' $NGINX/redirect?to=/hello.txt
printf '%s\n' 'code=' '%{response_code}\n' >format; fetch -s -w @format $NGINX/hello.txt $NGINX/dots.txt
fetch -sf -w '%{onerror}%{stderr}failed %{urlnum}' $NGINX/hello.txt $NGINX/absent 2>messages
fetch -s -w '%{http_code}\n' -o a $NGINX/hello.txt -o - $NGINX/dots.txt -o c $NGINX/odd/empty.txt
fetch -s --include -L -o out $NGINX/redirect?to=/hello.txt
fetch -si -k $NGINX_TLS/hello.txt
fetch -si -k $NGINX_TLS_HTTP1/hello.txt
fetch -sI -i $NGINX/hello.txt
fetch -sf -D headers $NGINX/absent
fetch -s --fail-with-body -o out $NGINX/absent
fetch -s --no-fail -i $NGINX/absent
fetch -sf --no-fail -o out -w '%{http_code}' $NGINX/absent
fetch -sf --fail-early -O $NGINX/hello.txt -O $NGINX/absent -O $NGINX/dots.txt
fetch -s --url $NGINX/hello.txt $NGINX/dots.txt --url $NGINX/hello.txt
fetch -s -H 'X-Test: 1' $NGINX/heard --next -s -o out $NGINX/heard
printf '%s\n' '# A note' '-s' '--header "X-Test: a\"b"' 'referer: here' "url=$NGINX/heard" | fetch -K -
fetch -sSf --stderr log $NGINX/absent 2>other; test -s log && rm log
fetch -s -s -L -L -A a -A b -N --no-progress-meter --compressed --no-compressed --max-redirs -1 $NGINX/heard
fetch -s -o a -o spare $NGINX/hello.txt
"#;

const LOGINS: &str = r#"
fetch -sL -b '' $NGINX/login
fetch -sL -b jar -c jar -o out $NGINX/login; fetch -s -j -b jar -b own=1 $NGINX/heard
fetch -sL -c jar $NGINX/login $NGINX/logout
fetch -sL -b '' -o one $NGINX/login -o two $NGINX/heard --next -s -b '' $NGINX/heard
fetch -sL -c jar -o out $NGINX/login; fetch -sL -b jar $NGINX/redirect?to=http://localhost:${NGINX##*:}/heard
fetch -sf --anyauth -u $LOGIN $LIGHTTPD/sha256/hello.txt?a=b $NGINX/members/minutes.txt
fetch -sf --digest -u nobody:wrong $LIGHTTPD/md5/hello.txt
fetch -sf --digest -u $LOGIN $NGINX/members/minutes.txt
fetch -s --anyauth -u $LOGIN $NGINX/heard
fetch -s --basic -u $LOGIN $NGINX/heard
fetch -sL --oauth2-bearer abc $NGINX/heard $NGINX/redirect?to=http://localhost:${NGINX##*:}/heard
fetch -s --location-trusted -u $LOGIN $NGINX/redirect?to=http://localhost:${NGINX##*:}/heard
fetch -s --netrc-optional $NGINX/heard
cat $TLS/key.pem $TLS/cert.pem >both; fetch -sk -E both --http1.1 $NGINX_MUTUAL/heard
fetch -sk --ssl-reqd --cert $TLS/cert.pem --key $TLS/key.pem $VSFTPD_MUTUAL/hello.txt
fetch -sk --cert $TLS/cert.pem --key $TLS/ca.key $NGINX_MUTUAL/heard
fetch -sk --cert absent $NGINX_MUTUAL/heard
"#;

const FTP: &str = r#"
fetch -s -P - $VSFTPD_PORT_ONLY/hello.txt $VSFTPD_PORT_ONLY/dots.txt
fetch -s -P 127.0.0.1 --disable-eprt -r 1000- $PROFTPD/binary.bin
fetch -s -P - $VSFTPD_IPV6/hello.txt -g
fetch -s -P - $VSFTPD/absent
fetch -s -P - -l $VSFTPD/pub/files/
fetch -s -P - --ftp-pasv $VSFTPD/hello.txt
fetch -s --ftp-method nocwd $VSFTPD_NO_CWD/pub/geret/presentation.txt
fetch -sv --ftp-method singlecwd $VSFTPD/pub/geret/presentation.txt 2>&1 | grep -o '> CWD [a-z/]*'
fetch -sv -B $PROFTPD/hello.txt 2>&1 | grep -o -e '> TYPE A' -e Hello.*
fetch -sk --ssl $VSFTPD_EXPLICIT/hello.txt $VSFTPD/hello.txt $NGINX/hello.txt
"#;

const WHAT_TO_FETCH: &str = r#"
fetch -s -C 6 $NGINX/hello.txt $VSFTPD/hello.txt
fetch -s -C 6 -o out $NGINX/hello.txt
head -c 100000 $ROOT/binary.bin >out; fetch -s -C 100000 -o out $VSFTPD/binary.bin
fetch -s -z '1 Jan 2030' $NGINX/hello.txt $VSFTPD/hello.txt
fetch -s -z 20010101 $NGINX/hello.txt $VSFTPD/hello.txt
fetch -s -z '-1 Jan 2030' $NGINX/hello.txt $VSFTPD/hello.txt
fetch -s -z -20010101 $VSFTPD/hello.txt
fetch -s -m 0.5 --remove-on-error -o out $NGINX/slow/binary.bin
fetch -sL -e 'http://www.example/;auto' $NGINX/heard $NGINX/redirect?to=/heard
printf 'X-Test: one\r\n\nReferer: two\n' >headers; fetch -s -H @headers $NGINX/heard
fetch -s --tr-encoding $NGINX/heard
fetch -s --compressed -w '%header{content-encoding}' $LIGHTTPD/pub/files/long.txt
"#;

const NETWORK: &str = r#"
fetch -sSf --retry 2 --retry-delay 1 --retry-all-errors -v $NGINX/absent 2>&1 | grep -c '> GET'
fetch -sSf --retry 9 --retry-delay 2 --retry-max-time 1 -v $NGINX/busy 2>&1 | grep -c '> GET'
fetch -s -Y 10000000 -y 1 -o /dev/null $NGINX/slow/binary.bin
fetch -s --resolve '*':${NGINX##*:}:127.0.0.1 http://www.example:${NGINX##*:}/heard
fetch -s --socks5 ${MICROSOCKS_LOGIN#*//} -U $LOGIN $NGINX/heard
fetch -sv -p -x $TINYPROXY $NGINX/hello.txt 2>&1 | grep -c -e '> GET /hello.txt' -e '^< Via'
fetch -s --http1.0 $NGINX/heard
fetch -sk --http1.1 $NGINX_TLS/heard
fetch -sk --http1.1 --http2 --tlsv1.3 $NGINX_TLS/heard
fetch -sk --tlsv1.3 $NGINX_MUTUAL/heard
mkdir trusted; cp $CA trusted; openssl rehash trusted; fetch -s --capath trusted $NGINX_TLS/hello.txt
"#;

#[test]
fn everyday_lines_agree() {
    assert_all_agree(EVERYDAY);
}

#[test]
fn flags_for_scripts_agree() {
    assert_all_agree(SCRIPTS);
}

#[test]
fn cookies_and_logins_agree() {
    assert_all_agree(LOGINS);
}

#[test]
fn ftp_flags_agree() {
    assert_all_agree(FTP);
}

/// curl 7.88 stalls on this line and fails.
#[test]
fn active_mode_works_with_tls() {
    let url = lab::url("VSFTPD_EXPLICIT", "/binary.bin");
    let ran = lab::anyget(["-k", "-P", "-", "--ssl-reqd", &url]);
    assert_eq!(ran.bytes(), lab::fixture("binary.bin"));
}

/// curl 7.88 writes the cookie back, since it was in the file of `-b`.
#[test]
fn a_cookie_that_the_server_ends_leaves_the_jar() {
    let line = "fetch -s -c jar $NGINX/login; fetch -s -b jar -c jar $NGINX/logout";
    let jar = &observe(&anyget(), line).files["jar"];
    assert!(jar.contains("lasting") && !jar.contains("session"), "{jar}");
}

#[test]
fn conditions_and_headers_agree() {
    assert_all_agree(WHAT_TO_FETCH);
}

#[test]
fn network_flags_agree() {
    assert_all_agree(NETWORK);
}

#[test]
fn glob_expands_what_curl_expands_by_default() {
    let line =
        r#"fetch -s ${GLOB-} -o '#1-#2' "$NGINX/heard?{a,b}=[08-12:2]" "$NGINX/heard?[x-z]""#;
    let ours = observe(&anyget(), &line.replace("${GLOB-}", "--glob"));
    assert_eq!(ours, observe("curl", line));
    assert_eq!(ours.files.len(), 6);
}

#[derive(Debug, PartialEq)]
struct Observed {
    code: Option<i32>,
    output: String,
    files: BTreeMap<String, String>,
}

fn assert_all_agree(lines: &str) {
    let mut differences = String::new();
    for line in lines.trim().lines() {
        let (theirs, ours) = (observe("curl", line), observe(&anyget(), line));
        assert!(
            !matches!(theirs.code, Some(2 | 3 | 6 | 7 | 127)),
            "curl can't run {line}"
        );
        if theirs != ours {
            let [theirs, ours] = [theirs, ours].map(|it| format!("{it:?}"));
            differences += &format!("{line}\n  curl:   {theirs:.700}\n  anyget: {ours:.700}\n");
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
}

fn anyget() -> String {
    lab::command().get_program().to_str().unwrap().to_owned()
}

fn observe(tool: &str, line: &str) -> Observed {
    let folder = tempfile::tempdir().unwrap();
    let servers = std::env::vars()
        .filter_map(|(name, value)| Some((name.strip_prefix("ANYGET_")?.to_owned(), value)));
    let ran = Command::new("bash")
        .args([
            "-c",
            &format!(r#"set -fu; fetch() {{ "$TOOL" "$@"; }}; {line}"#),
        ])
        .current_dir(&folder)
        .stdin(Stdio::null())
        .env_clear()
        .envs(servers)
        .envs([
            ("TOOL", tool),
            ("PATH", "/usr/bin:/bin"),
            ("LOGIN", &lab::login()),
        ])
        .env("HOME", folder.path())
        .env("TLS", Path::new(&lab::ca()).parent().unwrap())
        .output()
        .unwrap();
    Observed {
        code: ran.status.code(),
        output: comparable(&ran.stdout),
        files: files_in(folder.path()),
    }
}

fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let file = |entry: fs::DirEntry| {
        let content = match entry.path().is_dir() {
            true => format!("{:?}", files_in(&entry.path())),
            false => comparable(&fs::read(entry.path()).unwrap()),
        };
        (entry.file_name().into_string().unwrap(), content)
    };
    folder
        .read_dir()
        .unwrap()
        .map(Result::unwrap)
        .map(file)
        .collect()
}

/// The bytes, less the time of a reply and the comments in which a cookie jar names its writer.
fn comparable(bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let varies = |line: &[u8]| {
        [&b"Date: "[..], b"date: ", b"# "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    lines
        .filter(|line| !varies(line))
        .map(|line| line.escape_ascii().to_string())
        .collect()
}
