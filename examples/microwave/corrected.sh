#!/bin/sh
# The controller of microwave.sh without its faults: it counts time only while the magnetron is
# on, and starts only with the door closed and time on the timer.

# shellcheck source-path=SCRIPTDIR
. "${0%/*}/hardware.sh"

switch_off() {
    if $MAGNETRON; then OUT=$((OUT + CLOCK - RUN)); fi
    RUN=0 MAGNETRON=false
}

case $SIGNAL in
    A) TIMER=$((TIMER + 10)) ;;
    B)
        if ! $MAGNETRON && ! $OPEN && [ "$TIMER" != 0 ]; then
            MAGNETRON=true RUN=$CLOCK
        fi
        ;;
    E)
        if ! $MAGNETRON; then TIMER=0; fi
        switch_off
        ;;
    T | D) switch_off ;;
esac
finish
