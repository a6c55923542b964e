package dataset

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// nameWord matches a word of a name. A region in capitals, as in pt_BR, stays with its language.
	nameWord = regexp.MustCompile(`[a-z]{2,3}[-_](?:[A-Z]{2}|Han[st])\b|[^-_. ]+`)
	// idExtensions mark files of document ids.
	idExtensions = []string{"docs", "docids", "ids"}
)

// nameFacts is what a file's name, and the folders above it, say about its languages.
type nameFacts struct {
	// stem is the path without what tells the sides apart, so translations share it.
	stem string
	// side is the language of a file that holds one.
	side side
	// suffix is the language code that ends the name, wanted or not.
	suffix string
	// pair is the nearest mention of two languages, such as en-de.
	pair languages
}

// readName reads path, of which only the part below the folder top is a hint. The language is
// told by the end of the file's name, else by a folder, else by any word of the name.
func readName(top, path string, wanted languages) nameFacts {
	facts, inner := readFileName(filepath.Base(path), wanted)
	relative, _ := filepath.Rel(top, absolute(path)) // top is above path
	folders := strings.Split(filepath.Dir(relative), string(filepath.Separator))
	for i, folder := range slices.Backward(folders) {
		pair, _ := cutPair(folder, wanted)
		facts.pair = cmp.Or(facts.pair, pair)
		if pair.parallel() {
			continue
		}
		named := sideOfTag(folder, wanted, true)
		if named >= 0 {
			folders[i] = ""
		}
		if facts.side == unknownSide && (named >= 0 || inner == unknownSide) {
			facts.side = named
		}
	}
	if facts.side == unknownSide {
		facts.side = inner
	}
	facts.stem = filepath.Join(top, filepath.Join(folders...), facts.stem)
	return facts
}

// readFileName also returns the side that a word inside the name points to.
func readFileName(name string, wanted languages) (facts nameFacts, inner side) {
	name = uncompressedName(name)
	if isDataExtension(extension(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	facts.pair, name = cutPair(name, wanted)
	dot := strings.LastIndex(name, ".")
	suffix := name[dot+1:]
	if facts.side = sideOfTag(suffix, wanted, dot < 0); isLanguageTag(suffix, dot < 0) {
		facts.suffix = suffix
	}
	if facts.side >= 0 {
		name = name[:dot+1]
	}
	inner = unknownSide
	words := nameWord.FindAllString(name, -1)
	var kept []string
	for i, word := range words {
		if named := wanted.sideOf(word); named >= 0 {
			inner = named
			if i == len(words)-1 && (facts.side == unknownSide || roleOf(suffix) >= 0) {
				facts.side = named
			}
		} else if roleOf(word) < 0 {
			kept = append(kept, word)
		}
	}
	// The pair stays in the stem, since train.en-de.en and train.de-en.en are different texts.
	facts.stem = strings.ToLower(strings.Join(append(kept, facts.pair.String()), "."))
	return facts, inner
}

// isLanguageTag takes no three letters for a language if they are a whole name, as in cat.txt.
func isLanguageTag(tag string, wholeName bool) bool {
	return isCommonLanguage(tag) && (!wholeName || strings.IndexAny(tag+"-", "-_") == 2)
}

// sideOfTag reads a suffix, or the whole name of a file or folder.
func sideOfTag(tag string, wanted languages, wholeName bool) side {
	if named := wanted.sideOf(tag); named >= 0 {
		return named
	}
	if role := roleOf(tag); role >= 0 && wanted.parallel() {
		return role
	}
	if wanted[sourceSide] != "" && isLanguageTag(tag, wholeName) {
		return foreignSide
	}
	return unknownSide
}

// cutPair finds two languages joined as in en-de, and returns the name without them. Inside a
// longer run of words, as in "how-to-be", one of the two must be wanted.
func cutPair(name string, wanted languages) (pair languages, rest string) {
	words := nameWord.FindAllStringIndex(name, -1)
	for i := 1; i < len(words); i++ {
		a, b := words[i-1], words[i]
		pair = languages{name[a[0]:a[1]], name[b[0]:b[1]]}
		joined := b[0] == a[1]+1 && strings.ContainsRune("-_", rune(name[a[1]]))
		standsAlone := strings.HasSuffix("."+name[:a[0]], ".") && strings.HasPrefix(name[b[1]:]+".", ".")
		first, second := wanted.sideOf(pair[0]) >= 0, wanted.sideOf(pair[1]) >= 0
		common := isLanguageTag(pair[0], !first && !second) && isLanguageTag(pair[1], !first && !second)
		if joined && !sameCode(pair[0], pair[1]) && (first && second || common && (standsAlone || first || second)) {
			return pair, name[:a[0]] + name[b[1]:]
		}
	}
	return languages{}, name
}

// column returns where the wanted source language stands in the pair: foreignSide if the pair is
// not the wanted one, and unknownSide if the name mentions none.
func (n nameFacts) column(wanted languages) side {
	if n.pair == (languages{}) || wanted[sourceSide] == "" {
		return unknownSide
	}
	for _, column := range []side{sourceSide, targetSide} {
		this, other := wanted.sideOf(n.pair[column]), wanted.sideOf(n.pair[targetSide-column])
		if this == sourceSide && (other == targetSide || !wanted.parallel()) {
			return column
		}
	}
	return foreignSide
}

func isDataExtension(ext string) bool {
	return ext == "txt" || extensionFormats[ext] != "" || slices.Contains(idExtensions, ext)
}

// holdsDocumentIDs knows WMT's and NTREX's names for such a file.
func holdsDocumentIDs(path string) bool {
	return slices.Contains(idExtensions, extension(path)) ||
		strings.HasPrefix(strings.ToLower(filepath.Base(path)), "document_ids.")
}
