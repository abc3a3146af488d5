# shellcheck shell=bash
take_port port

echo "$user:$password" >passwd
cat >lighttpd.conf <<CONF
server.modules = ("mod_alias", "mod_auth", "mod_authn_file", "mod_deflate")
server.bind = "127.0.0.1"
server.port = $port
server.document-root = "$root"
mimetype.assign = (".txt" => "text/plain")
deflate.mimetypes = ("text/plain")
deflate.allowed-encodings = ("zstd")
alias.url = ("/md5/" => "$root/", "/sha256/" => "$root/")
auth.backend = "plain"
auth.backend.plain.userfile = "$PWD/passwd"
auth.require = (
    "/md5/" => ("method" => "digest", "realm" => "lab, west", "require" => "valid-user"),
    "/sha256/" => ("method" => "digest", "algorithm" => "SHA-256", "realm" => "lab", "require" => "valid-user"),
)
CONF
serve "$port" "$unpacked/usr/sbin/lighttpd" -D -m "$unpacked/usr/lib/lighttpd" -f "$PWD/lighttpd.conf"

export ANYGET_LIGHTTPD=http://127.0.0.1:$port
