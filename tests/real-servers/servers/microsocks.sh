# shellcheck shell=bash
take_port open login

# It calls from 127.0.0.2, so a server can tell that a request came through it.
microsocks=("$unpacked/usr/bin/microsocks" -i 127.0.0.1 -b 127.0.0.2)
serve "$open" "${microsocks[@]}" -p "$open"
serve "$login" "${microsocks[@]}" -p "$login" -u "$user" -P "$password"

export ANYGET_MICROSOCKS=socks5://127.0.0.1:$open
export ANYGET_MICROSOCKS_LOGIN=socks5://127.0.0.1:$login
