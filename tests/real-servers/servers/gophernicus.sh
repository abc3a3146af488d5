# shellcheck shell=bash
take_port plain secure

# -h and -p only set what menus say; the -n options allow root and turn off shared state.
for port in "$plain" "$secure"; do
    cat >"serve-$port" <<SCRIPT
#!/bin/sh
exec $unpacked/usr/sbin/gophernicus -h 127.0.0.1 -p $port -r $root -nr -nm -ns -nv -nu
SCRIPT
    chmod +x "serve-$port"
done
serve_inetd "$plain" "./serve-$plain"
serve "$secure" socat -t 60 \
    "OPENSSL-LISTEN:$secure,bind=127.0.0.1,fork,reuseaddr,backlog=128,verify=0,cert=$tls/cert.pem,key=$tls/key.pem" \
    "EXEC:./serve-$secure"

export ANYGET_GOPHERNICUS=gopher://127.0.0.1:$plain
export ANYGET_GOPHERNICUS_TLS=gophers://127.0.0.1:$secure
