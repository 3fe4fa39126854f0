#!/bin/sh
# The microwave controller of Hamlet's "Theory of Software Testing With Persistent State",
# with its faults. Signals: A adds 10 s, B starts, E stops or clears, T is the timer, D the door.

# shellcheck source-path=SCRIPTDIR
. "${0%/*}/hardware.sh"

case $SIGNAL in
    A) TIMER=$((TIMER + 10)) ;;
    B) MAGNETRON=true RUN=$CLOCK STOP=0 ;;
    E)
        if [ "$STOP" != 0 ]; then
            TIMER=0 STOP=0
        else
            STOP=1 OUT=$((OUT + CLOCK - RUN))
        fi
        RUN=0 MAGNETRON=false
        ;;
    T) STOP=0 OUT=$((OUT + CLOCK - RUN)) RUN=0 MAGNETRON=false ;;
    D)
        if [ "$RUN" != 0 ]; then
            MAGNETRON=false OUT=$((OUT + CLOCK - RUN)) RUN=0
        fi
        ;;
esac
finish
