#!/usr/bin/env bash
source ./scales.sh
. ./crates.sh

readonly MAX_LOAD=40
berth=north
export DOCK=east

# Lifts a crate onto a ship.
lift() {
  local crate=$1
  note="weigh $(weigh "$crate")" # weigh
  check() { true; }
}

function harbour::lower {
  echo lowered
}

LANG=C lift crate
