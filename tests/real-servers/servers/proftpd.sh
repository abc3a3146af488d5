# shellcheck shell=bash
take_port port

# Anonymous users start at the top of the tree, the one with a login in /members.
echo "$user:$password_hash:65533:65534::$root/members:/bin/false" >passwd
chmod 600 passwd
cat >proftpd.conf <<CONF
ServerType standalone
DefaultAddress 127.0.0.1
Port $port
SocketBindTight on
UseIPv6 off
UseReverseDNS off
User nobody
Group nogroup
AuthOrder mod_auth_file.c mod_auth_unix.c
AuthUserFile $PWD/passwd
DefaultRoot $root
RequireValidShell off
UseFtpUsers off
PidFile $PWD/pid
ScoreboardFile $PWD/scoreboard
ControlsEngine off
DelayEngine off
DelayTable none
WtmpLog off
TransferLog none
<Limit LOGIN>
    AllowUser OR $user,anonymous,nobody
    DenyAll
</Limit>
<Anonymous $root>
    User nobody
    Group nogroup
    UserAlias anonymous nobody
</Anonymous>
CONF
serve "$port" "$unpacked/usr/sbin/proftpd" -n -S 127.0.0.1 -c "$PWD/proftpd.conf"

export ANYGET_PROFTPD=ftp://127.0.0.1:$port
