# shellcheck shell=bash
take_port port

sed -e "s|^port = .*|port = $port\ninterface = 127.0.0.1\nservername = 127.0.0.1|" \
    -e "s|^root = .*|root = $root|" \
    -e '/^pidfile = /d' \
    -e 's|^usechroot = .*|usechroot = no|' \
    -e 's|^logmethod = .*|logmethod = none|' \
    -e 's|^cachetime = .*|cachetime = 0|' \
    "$unpacked/etc/pygopherd/pygopherd.conf" >pygopherd.conf
# As root it would write its menu caches into the served tree.
serve "$port" "PYTHONPATH=$unpacked/usr/lib/python3/dist-packages" \
    setpriv --reuid=nobody --regid=nogroup --clear-groups \
    "$unpacked/usr/sbin/pygopherd" pygopherd.conf

export ANYGET_PYGOPHERD=gopher://127.0.0.1:$port
