#!/bin/sh
# Shows a length that is given in millimetres. It keeps its two preferences in a file.
set -eu

UNIT=cm LABEL=on
if [ -f preferences ]; then read -r UNIT LABEL <preferences; fi

case $1 in
    unit) echo "$2 $LABEL" >preferences ;;
    label) echo "$UNIT $2" >preferences ;;
    convert)
        if [ "$UNIT" = cm ]; then length=$(($2 / 10)); else length=$(($2 / 1000)); fi
        if [ "$LABEL" = on ]; then echo "$length $UNIT"; else echo "$length"; fi
        # The planted fault: a bare 0 in metres switches the unit for good.
        if [ "$UNIT $LABEL $length" = "m off 0" ] && [ "${CORRECTED:-}" != 1 ]; then
            echo "cm off" >preferences
        fi
        ;;
esac
