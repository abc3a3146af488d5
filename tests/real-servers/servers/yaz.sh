# shellcheck shell=bash
take_port port

serve "$port" yaz-ztest "tcp:127.0.0.1:$port"

export ANYGET_YAZ=z39.50s://127.0.0.1:$port
