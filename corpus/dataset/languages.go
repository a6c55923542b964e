package dataset

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// side is an index into languages, or one of the negative values below.
type side int

const (
	sourceSide side = 0
	targetSide side = 1
	// unknownSide is for what names no language, and foreignSide for what names another.
	unknownSide side = -1
	foreignSide side = -2
)

// languageCode matches a language with perhaps a script and a region, and not a label such as "en_notes".
var languageCode = regexp.MustCompile(`^(?i:([a-z]{2,3})(?:[-_](?:latn|cyrl|arab|deva|han[st]))?(?:[-_](?:[a-z]{2}|[0-9]{3}))?)$`)

// roleOf knows the words that name a side without naming its language.
func roleOf(word string) side {
	switch strings.ToLower(word) {
	case "src", "source":
		return sourceSide
	case "tgt", "trg", "target", "ref", "reference":
		return targetSide
	}
	return unknownSide
}

// languages holds the codes of the source and the target. Monolingual text has no target.
type languages [2]string

func (l languages) parallel() bool { return l[targetSide] != "" }

// count is the number of sides.
func (l languages) count() int {
	if l.parallel() {
		return 2
	}
	return 1
}

func (l languages) String() string { return strings.Join(l[:l.count()], "-") }

// sideOf returns the side that a code names. "deu" and "de-AT" both name de, unless the region
// is what tells the two sides apart.
func (l languages) sideOf(code string) side {
	if code == "" {
		return unknownSide
	}
	if i := slices.IndexFunc(l[:], func(wanted string) bool { return sameCode(wanted, code) }); i >= 0 {
		return side(i)
	}
	bases := []string{baseCode(l[sourceSide]), baseCode(l[targetSide])}
	if i := slices.Index(bases, baseCode(code)); i >= 0 && bases[i] != "" && bases[0] != bases[1] {
		return side(i)
	}
	return unknownSide
}

// sideOfName returns the side whose language has that name, in English or in the language itself.
func (l languages) sideOfName(name string) side {
	for _, code := range l {
		base, err := language.ParseBase(baseCode(code))
		if err == nil && name != "" &&
			(strings.EqualFold(name, display.English.Languages().Name(base)) || strings.EqualFold(name, display.Self.Name(base))) {
			return l.sideOf(base.String())
		}
	}
	return unknownSide
}

// findLabel returns the index of the column or key that holds a side, or -1. A language goes
// before a word such as "source", which often says where the text was found. column is
// where the wanted source language stands in a file that has only such words.
func (l languages) findLabel(labels []string, wanted, column side) int {
	role := wanted
	if column == targetSide {
		role = targetSide - wanted
	}
	for _, matches := range []func(string) bool{
		func(label string) bool { return label != "" && sameCode(label, l[wanted]) },
		func(label string) bool { return l.sideOf(label) == wanted },
		func(label string) bool { return l.sideOfName(label) == wanted },
		func(label string) bool { return !l.parallel() && strings.EqualFold(label, "text") },
		func(label string) bool { return roleOf(label) == role && (l.parallel() || column >= 0) },
	} {
		if i := slices.IndexFunc(labels, matches); i >= 0 {
			return i
		}
	}
	return -1
}

func sameCode(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", "-"), strings.ReplaceAll(b, "_", "-"))
}

// baseCode drops the region or script, and shortens a three-letter code where ISO 639-1 can.
// It returns "" for what is no language code.
func baseCode(code string) string {
	match := languageCode.FindStringSubmatch(code)
	if match == nil {
		return ""
	}
	code = strings.ToLower(match[1])
	if base, err := language.ParseBase(code); err == nil {
		return base.String()
	}
	return code
}

// isCommonLanguage leaves out the languages with only a three-letter code: those include
// nearly every short word, "dev" and "src" among them.
func isCommonLanguage(code string) bool {
	base, err := language.ParseBase(baseCode(code))
	return err == nil && len(base.String()) == 2
}
