#!/usr/bin/env bash
# Trains the built-in models that are named, and writes them to models/builtin/weights.
# Every stage is kept in RUNS, so the same command resumes.
#
#   scripts/train-builtin.sh DATA RUNS en-ru lm-ru lm-de lm-fr context-en-de context-en-fr
#
# DATA holds corpora/ and suites/. TRAIN_FLAGS go to `docmt train`; DOCMT names the binary.
# SCALE=large takes the recipes for a GPU, which en-ru and the language models have.
set -euo pipefail
[ $# -ge 3 ] || { sed -n '2,8s/^# \?//p' "$0" >&2; exit 2; }
repository=$(cd "$(dirname "$0")/.." && pwd)
docmt=$(realpath "${DOCMT:-$repository/bin/docmt}")
data=$(realpath "$1")
mkdir -p "$2/made" "$2/dev"
cd "$2"
shift 2
ln -sfn "$data/corpora" corpora
ln -sf "$data"/suites/voita-en-ru/*_dev.json dev/
cp -r "$repository"/configs/builtin/. .

# once FILE COMMAND... keeps the command's output in made/FILE.
once() {
	local file=made/$1
	shift
	[ -e "$file" ] || { "$@" >"$file.partial" && mv "$file.partial" "$file"; }
}

# side N FILE... prints one column of parallel files, a document apart.
side() {
	local column=$1 file
	shift
	for file; do
		gzip -dc "$file" | cut -f "$column"
		echo
	done
}

articles() {
	local file=corpora/sentences/en-ru/wikipedia-news.tsv.gz
	side 1 $file | awk 'NF > 3 && NF <= 35' | shuf -n 3500 --random-source=$file
}

# things prints short English sentences whose subject or object is one noun.
things() {
	side 1 corpora/sentences/en-ru/{cataclysm,tatoeba,wesnoth-1.16,freedroidrpg-1.0}.tsv.gz corpora/parallel/en-ru/fiction-*.tsv.gz |
		grep -E '^[A-Z].*\b([Tt]he|[Tt]his|[Mm]y) [a-z]+( (is|was|are|were|has|will|can|does)\b.*)?[.?!]$' |
		grep -viwE 'you|your' | awk 'NF > 2 && NF <= 11 && !seen[$0]++ && ++count <= 7000'
}

# unrelated LANG prints, in random order, the pairs with "it" and as many with a noun, but none with "you".
unrelated() {
	local file=corpora/sentences/en-$1/tatoeba.tsv.gz
	gzip -dc "$file" | grep -viwE 'you|your|please' |
		awk -F'\t' '$1 ~ /(^It| it)[ .,?\047]/ { print; wanted++ } $1 ~ / (the|a) / && $1 !~ /(^It| it)[ .,?\047]/ && wanted > 0 { print; wanted-- }' |
		shuf --random-source="$file"
}

by_base() { "$docmt" translate --model google-t5/t5-small --from en --to "$1" --lines "${@:2}"; }

dialogue() {
	local lang=$1 name files=()
	shift
	for name; do files+=("corpora/parallel/en-$lang/$name.tsv.gz"); done
	side 2 "${files[@]}"
}

# translate_things LANG leaves made/things.en and its translation.
translate_things() {
	once things.en things
	once "things.$1" by_base "$1" --beam 1 made/things.en
}

prepare_lm() {
	local lang=$1
	case $lang in
	ru)
		once dialogue.ru.txt dialogue ru fillets freedroidrpg loti renpy wesnoth
		return
		;;
	de) once dialogue.de.txt dialogue de bcontrast fillets wesnoth ;;
	fr) once dialogue.fr.txt dialogue fr fillets loti renpy wesnoth ;;
	esac
	translate_things "$lang"
	once "held-out.$lang.txt" dialogue "$lang" freedroidrpg
	once "tatoeba.$lang.txt" side 2 "corpora/sentences/en-$lang/tatoeba.tsv.gz"
	local text=(corpora/mono/"$lang"/eltec-*.gz "made/dialogue.$lang.txt" "made/tatoeba.$lang.txt")
	once "things.$lang.txt" cat "made/things.$lang"
	if [ "$lang" = de ]; then
		text+=(corpora/mono/de/gerdracor.txt.gz)
	else
		once address.fr.txt "$docmt" corpus make address "${text[@]}" --lang fr
	fi
	once "pronouns.$lang.txt" "$docmt" corpus make pronouns "${text[@]}" "made/things.$lang.txt" --lang "$lang" --most 30
}

prepare_adapter() {
	local lang=$1 pair=en-$1 talk technical
	if [ "$lang" = de ]; then
		talk=(corpora/parallel/en-de/{bcontrast,fillets}.tsv.gz)
		technical=(corpora/parallel/en-de/debian-handbook.tsv.gz)
	else
		talk=(corpora/parallel/en-fr/{fillets,renpy,loti}.tsv.gz)
		technical=(corpora/parallel/en-fr/{debian-handbook,python-docs}.tsv.gz)
	fi
	talk+=("corpora/sentences/$pair/tatoeba.tsv.gz")
	translate_things "$lang"
	once articles.en articles
	once "unrelated.$pair.tsv" unrelated "$lang"
	once "articles.$lang" by_base "$lang" made/articles.en
	once "address.$pair.tsv" "$docmt" corpus make address "${talk[@]}" --from en --to "$lang" --most 2000
	once "pronouns.$pair.tsv" "$docmt" corpus make pronouns "${talk[@]}" "${technical[@]}" "corpora/parallel/$pair/wesnoth.tsv.gz" \
		made/things.{en,"$lang"} made/articles.{en,"$lang"} --from en --to "$lang" --most 12
}

train() {
	# shellcheck disable=SC2086 # the flags are several words
	"$docmt" train "$1.yaml" -o "$1" ${TRAIN_FLAGS:-}
}

prepare_back_translation() {
	local parallel=corpora/parallel/en-ru sentences=corpora/sentences/en-ru
	train large/en-ru-first
	once monolingual.ru "$docmt" corpus clean corpora/mono/ru/{nerel-wikinews,rusdracor,russiannovels,silver-age,rsd-2}.txt.gz --lang ru
	once monolingual.en "$docmt" translate --model large/en-ru-first --from ru --to en --lines --raw --beam 1 made/monolingual.ru
	once fiction.en-ru.tsv gzip -dc $parallel/fiction-*.tsv.gz
	once modern.en-ru.tsv gzip -dc $parallel/{debian-*,fillets,freedroidrpg,loti,renpy,wesnoth}.tsv.gz \
		$sentences/{cataclysm,freedroidrpg-1.0,gnome-help,libreoffice-help,strategy-games,wesnoth-1.16}.tsv.gz
}

for name; do
	run=${SCALE:-.}/$name
	case $run in
	large/en-ru) prepare_back_translation ;;
	*/lm-*) prepare_lm "${name#lm-}" ;;
	*/context-en-*) prepare_adapter "${name#context-en-}" ;;
	esac
	train "$run"
	rm -rf "$run.int8"
	"$docmt" models quantize "$run" -o "$run.int8"
	mkdir -p "$repository/models/builtin/weights/$name"
	cp "$run.int8"/* "$repository/models/builtin/weights/$name"
done
