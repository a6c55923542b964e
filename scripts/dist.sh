#!/usr/bin/env bash
# Writes a release archive to dist/ for each target, and their checksums. See docs/install.md.
# A target is SYSTEM/PROCESSOR, as Go names them, or "cuda" for this machine with the GPU back end.
# It needs Go, git, zip, and GNU tar and coreutils.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${VERSION:-$(git describe --tags --always --dirty)}
if [[ ! $version =~ ^[0-9A-Za-z.+_-]+$ ]]; then
	echo "the version \"$version\" cannot be part of a file's name: set VERSION" >&2
	exit 1
fi
GOFLAGS="$(go env GOFLAGS) ${DIST_FLAGS--trimpath} '-ldflags=-s -X main.release=$version'"
export GOFLAGS CGO_ENABLED=0
umask 022

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/common" "$work/dist"

# write_common_files FOLDER. The cards of the built-in models give their licence and their sources.
write_common_files() {
	git ls-files -z LICENSE README.md CHANGELOG.md docs examples 'models/builtin/weights/*README.md' |
		xargs -0 cp --parents --target-directory "$1"
	mkdir "$1/completions"
	go build -tags nompi -o "$work/host" ./cmd/docmt
	local completion
	for completion in bash:docmt.bash zsh:_docmt fish:docmt.fish powershell:docmt.ps1; do
		"$work/host" completion "${completion%:*}" >"$1/completions/${completion#*:}"
	done
}

# copy_licences FOLDER [GO_FLAG...] copies the terms of Go and of every module in the program.
copy_licences() {
	local folder=$1 module source
	shift
	install -D -m 644 "$(go env GOROOT)/LICENSE" "$folder/go/LICENSE"
	cat >"$folder/README.md" <<-'END'
		# Licences

		docmt's code is under the [MIT licence](../LICENSE). The built-in weights, which are inside the program, are under [CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/); [their cards](../models/builtin/weights) credit the data.

		The folders here hold the terms of Go and of the libraries in the program. One of them is a port of the FreeType Project's work (www.freetype.org), used under the FreeType License.
	END
	go list -deps "$@" -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/docmt | sort -u |
		while read -r module source; do
			(cd "$source" && find . -type f -regextype egrep -iregex '.*/((un)?licen[cs]e|copying|notice).*' ! -name '*.go' ! -path '*/testdata/*' \
				-exec install -D -m 644 {} "$folder/$module/{}" \;)
			if [[ ! -d $folder/$module ]]; then
				echo "$module has no licence file" >&2
				exit 1
			fi
		done
}

# archive TARGET runs in a subshell, which keeps the target's variables to itself.
archive() (
	suffix=${1/\//-}
	[[ $1 != cuda ]] || suffix=linux-$(go env GOARCH)-cuda
	name=docmt-$version-$suffix
	cp -R "$work/common" "$work/$name"
	if [[ $1 == cuda ]]; then
		make cuda BIN="$work/$name/"
		CGO_ENABLED=1 copy_licences "$work/$name/licences" -tags gpu
	else
		export GOOS=${1%/*} GOARCH=${1#*/}
		# Loading MPI would tie the Linux program to glibc.
		go build -tags nompi -o "$work/$name/" ./cmd/docmt
		copy_licences "$work/$name/licences" -tags nompi
	fi
	cd "$work"
	if [[ $1 == windows/* ]]; then
		zip --quiet --recurse-paths "dist/$name.zip" "$name"
	else
		tar --create --gzip --owner 0 --group 0 --numeric-owner --sort name --file "dist/$name.tar.gz" "$name"
	fi
	rm -r "$name"
)

write_common_files "$work/common"
for target in "$@"; do
	archive "$target"
done
(cd "$work/dist" && sha256sum docmt-* >SHA256SUMS)
rm -rf dist
mv "$work/dist" dist
cat dist/SHA256SUMS
