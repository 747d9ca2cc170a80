#!/bin/sh
# A compiler that misbehaves for some instances while their marker files lie beside it.
markers=$(dirname "$0")
case "$*:${PWD##*/}" in
  *" -c "*:counter_1) [ -e "$markers/hang" ] && { setsid sleep 600 & sleep 600; } ;;
  *" -c "*:counter_2) [ -e "$markers/die" ] && kill -9 $$ ;;
  *" -c "*:counter_3) yes 'source.cpp:1:1: error: a <long> complaint' | head -c 50000000 >&2 && exit 1 ;;
esac
exec c++ "$@"
