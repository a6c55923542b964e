package guard

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// standIn is the word that the model sees in place of a span.
type standIn struct {
	name, original string
	// spaceBefore and spaceAfter say that a space was added to part it from a word.
	spaceBefore, spaceAfter bool
}

type standIns []standIn

// firstNumber starts the numeric stand-ins: too short to be written in groups, too odd to be
// written in words.
const firstNumber = 731

var standInPattern = regexp.MustCompile(`X?\d+`)

// insertStandIns joins the gaps with a stand-in for each span, using no name that the gaps hold.
func insertStandIns(source string, spans []span, gaps []string, numbers bool) (string, standIns) {
	letter, next := "X", 1
	if numbers {
		letter, next = "", firstNumber
	}
	taken := map[string]bool{}
	for _, name := range standInPattern.FindAllString(strings.ToUpper(strings.Join(gaps, " ")), -1) {
		taken[name] = true
	}
	var text strings.Builder
	all := make(standIns, len(spans))
	for i, s := range spans {
		for taken[letter+strconv.Itoa(next)] {
			next++
		}
		all[i] = standIn{
			name:        letter + strconv.Itoa(next),
			original:    source[s.start:s.end],
			spaceBefore: isAlphanumeric(lastRune(gaps[i])),
			spaceAfter:  isAlphanumeric(firstRune(gaps[i+1])),
		}
		next++
		text.WriteString(gaps[i] + all[i].spaced())
	}
	return strings.TrimSpace(text.String() + gaps[len(spans)]), all
}

func (s standIn) spaced() string {
	name := s.name
	if s.spaceBefore {
		name = " " + name
	}
	if s.spaceAfter {
		name += " "
	}
	return name
}

// hide puts the stand-ins in place of their originals in some other text.
func (all standIns) hide(text string) string {
	for _, s := range all {
		text = strings.Replace(text, s.original, s.spaced(), 1)
	}
	return text
}

// orderedPattern matches what means something else in another order: tags, colour codes, brackets,
// and placeholders that take their arguments by position.
var orderedPattern = regexp.MustCompile(`[<>\x1b]|^[\p{Ps}\p{Pe}]$|\{(?::[^}]*)?\}|%[-+#.*\d]*[A-Za-z@]`)

// copied reports whether output has each stand-in of input once, in order where that matters, and
// none of its own making.
func (all standIns) copied(input, output string) bool {
	if len(all) == 0 {
		return true
	}
	given, written := standInPattern.FindAllString(input, -1), standInPattern.FindAllString(output, -1)
	if slices.ContainsFunc(written, func(name string) bool { return name[0] == 'X' && !slices.Contains(given, name) }) {
		return false
	}
	previous := -1
	for _, s := range all {
		place := slices.Index(written, s.name)
		if place < 0 || slices.Contains(written[place+1:], s.name) {
			return false
		}
		if orderedPattern.MatchString(s.original) {
			if place < previous {
				return false
			}
			previous = place
		}
	}
	return true
}

// reveal puts each original back exactly once: at its stand-in's first place, or else at the end.
func (all standIns) reveal(output string) string {
	byName := make(map[string]standIn, len(all))
	for _, s := range all {
		byName[s.name] = s
	}
	var text strings.Builder
	placed := map[string]bool{}
	from := 0
	for _, m := range standInPattern.FindAllStringIndex(output, -1) {
		s, ok := byName[output[m[0]:m[1]]]
		if !ok {
			continue
		}
		before, original := output[from:m[0]], s.original
		if placed[s.name] {
			original = ""
		}
		if s.spaceBefore || placed[s.name] {
			before = strings.TrimSuffix(before, " ")
		}
		text.WriteString(before + original)
		placed[s.name], from = true, m[1]
		if s.spaceAfter && strings.HasPrefix(output[from:], " ") {
			from++
		}
	}
	text.WriteString(output[from:])
	for _, s := range all {
		if !placed[s.name] {
			text.WriteString(" " + s.original)
		}
	}
	return text.String()
}
