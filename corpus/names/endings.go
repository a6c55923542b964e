package names

import (
	"slices"
	"strings"
	"unicode/utf8"

	"docmt/corpus/word"
)

// declension holds the endings of the six Russian cases, the nominative first.
type declension [6]string

var declensions = []declension{
	{"", "а", "у", "а", "ом", "е"},
	{"а", "ы", "е", "у", "ой", "е"},
	{"я", "и", "е", "ю", "ей", "е"},
	{"й", "я", "ю", "я", "ем", "е"},
	{"ь", "я", "ю", "я", "ем", "е"},
	{"ия", "ии", "ии", "ию", "ией", "ии"},
	{"а", "и", "е", "у", "ой", "е"},
	{"", "а", "у", "а", "ем", "е"},
	{"а", "и", "е", "у", "ей", "е"},
	{"ь", "и", "и", "ь", "ью", "и"},
	// Surnames and places that decline as adjectives do, and families.
	{"", "а", "у", "а", "ым", "е"},
	{"а", "ой", "ой", "у", "ой", "ой"},
	{"ий", "ого", "ому", "ого", "им", "ом"},
	{"ой", "ого", "ому", "ого", "ым", "ом"},
	{"ая", "ой", "ой", "ую", "ой", "ой"},
	{"ы", "ов", "ам", "ов", "ами", "ах"},
}

// reading is one way to take a Russian word apart.
type reading struct {
	stem       string
	declension *declension
	inCase     int
}

func readings(name string) []reading {
	var all []reading
	for i := range declensions {
		d := &declensions[i]
		for inCase, ending := range d {
			if stem, ok := strings.CutSuffix(name, ending); ok && d.takes(stem) {
				all = append(all, reading{stem, d, inCase})
			}
		}
	}
	return all
}

func (d *declension) takes(stem string) bool {
	last, _ := utf8.DecodeLastRuneInString(stem)
	afterVowel := strings.ContainsRune("аеёиоуыэюя", last)
	switch {
	case utf8.RuneCountInString(stem) < 2 || !isCyrillic(stem):
		return false
	case d[0] == "я":
		return true
	case d[0] == "й":
		return afterVowel
	case d[0] == "" && d[4] == "ем", d[0] == "а" && d[4] == "ей":
		return strings.ContainsRune("жшчщц", last)
	case d[0] == "а" && d[1] == "и":
		return strings.ContainsRune("гкх", last)
	case d[4] == "ым" && d[0] == "", d[0] == "а" && d[1] == "ой":
		return last == 'в' || last == 'н'
	}
	return !afterVowel && last != 'ь' && last != 'й'
}

// Same reports whether two words are one spelling of a name, up to a case ending. lang is a bare
// language code. Only Russian endings are known: in other languages, any short one will do.
func Same(lang, a, b string) bool {
	if lang != "ru" {
		const longestEnding = 2
		shorter := min(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
		return word.CommonStart(a, b) >= min(shorter, max(shortestName, shorter-longestEnding))
	}
	others := readings(b)
	return a == b || slices.ContainsFunc(readings(a), func(r reading) bool {
		return slices.ContainsFunc(others, func(o reading) bool { return o.stem == r.stem && o.declension == r.declension })
	})
}

// Respell returns the forms of the name model that might stand in the place of another spelling,
// the likeliest first.
func Respell(lang, spelling, model string) []string {
	const most = 4
	var forms []string
	if lang == "ru" {
		for _, m := range shortestStems(readings(model)) {
			for _, inCase := range casesOf(spelling) {
				if form := m.stem + m.declension[inCase]; form != model && !slices.Contains(forms, form) {
					forms = append(forms, form)
				}
			}
		}
	}
	return append(forms[:min(len(forms), most)], model)
}

// casesOf returns the cases that a spelling may be in. One that does not decline may be in any.
func casesOf(spelling string) []int {
	var cases []int
	for _, r := range shortestStems(readings(spelling)) {
		cases = append(cases, r.inCase)
	}
	if cases == nil {
		return []int{0, 1, 2, 3, 4, 5}
	}
	return cases
}

// shortestStems keeps the readings with the longest ending, which is seldom chance.
func shortestStems(all []reading) []reading {
	if len(all) == 0 {
		return nil
	}
	shortest := slices.MinFunc(all, func(a, b reading) int { return len(a.stem) - len(b.stem) })
	return slices.DeleteFunc(all, func(r reading) bool { return len(r.stem) > len(shortest.stem) })
}
