# shellcheck shell=bash
take_port port

# It refuses to tunnel, as the packaged settings do for any port but 443. Its worker is the user `proxy`.
chown proxy .
cat >squid.conf <<CONF
http_port 127.0.0.1:$port
visible_hostname proxy.lab.test
acl lab dstdomain -n 127.0.0.1
http_access deny CONNECT
http_access allow lab
http_access deny all
cache deny all
access_log none
cache_log $PWD/cache.log
pid_filename none
netdb_filename none
pinger_enable off
dns_nameservers 127.0.0.1
unlinkd_program $unpacked/usr/lib/squid/unlinkd
logfile_daemon $unpacked/usr/lib/squid/log_file_daemon
mime_table $unpacked/usr/share/squid/mime.conf
icon_directory $unpacked/usr/share/squid/icons
error_directory $unpacked/usr/share/squid-langpack/templates
CONF
serve "$port" "$unpacked/usr/sbin/squid" -N -n "lab$port" -f "$PWD/squid.conf"

export ANYGET_SQUID=http://127.0.0.1:$port
