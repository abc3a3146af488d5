# shellcheck shell=bash
take_port port

# Stands in for login(1), on a pty. It tells what the client negotiated and runs no command but sz.
cat >login <<'SCRIPT'
#!/bin/sh
# telnetd starts this before it asks for the window's size. A client may also refuse to tell it.
for _ in $(seq 100); do
    [ "$(stty size)" = "0 0" ] || break
    sleep 0.05
done
echo "Welcome to the lab. user=$USER term=$TERM size=$(stty size)"
while printf 'lab> ' && read -r line; do
    case $line in
        size) echo "size=$(stty size)" ;;
        bytes) printf 'bytes=\377\260\261\262\n' ;;
        # With its process id, so that a test can signal it.
        'sz '*) (set -f; sh -c 'echo "pid=$$;"; exec sz "$@"' sz ${line#sz }) ;;
        quit) break ;;
        *) printf 'You said: %s\n' "$line" ;;
    esac
done
echo Goodbye.
# telnetd drops the output that it has not yet read when its child exits.
sleep 1
SCRIPT
cat >serve <<SCRIPT
#!/bin/sh
exec $unpacked/usr/sbin/telnetd -h --accept-env=USER -E $PWD/login
SCRIPT
chmod +x login serve
serve_inetd "$port" ./serve

export ANYGET_TELNETD=telnet://127.0.0.1:$port
