#!/usr/bin/env bash
# Times the default system against the plain sentence model, on one long document and on many short ones.
# Usage: bench/context.sh DOCMT FROM TO TEXT, where TEXT has a sentence on each line.
set -euo pipefail
docmt=$1 from=$2 to=$3 text=$4
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
grep . "$text" >"$work/long"
awk '{ print } NR % 8 == 0 { print "" }' "$work/long" >"$work/short"

for context in none auto; do
	translate=("$docmt" translate --quiet --lines --from "$from" --to "$to" --context "$context")
	echo Hello. | "${translate[@]}" >/dev/null # converts the weights
	for documents in long short; do
		TIMEFORMAT="--context $context, $documents: %R s, %U s of CPU"
		time "${translate[@]}" "$work/$documents" >/dev/null 2>&1
	done
done
