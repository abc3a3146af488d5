# shellcheck shell=bash
take_port feed open login secure

bin=$unpacked/usr/lib/news/bin
inn=("INNCONF=$PWD/inn.conf" INN_HOSTNAME=news.lab.test "LD_LIBRARY_PATH=$unpacked/usr/lib/news")

{
    for path in news archive articles control db etc filter http incoming log outgoing \
        overview run spool tmp; do
        echo "path$path: $PWD"
    done
    # xrefslave lets the feed choose the articles' numbers, and so leave gaps.
    cat <<CONF
pathbin: $bin
pathhost: news.lab.test
domain: lab.test
mta: "/bin/true %s"
hismethod: hisv6
ovmethod: tradindexed
artcutoff: 0
maxartsize: 0
nnrpdloadlimit: 0
xrefslave: true
nnrpdposthost: 127.0.0.1
nnrpdpostport: $feed
tlscapath: $PWD
tlscertfile: $PWD/cert.pem
tlskeyfile: $PWD/key.pem
CONF
} >inn.conf

printf '%s 0000000000 0000000001 y\n' control control.cancel junk \
    misc.binaries.broken misc.binaries.whole misc.bulk misc.empty rec.gardening rec.gardening.roses >active
printf '%s\t%s\n' \
    misc.bulk 'Five hundred articles.' \
    misc.empty 'Nothing has been posted here.' \
    rec.gardening 'Gardens, and what grows in them.' >newsgroups
printf '%s\n' 'ME:*::' 'nobody:!*:Tf:' >newsfeeds
printf '%s\n' 'peer ME {' 'hostname: "127.0.0.1"' '}' >incoming.conf
printf '%s\n' 'method tradspool {' 'newsgroups: *' 'class: 0' '}' >storage.conf
echo "$user:$password_hash" >passwd
touch history active.times
cp "$tls/cert.pem" "$tls/key.pem" .

# readers HOW: a readers.conf that lets whoever is identified by HOW read every group.
readers() {
    printf '%s\n' 'auth all {' 'hosts: *' "$1" '}' 'access all {' 'users: *' 'read: *' '}'
}
readers 'default: reader' >readers.conf
readers "auth: \"$bin/auth/passwd/ckpasswd -f $PWD/passwd\"" >readers-login.conf

chown -R news:news .
env "${inn[@]}" "$bin/makedbz" -i -o -s 10000
serve "$feed" "${inn[@]}" "$bin/innd" -d -4 127.0.0.1 -P "$feed"
await_servers
"$here/feed-news" "$feed" "$lab/articles"
# innd keeps the groups' counts in memory until it is told to write them.
env "${inn[@]}" "$bin/ctlinnd" -s -t 60 pause 'all fed'

nnrpd=("${inn[@]}" "$bin/nnrpd" -D -f -n -4 127.0.0.1)
serve "$open" "${nnrpd[@]}" -p "$open"
serve "$login" "${nnrpd[@]}" -p "$login" -c "$PWD/readers-login.conf"
serve "$secure" "${nnrpd[@]}" -p "$secure" -S

export ANYGET_ARTICLES=$lab/articles
export ANYGET_INN=nntp://127.0.0.1:$open
export ANYGET_INN_LOGIN=nntp://127.0.0.1:$login
export ANYGET_INN_TLS=nntps://127.0.0.1:$secure
