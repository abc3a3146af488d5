# shellcheck shell=bash
# What the scripts in servers/ are written with. Each of them runs in an empty folder
# of its own, and may use $root, $tls, $user, $password, $password_hash and $unpacked.

server_pids=()
server_ports=()
server_logs=()

# is_listening PORT
is_listening() {
    local hex
    printf -v hex %04X "$1"
    grep -qsE ":$hex 0+:0000 0A " /proc/net/tcp /proc/net/tcp6
}

# take_port VARIABLE...: sets each to a free port. The ports lie below those that the
# kernel hands out, and a lock held until we exit keeps other runs off them.
take_port() {
    local locks=/tmp/anyget-lab-ports variable candidate lock
    mkdir -p $locks
    for variable; do
        while true; do
            candidate=$((20000 + RANDOM % 1000))
            exec {lock}>$locks/$candidate
            if flock --nonblock "$lock" && ! is_listening $candidate; then break; fi
            exec {lock}>&-
        done
        printf -v "$variable" %d $candidate
    done
}

# serve PORT [VARIABLE=VALUE...] COMMAND...: starts a server that will listen on PORT.
serve() {
    local log=$PWD/$1.log
    server_ports+=("$1")
    server_logs+=("$log")
    shift
    setsid env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@" </dev/null &>"$log" &
    server_pids+=($!)
    disown
}

# serve_inetd PORT PROGRAM: runs PROGRAM on each connection, as inetd would.
serve_inetd() {
    serve "$1" socat "TCP4-LISTEN:$1,bind=127.0.0.1,fork,reuseaddr,backlog=128" "EXEC:$2,nofork"
}

# with_ftp_account: prints the variables that give one process an `ftp` user whose home
# is the served folder, so that the machine's accounts stay as they are.
with_ftp_account() {
    printf '%s\n' "ftp:x:65533:65534::$root:/bin/false" \
        "nobody:x:65534:65534::/nonexistent:/bin/false" >passwd
    printf '%s\n' LD_PRELOAD=libnss_wrapper.so \
        "NSS_WRAPPER_PASSWD=$PWD/passwd" NSS_WRAPPER_GROUP=/etc/group
}

# Waits until every server started so far listens, and fails if one can't.
await_servers() {
    local i deadline=$((SECONDS + 60))
    for i in "${!server_pids[@]}"; do
        until is_listening "${server_ports[i]}"; do
            if ! kill -0 "${server_pids[i]}" 2>/dev/null || ((SECONDS > deadline)); then
                cat "${server_logs[i]}" >&2
                die "$(basename "${server_logs[i]%/*}") did not start"
            fi
            sleep 0.05
        done
    done
}

# Follows parentage, because FTP and telnet sessions leave their process group.
# Freezing a process first keeps it from forking behind our back.
kill_tree() {
    local child
    kill -STOP "$1" 2>/dev/null || return 0
    for child in $(pgrep --parent "$1"); do kill_tree "$child"; done
    kill -KILL "$1" 2>/dev/null || true
}

# Only our own children count: the id of a server that has died may be another's by now.
stop_servers() {
    local child
    for child in $(pgrep --parent $$); do
        if [[ " ${server_pids[*]} " == *" $child "* ]]; then kill_tree "$child"; fi
    done
}
