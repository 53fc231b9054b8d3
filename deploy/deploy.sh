#!/bin/sh
# Send one model to each station in turn, and report how each fared. See docs/teachers.md.
set -eu

usage() {
    cat <<END
Usage: $0 [OPTION]... MODEL.tflite [USER@]HOST...

  --labels LABELS   the outputs of a plain model, in order: ABCDE or A,B,C,D,E
  --alphabet NAME   the alphabet of a plain model
  --name NAME       what to call it on the stations; by default, its file's name
  --force           install it even if its labels contradict the reference hands
  --keep-alphabet   do not switch the stations to the model's alphabet
  -F FILE           OpenSSH's configuration file
END
}

fail() {
    printf 'deploy.sh: %s\n' "$*" >&2
    exit 2
}

# ssh hands its arguments to a shell on the station.
quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

send() {
    remote="fingerspell model install --name=$(quoted "${name:-$(basename -- "$model")}")"
    remote="$remote --bytes=$(($(wc -c <"$model")))$options -"
    set -- -T -o ConnectTimeout=15 -o ServerAliveInterval=15 -- "$1" "$remote"
    if [ "$config" ]; then set -- -F "$config" "$@"; fi
    ssh "$@" <"$model"
}

options='' config='' name='' model=''
# Options may stand anywhere. Each host is moved to the end of the arguments, until only hosts are left.
unread=$#
while [ "$unread" -gt 0 ]; do
    argument=$1
    shift
    unread=$((unread - 1))
    case $argument in
    --labels=* | --alphabet=* | --name=*)
        set -- "${argument%%=*}" "${argument#*=}" "$@"
        unread=$((unread + 2))
        ;;
    --labels | --alphabet | --name | -F)
        [ "$unread" -gt 0 ] || fail "$argument needs a value; see --help"
        case $argument in
        -F) config=$1 ;;
        --name) name=$1 ;;
        *) options="$options $argument=$(quoted "$1")" ;;
        esac
        shift
        unread=$((unread - 1))
        ;;
    --force | --keep-alphabet) options="$options $argument" ;;
    -h | --help) usage && exit ;;
    -*) fail "$argument: unknown option; see --help" ;;
    *) if [ "$model" ]; then set -- "$@" "$argument"; else model=$argument; fi ;;
    esac
done
[ $# -gt 0 ] || fail "give a model and at least one host; see --help"
if [ ! -f "$model" ] || [ ! -r "$model" ]; then fail "$model: no such file; give the path of a .tflite file"; fi

failed=''
for host; do
    status=0
    report=$(send "$host" 2>&1) || status=$?
    case $status in
    0) outcome=ok ;;
    127) outcome="FAILED: Fingerspell is not installed there" ;;
    255) outcome="FAILED: no connection; try: ssh $host" ;;
    *) outcome=FAILED ;;
    esac
    printf '%s: %s\n' "$host" "$outcome"
    printf '%s\n' "$report" | sed 's/^/    /'
    [ "$status" = 0 ] || failed="$failed $host"
done
if [ "$failed" ]; then
    printf 'deploy.sh: %s was not installed on:%s\n' "$model" "$failed" >&2
    exit 1
fi
