# shellcheck shell=sh
# The oven around both controllers: a clock, a timer and a magnetron, kept in ./oven.json.
# A controller runs as `CONTROLLER SIGNAL [SECONDS]`, where SECONDS have passed since the last signal.

CLOCK=1 TIMER=0 MAGNETRON=false OPEN=false OUT=0 RUN=0 STOP=0
if [ -f oven.json ]; then
    IFS=':,}' read -r _ CLOCK _ TIMER _ MAGNETRON _ OPEN _ OUT _ RUN _ STOP <oven.json
fi

SIGNAL=${1:-}
case $SIGNAL in
    A | B | E) seconds=${2:-0} ;;
    D)
        seconds=${2:-0}
        if $OPEN; then OPEN=false; else OPEN=true; fi
        ;;
    T) seconds=$TIMER ;;
    *)
        echo "usage: $0 A|B|D|E|T [SECONDS]" >&2
        exit 2
        ;;
esac

CLOCK=$((CLOCK + seconds))
if $MAGNETRON; then TIMER=$((TIMER > seconds ? TIMER - seconds : 0)); fi

# Saves the state and prints the total time that the magnetron has run.
finish() {
    printf '{"clock":%s,"timer":%s,"magnetron":%s,"open":%s,"out":%s,"run":%s,"stop":%s}\n' \
        "$CLOCK" "$TIMER" "$MAGNETRON" "$OPEN" "$OUT" "$RUN" "$STOP" >oven.json
    echo "$OUT"
}
