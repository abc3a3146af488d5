# shellcheck shell=bash
take_port plain http2 http1 brief old rsa mutual expired

openssl req -x509 -newkey rsa:2048 -nodes -keyout rsa.key -out rsa.pem -subj /CN=localhost 2>/dev/null
echo "$user:$password_hash" >passwd
cat >site.conf <<CONF
root $root;
location /members/ { auth_basic members; auth_basic_user_file $PWD/passwd; }
location /gzip/ { alias $root/; gzip on; gzip_types *; gzip_min_length 1; }
location /slow/ { alias $root/; limit_rate 64k; }
location /crowded/ { alias $root/; limit_rate 256k; limit_conn crowd 2; limit_conn_status 429; }
location = /redirect { return 302 \$arg_to; }
location = /loop { return 302 /loop; }
location = /busy { return 503; }
location = /login {
    add_header Set-Cookie 'session=s1; Path=/; HttpOnly';
    add_header Set-Cookie 'lasting=l1; Path=/; Expires=Fri, 01 Jan 2100 00:00:00 GMT';
    add_header Set-Cookie 'narrow=n1; Path=/members';
    add_header Set-Cookie 'foreign=f1; Domain=other.example';
    return 302 /heard;
}
location = /logout { add_header Set-Cookie 'session=; Path=/; Max-Age=0'; return 302 /heard; }
location = /heard {
    return 200 '\$server_protocol \$request_method \$request_uri\nhost: \$host\nclient: \$remote_addr\ncookie: \$http_cookie\nreferer: \$http_referer\nauthorization: \$http_authorization\nte: \$http_te\nx-test: \$http_x_test\ntls: \$ssl_protocol \$ssl_client_s_dn\n';
}
location = /echo {
    return 200 'protocol: \$server_protocol\nmethod: \$request_method\nuri: \$request_uri\nhost: \$http_host\nclient: \$remote_addr\nuser-agent: \$http_user_agent\nauthorization: \$http_authorization\nx-test: \$http_x_test\n';
}
CONF
cat >nginx.conf <<CONF
daemon off;
pid pid;
events {}
http {
    access_log off;
    sendfile on;
    limit_conn_zone \$server_port zone=crowd:64k;
    autoindex on;
    types { text/plain txt; text/html html; text/css css; application/octet-stream bin; }
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    ssl_protocols TLSv1.2 TLSv1.3;
    ssl_certificate_key $tls/key.pem;
    server {
        listen 127.0.0.1:$plain;
        listen [::1]:$plain;
        listen 127.0.0.1:$http2 ssl http2;
        listen 127.0.0.1:$http1 ssl;
        ssl_certificate $tls/cert.pem;
        include site.conf;
    }
    server {
        listen 127.0.0.1:$brief ssl http2;
        ssl_certificate $tls/cert.pem;
        keepalive_requests 2;
        include site.conf;
    }
    server {
        listen 127.0.0.1:$old ssl;
        ssl_certificate $tls/cert.pem;
        ssl_protocols TLSv1;
        ssl_ciphers DEFAULT:@SECLEVEL=0;
    }
    server {
        listen 127.0.0.1:$rsa ssl;
        ssl_certificate rsa.pem;
        ssl_certificate_key rsa.key;
        ssl_protocols TLSv1.2;
        ssl_ciphers kRSA;
    }
    server {
        listen 127.0.0.1:$mutual ssl http2;
        ssl_certificate $tls/cert.pem;
        ssl_protocols TLSv1.2;
        ssl_client_certificate $tls/ca.pem;
        ssl_verify_client on;
        include site.conf;
    }
    server {
        listen 127.0.0.1:$expired ssl;
        ssl_certificate $tls/expired.pem;
        include site.conf;
    }
}
CONF
# The port that nginx opens last stands for them all.
serve "$expired" "$unpacked/usr/sbin/nginx" -p "$PWD" -e stderr -c "$PWD/nginx.conf"

export ANYGET_NGINX=http://127.0.0.1:$plain
export ANYGET_NGINX_IPV6="http://[::1]:$plain"
export ANYGET_NGINX_TLS=https://127.0.0.1:$http2
export ANYGET_NGINX_TLS_HTTP1=https://127.0.0.1:$http1
export ANYGET_NGINX_MUTUAL=https://127.0.0.1:$mutual
export ANYGET_NGINX_EXPIRED=https://127.0.0.1:$expired
export ANYGET_NGINX_GOAWAY=https://127.0.0.1:$brief
export ANYGET_NGINX_OLD_TLS=https://127.0.0.1:$old
export ANYGET_NGINX_RSA=https://127.0.0.1:$rsa
