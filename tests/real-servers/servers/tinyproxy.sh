# shellcheck shell=bash
take_port open login

printf '%s\n' '^127\.0\.0\.1$' '^localhost$' >allowed-hosts

# start_tinyproxy PORT SETTING...
# It calls from 127.0.0.3, so a server can tell that a request came through it.
start_tinyproxy() {
    printf '%s\n' "Port $1" "${@:2}" 'Listen 127.0.0.1' 'Bind 127.0.0.3' 'Timeout 60' \
        "Filter \"$PWD/allowed-hosts\"" 'FilterDefaultDeny Yes' >"$1.conf"
    serve "$1" "$unpacked/usr/bin/tinyproxy" -d -c "$1.conf"
}
start_tinyproxy "$open"
start_tinyproxy "$login" "BasicAuth $user $password"

export ANYGET_TINYPROXY=http://127.0.0.1:$open
export ANYGET_TINYPROXY_LOGIN=http://127.0.0.1:$login
