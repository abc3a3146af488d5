# shellcheck shell=bash
take_port plain explicit implicit ipv6 crowded no_cwd active mutual single

mkdir empty
mapfile -t account < <(with_ftp_account)

# configure_vsftpd PORT SETTING...
configure_vsftpd() {
    printf '%s\n' "listen_port=$1" "${@:2}" background=NO anonymous_enable=YES \
        "secure_chroot_dir=$PWD/empty" seccomp_sandbox=NO max_per_ip=0 \
        isolate=NO isolate_network=NO >"$1.conf"
}

start_vsftpd() {
    configure_vsftpd "$@"
    serve "$1" "${account[@]}" "$unpacked/usr/sbin/vsftpd" "$PWD/$1.conf"
}

on_ipv4=(listen=YES listen_address=127.0.0.1)
tls_only=(
    ssl_enable=YES allow_anon_ssl=YES force_anon_logins_ssl=YES force_anon_data_ssl=YES
    require_ssl_reuse=YES ssl_ciphers=HIGH
    "rsa_cert_file=$tls/cert.pem" "rsa_private_key_file=$tls/key.pem"
)
start_vsftpd "$plain" "${on_ipv4[@]}"
start_vsftpd "$explicit" "${on_ipv4[@]}" "${tls_only[@]}"
start_vsftpd "$implicit" "${on_ipv4[@]}" "${tls_only[@]}" implicit_ssl=YES
start_vsftpd "$ipv6" listen=NO listen_ipv6=YES listen_address6=::1
start_vsftpd "$crowded" "${on_ipv4[@]}" max_clients=2
start_vsftpd "$no_cwd" "${on_ipv4[@]}" cmds_denied=CWD
start_vsftpd "$active" "${on_ipv4[@]}" pasv_enable=NO cmds_denied=EPRT
start_vsftpd "$mutual" "${on_ipv4[@]}" "${tls_only[@]}" require_cert=YES validate_cert=YES "ca_certs_file=$tls/ca.pem"

# One session at a time: other connections wait, without a greeting, in the listener's queue.
configure_vsftpd "$single" listen=NO
serve "$single" "${account[@]}" socat \
    "TCP4-LISTEN:$single,bind=127.0.0.1,fork,max-children=1,reuseaddr,backlog=128" \
    "EXEC:$unpacked/usr/sbin/vsftpd $PWD/$single.conf,nofork"

export ANYGET_VSFTPD=ftp://127.0.0.1:$plain
export ANYGET_VSFTPD_EXPLICIT=ftp://127.0.0.1:$explicit
export ANYGET_VSFTPD_IMPLICIT=ftps://127.0.0.1:$implicit
export ANYGET_VSFTPD_IPV6="ftp://[::1]:$ipv6"
export ANYGET_VSFTPD_CROWDED=ftp://127.0.0.1:$crowded
export ANYGET_VSFTPD_NO_CWD=ftp://127.0.0.1:$no_cwd
export ANYGET_VSFTPD_PORT_ONLY=ftp://127.0.0.1:$active
export ANYGET_VSFTPD_MUTUAL=ftp://127.0.0.1:$mutual
export ANYGET_VSFTPD_SINGLE=ftp://127.0.0.1:$single
