# shellcheck shell=bash
take_port port

mapfile -t account < <(with_ftp_account)
# Anonymous only, no name look-ups, no syslog.
serve "$port" "${account[@]}" "$unpacked/usr/sbin/pure-ftpd" \
    -S "127.0.0.1,$port" -4 -e -H -f none -g "$PWD/pid"

export ANYGET_PUREFTPD=ftp://127.0.0.1:$port
