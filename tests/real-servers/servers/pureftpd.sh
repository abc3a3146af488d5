# shellcheck shell=bash
take_port port limited

mapfile -t account < <(with_ftp_account)
# Anonymous only, no name look-ups, no syslog.
serve "$port" "${account[@]}" "$unpacked/usr/sbin/pure-ftpd" -z \
    -S "127.0.0.1,$port" -4 -e -H -f none -g "$PWD/pid"
serve "$limited" "${account[@]}" "$unpacked/usr/sbin/pure-ftpd" -z \
    -S "127.0.0.1,$limited" -4 -e -H -f none -g "$PWD/limited.pid" -L 5:1

export ANYGET_PUREFTPD=ftp://127.0.0.1:$port
export ANYGET_PUREFTPD_LIMITED=ftp://127.0.0.1:$limited
