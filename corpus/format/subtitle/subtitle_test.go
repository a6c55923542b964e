package subtitle_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/format"
	"docmt/corpus/format/formattest"
	"docmt/corpus/format/subtitle"
	"docmt/internal/testenv"
)

// film writes each text as a cue of four seconds.
func film(texts ...string) []byte {
	var cues []string
	for i, text := range texts {
		cues = append(cues, fmt.Sprintf("%d\n00:00:%02d,000 --> 00:00:%02d,000\n%s\n", i+1, 4*i, 4*i+4, text))
	}
	return []byte(strings.Join(cues, "\n"))
}

var (
	blankLines = regexp.MustCompile(`\n\n+`)
	markup     = regexp.MustCompile(`</?[a-z0-9][^<>]*>|\{\\[^}]*\}`)
)

// structure reads a file as simple players do: for each paragraph, the lines up to its times, whether
// text follows, and the tags of that text.
func structure(document []byte) any {
	var all []string
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(document))
	for _, paragraph := range blankLines.Split(strings.TrimSpace(text), -1) {
		head, rest, _ := strings.Cut(paragraph, "-->")
		times, body, _ := strings.Cut(rest, "\n")
		tags := markup.FindAllString(body, -1)
		slices.Sort(tags)
		all = append(all, fmt.Sprint(head, times, markup.ReplaceAllString(body, "") != "", strings.Contains(body, "-->"), tags))
	}
	return all
}

func checkFiles(t *testing.T, pattern string) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		document, err := os.ReadFile(path)
		require.NoError(t, err)
		if read := map[string]format.Format{".srt": subtitle.SRT, ".vtt": subtitle.WebVTT}[filepath.Ext(path)]; utf8.Valid(document) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				assert.Equal(t, string(document), string(formattest.Identity(t, read, formattest.Input(document))))
				assert.Equal(t, structure(document), structure(formattest.Pseudo(t, read, formattest.Input(document))))
				// Dots stay at the end of their cue, where they could cut a trap in two.
				formattest.CheckPseudo(t, read, bytes.ReplaceAll(document, []byte("...\n"), []byte("\n")), structure)
			})
		}
	}
}

func TestOwnSamples(t *testing.T) { checkFiles(t, "testdata/ferry.*") }

func TestRealSamples(t *testing.T) {
	checkFiles(t, filepath.Join(testenv.Shared(t, "formats/srt"), "*"))
	checkFiles(t, filepath.Join(testenv.Shared(t, "formats/vtt"), "*"))
}

func TestFindsSentences(t *testing.T) {
	for _, c := range []struct {
		name       string
		cues, want []string
	}{
		{"over cues", []string{"We met\nthe old", "captain, and", "Anna came."}, []string{"We met the old captain, and Anna came."}},
		{"abbreviation", []string{"Ask Mr.", "Harris."}, []string{"Ask Mr. Harris."}},
		{"dots", []string{"I will...", "...wait.", "Or...", "Never mind."}, []string{"I will wait.", "Or...", "Never mind."}},
		{"speakers", []string{"I said that", "<i>- we go.\n- Fine.</i>", "- Yes. - No."}, []string{"I said that we go.", "Fine.", "Yes.", "No."}},
		{"names and sounds", []string{"ANNA: Stop\n[dog barking]", "(door\nopens) Hello."}, []string{"ANNA", "Stop", "dog barking", "door opens", "Hello."}},
		{"song", []string{"♪ Rain falls ♪", "♪ Wind blows ♪", "Nice."}, []string{"Rain falls", "Wind blows", "Nice."}},
		{"title", []string{"PART ONE", "Anna woke."}, []string{"PART ONE", "Anna woke."}},
		{"missing stop", []string{"Close the door", "The dog ran."}, []string{"Close the door", "The dog ran."}},
		{"cut short", []string{"But I--", "No."}, []string{"But I--", "No."}},
		{"no punctuation", []string{"First thing", "Second thing", "and more"}, []string{"First thing", "Second thing and more"}},
		{"dashes", []string{"-Ça va?\n- 5 more.", "-5 degrees."}, []string{"Ça va?", "5 more.", "-5 degrees."}},
		{"no cue ends a sentence", []string{"Hello. We met", "Anna. She was", "tired"}, []string{"Hello. We met Anna. She was tired"}},
		{"captions", []string{"Hello.", "Northern coast", "Early morning"}, []string{"Hello.", "Northern coast", "Early morning"}},
		{"number as text", []string{"It was in", "1998", "or so."}, []string{"It was in 1998 or so."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.want, formattest.Texts(t, subtitle.SRT, formattest.Input(film(c.cues...))))
		})
	}
}

func TestSilenceEndsASentence(t *testing.T) {
	document := "00:00:01,000 --> 00:00:02,000\nMade by\n\n00:00:09,000 --> 00:00:10,000\nAnna.\n"
	assert.Equal(t, []string{"Made by", "Anna."}, formattest.Texts(t, subtitle.SRT, formattest.Input([]byte(document))))
}

func TestSharesOutTranslations(t *testing.T) {
	for _, c := range []struct {
		name         string
		cues         []string
		translations string
		want, notes  []string
	}{
		{
			name: "at a pause", cues: []string{"<i>I told him that</i>", `{\an8}we would be late.`}, translations: "Ich sagte ihm, dass wir zu spät kommen.",
			want: []string{"<i>Ich sagte ihm,</i>", `{\an8}dass wir zu spät kommen.`},
		},
		{name: "no empty cue", cues: []string{"Thank", "you so", "much."}, translations: "Danke.", want: []string{"Danke.", "Danke.", "Danke."}},
		{name: "two speakers", cues: []string{"- Yes?\n- No."}, translations: "Ja?|Nein.", want: []string{"- Ja?\n- Nein."}},
		{name: "two sentences", cues: []string{"Yes?\nNo."}, translations: "Ja?|Nein.", want: []string{"Ja?\nNein."}},
		{
			name: "two sentences flow", cues: []string{"Yes.\nGo."}, translations: "Ja.|Geh nach Hause, bevor es dunkel wird im Wald.",
			want: []string{"Ja. Geh nach Hause,\nbevor es dunkel wird im Wald."},
		},
		{
			name: "no line starts like a speaker", cues: []string{"Go."}, translations: "Wir gehen morgen heim - ganz bestimmt morgen.",
			want: []string{"Wir gehen morgen heim -\nganz bestimmt morgen."},
		},
		{
			name: "too much", cues: []string{"Go."}, translations: strings.Repeat("Donaudampfschiff ", 5) + "Donaudampfschiff",
			want:  []string{strings.Repeat("\nDonaudampfschiff Donaudampfschiff", 3)[1:]},
			notes: []string{"sample: line 2: the cue at 00:00:00,000 has 3 lines and 25 characters a second"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var notes []string
			in, translations := formattest.Input(film(c.cues...)), strings.Split(c.translations, "|")
			in.Notes = func(note format.Note) { notes = append(notes, note.String()) }
			out, err := formattest.Translate(subtitle.SRT, in, func(string) (next string) {
				next, translations = translations[0], translations[1:]
				return next
			})
			require.NoError(t, err)
			assert.Equal(t, string(film(c.want...)), string(out))
			assert.Equal(t, c.notes, notes)
		})
	}
}

func TestUntidyFilesReadAlike(t *testing.T) {
	tidy := string(film("We met\nthe captain.", "He left."))
	for name, document := range map[string]string{
		"double spaced":   strings.ReplaceAll(tidy, "\n", "\r\r\n"),
		"no blank lines":  strings.ReplaceAll(tidy, "\n\n", "\n"),
		"trailing spaces": strings.ReplaceAll(tidy, "\n", " \n"),
		"short arrows":    strings.ReplaceAll(tidy, "-->", "->"),
	} {
		assert.Equal(t, []string{"We met the captain.", "He left."}, formattest.Texts(t, subtitle.SRT, formattest.Input([]byte(document))), name)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		read           format.Format
		document, want string
	}{
		{subtitle.SRT, "Just words.\n", "sample: has no subtitles"},
		{subtitle.SRT, "1\n00:00:01,000 --> soon\nHi\n", "sample: line 2: cannot read the times"},
		{subtitle.SRT, string(film(strings.Repeat("word ", 4000))), "line 2: the cue is longer than the limit"},
		{subtitle.SRT, strings.Repeat("\n", 2_000_001), "limit of 2000000 lines"},
		{subtitle.WebVTT, string(film("Hi")), "starts with WEBVTT"},
	} {
		_, err := formattest.Translate(c.read, formattest.Input([]byte(c.document)), strings.ToUpper)
		assert.ErrorContains(t, err, c.want)
	}
}

func fuzz(f *testing.F, read format.Format, seed string) {
	f.Helper()
	f.Add([]byte(seed))
	f.Fuzz(func(t *testing.T, document []byte) {
		translated, err := formattest.Translate(read, formattest.Input(document), formattest.PseudoSentence)
		if err != nil || !utf8.Valid(document) {
			return
		}
		require.Equal(t, string(document), string(formattest.Identity(t, read, formattest.Input(document))))
		_, err = formattest.Translate(read, formattest.Input(translated), strings.ToUpper)
		require.NoError(t, err)
	})
}

func FuzzSRT(f *testing.F) {
	fuzz(f, subtitle.SRT, string(film("{\\an8}<i>AL: We <b>met...", "...him.</i>\n- [dog] No. - ♪ a", "雨が")))
}

func FuzzWebVTT(f *testing.F) {
	fuzz(f, subtitle.WebVTT, "WEBVTT\n\nNOTE a\n\nid\n00:01.000 --> 00:02.000 line:0\n<v A>We &amp; <00:01.500><c.x>you</c>\n<ruby>雨<rt>a</rt></ruby>\n")
}
