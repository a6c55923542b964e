#!/usr/bin/env bash
# Fine-tunes every context architecture from one English-Russian base, and prints each one's
# accuracy on Voita's four suites and its BLEU on NTREX. The same command resumes.
#
#   bench/architectures.sh DATA RUNS [train flags, such as --steps 4000 --base DIR]
#
# DATA holds corpora/, suites/ and testsets/. DOCMT names the binary.
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2,7s/^# \?//p' "$0" >&2; exit 2; }
docmt=${DOCMT:-bin/docmt} data=$1 runs=$2
shift 2
suites=$data/suites/voita-en-ru ntrex=$data/testsets/ntrex
mkdir -p "$runs"
systems=() outputs=()
for recipe in sentence concat-2to1 concat-2to2 concat-4to4 multi-encoder multi-encoder-to2 gated-context; do
	"$docmt" train $recipe --base builtin/en-ru --from en --to ru -o "$runs/$recipe" "$@" \
		--data "$data"/corpora/parallel/en-ru/{fiction-*,fillets,freedroidrpg,loti,renpy,tico19,wesnoth}.tsv.gz \
		--valid-suite "$suites"/{lex_cohesion,deixis}_dev.json >&2
	echo "model: $recipe" >"$runs/$recipe.yaml"
	"$docmt" translate --system "$runs/$recipe.yaml" --docs "$ntrex/DOCUMENT_IDS.tsv" "$ntrex/newstest2019-src.eng.txt" -o "$runs/$recipe.ru"
	systems+=(--system "$runs/$recipe.yaml") outputs+=("$runs/$recipe.ru")
done
"$docmt" eval suite "$suites"/{deixis_test,lex_cohesion_test,ellipsis_infl,ellipsis_vp}.json "${systems[@]}"
"$docmt" eval metrics "${outputs[@]}" --ref "$ntrex/newstest2019-ref.rus.txt"
