package consistency

import (
	"slices"
	"strings"

	"docmt/corpus/address"
	"docmt/internal/langid"
)

// Languages are bare codes, such as "en".
type Languages struct{ From, To string }

// DetectLanguages tells the languages from the start of the documents. It leaves one empty if in doubt.
func DetectLanguages(documents []Document) Languages {
	var source, translation strings.Builder
	for _, document := range documents {
		for _, segment := range document.Segments {
			if source.Len() < langid.SampleBytes {
				source.WriteString(segment.Source + " ")
				translation.WriteString(segment.Translation + " ")
			}
		}
	}
	return Languages{From: sureLanguage(source.String()), To: sureLanguage(translation.String())}
}

func sureLanguage(text string) string {
	if guess := langid.Detect(text); guess.Sure() {
		return guess.Language
	}
	return ""
}

// Kinds returns what can be checked between the languages.
func (l Languages) Kinds() []Kind {
	var kinds []Kind
	if hasSpelledNames(l.From) && hasSpelledNames(l.To) {
		kinds = append(kinds, Name)
	}
	if nounSigns[l.From] != nil && spacesWords(l.To) {
		kinds = append(kinds, Term)
	}
	if address.For(l.To) != nil {
		kinds = append(kinds, Address)
	}
	return kinds
}

func hasSpelledNames(lang string) bool {
	return langid.Script(lang) == "Latn" || langid.Script(lang) == "Cyrl"
}

func spacesWords(lang string) bool {
	return !slices.Contains([]string{"Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"}, langid.Script(lang))
}
