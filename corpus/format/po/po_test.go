package po

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"

	"docmt/corpus/format"
	"docmt/corpus/format/formattest"
)

func header(fields ...string) string {
	return "msgid \"\"\nmsgstr \"\"\n\"" + strings.Join(fields, "\\n\"\n\"") + "\\n\"\n\n"
}

const utf8Field = "Content-Type: text/plain; charset=UTF-8"

var german = header("Language: de", utf8Field)

func translate(t *testing.T, in format.Input, pairs ...string) string {
	t.Helper()
	out, err := formattest.Translate(Read, in, strings.NewReplacer(pairs...).Replace)
	require.NoError(t, err)
	return string(out)
}

// structure lists the lines that are neither translations nor flags.
func structure(document []byte) any {
	var kept []string
	inTranslation := false
	for line := range strings.Lines(string(document)) {
		inTranslation = strings.HasPrefix(line, "msgstr") || inTranslation && line[0] == '"'
		if !inTranslation && !strings.HasPrefix(line, "#,") {
			kept = append(kept, line)
		}
	}
	return kept
}

func TestSample(t *testing.T) {
	document, err := os.ReadFile("testdata/backup.pot")
	require.NoError(t, err)
	assert.Equal(t, string(document), string(formattest.Identity(t, Read, formattest.Input(document))))

	translated := formattest.Pseudo(t, Read, formattest.Input(document))
	assert.Equal(t, structure(document), structure(translated))
	result, err := parse(string(translated))
	require.NoError(t, err)
	for _, e := range result.entries[1:] {
		for _, text := range e.translations {
			assert.Contains(t, text, formattest.Trap)
		}
	}

	if _, err := exec.LookPath("msgfmt"); err != nil {
		t.Skip("gettext's msgfmt is absent")
	}
	for _, lang := range []string{"de", "fr", "ru", "ja", "ar", "sl"} {
		in := formattest.Input(document)
		in.TargetLanguage = lang
		check := exec.CommandContext(t.Context(), "msgfmt", "--check", "--use-fuzzy", "--statistics", "--output-file", os.DevNull, "-")
		check.Env, check.Stdin = append(os.Environ(), "LC_ALL=C"), bytes.NewReader(formattest.Pseudo(t, Read, in))
		report, err := check.CombinedOutput()
		require.NoError(t, err, "%s: %s", lang, report)
		assert.Contains(t, string(report), "0 translated messages, 9 fuzzy translations.", lang)
	}
}

func TestFillsEntries(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		overwrite, revise   bool
	}{
		{name: "empty", before: "#| msgid \"x\"\nmsgid \"file\"\nmsgstr \"\"\n", after: "#, fuzzy\n#| msgid \"x\"\nmsgid \"file\"\nmsgstr \"Datei\"\n"},
		{name: "same word", before: "msgid \"OK\"\nmsgstr \"\"", after: "#, fuzzy\nmsgid \"OK\"\nmsgstr \"OK\"\n"},
		{name: "kept", before: "msgid \"file\"\nmsgstr \"Akte\"\n", after: "msgid \"file\"\nmsgstr \"Akte\"\n"},
		{name: "overwritten", overwrite: true, before: "#, fuzzy\nmsgid \"file\"\nmsgstr \"Akte\"\n", after: "#, fuzzy\nmsgid \"file\"\nmsgstr \"Datei\"\n"},
		{name: "revised", revise: true, before: "msgid \"a\"\nmsgstr \"file\"\nmsgid \"file\"\nmsgstr \"\"\n", after: "#, fuzzy\nmsgid \"a\"\nmsgstr \"Datei\"\nmsgid \"file\"\nmsgstr \"\"\n"},
		{name: "after an obsolete entry", before: "#, fuzzy\n#~ msgid \"a\"\nmsgid \"file\"\nmsgstr \"\"\n", after: "#, fuzzy\n#~ msgid \"a\"\n#, fuzzy\nmsgid \"file\"\nmsgstr \"Datei\"\n"},
		{name: "escapes", before: `msgid " \"file\"\t\303\244\\\n"` + "\nmsgstr \"\"\n", after: "#, fuzzy\n" + `msgid " \"file\"\t\303\244\\\n"` + "\n" + `msgstr " \"Datei\"\tä\\\n"` + "\n"},
		{name: "accelerator", before: "msgid \"New fil&e\"\nmsgstr \"\"\nmsgid \"_file\"\nmsgstr \"\"\n", after: "#, fuzzy\nmsgid \"New fil&e\"\nmsgstr \"N&ew Datei\"\n#, fuzzy\nmsgid \"_file\"\nmsgstr \"_Datei\"\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			in := formattest.Input([]byte(german + c.before))
			in.Overwrite, in.Revise = c.overwrite, c.revise
			assert.Equal(t, german+c.after, translate(t, in, "file", "Datei"))
		})
	}
}

func TestNewTextIsNoFormatting(t *testing.T) {
	for source, want := range map[string]string{
		"%s is half full":    "%s is 50%% full",
		"half full":          "50% full",
		"%s: 9% or half":     "%s: 9% or 50%",
		"a book of {author}": "a book d’{author}",
		"a book of %s":       "a book d'%s",
		"open '{0}' of mine": "open '{0}' d’mine",
	} {
		in := formattest.Input([]byte(german + "msgid \"" + source + "\"\nmsgstr \"\"\n"))
		assert.Contains(t, translate(t, in, "half", "50%", "of ", "d'"), "msgstr \""+want+"\"\n")
	}
}

func TestReviewedTranslationsAreContext(t *testing.T) {
	document := german + "msgid \"_File\"\nmsgstr \"_Datei\"\n\n#, fuzzy\nmsgid \"Edit\"\nmsgstr \"Falsch\"\n"
	var context []string
	for block, err := range Read(formattest.Input([]byte(document))) {
		require.NoError(t, err)
		if block.Text != "" {
			context = append(context, block.Text, block.Translation)
		}
	}
	assert.Equal(t, []string{"File", "Datei"}, context)
}

func TestPluralsFollowTheTargetLanguage(t *testing.T) {
	const message = "msgid \"One file\"\nmsgid_plural \"%d files\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"\n"
	for _, c := range []struct {
		lang        string
		pairs, want []string
	}{
		{"ru", []string{"21 files", "21 файл", "2 files", "2 файла", "5 files", "5 файлов"}, []string{"%d файл", "%d файла", "%d файлов"}},
		{"fr", []string{"One file", "Un fichier", "2 files", "deux fichiers", "files", "fichiers"}, []string{"Un fichier", "%d fichiers"}},
		{"ja", []string{" files", "個"}, []string{"%d個"}},
	} {
		in := formattest.Input([]byte(message))
		in.TargetLanguage = c.lang
		result, err := parse(translate(t, in, c.pairs...))
		require.NoError(t, err)
		assert.Equal(t, "Language: "+c.lang+"\n"+utf8Field+"\nPlural-Forms: "+usualRule(c.lang)+"\n", result.entries[0].translations[0])
		assert.Equal(t, c.want, result.entries[1].translations)
	}
}

func TestUsualRulesAgreeWithCLDR(t *testing.T) {
	// Catalogs in these languages make other distinctions than CLDR's.
	differ := []string{"ga", "he", "lv", "mk", "oc", "pt"}
	for _, usual := range usualRules {
		forms, err := parsePluralForms(usual.rule)
		require.NoError(t, err)
		for lang := range strings.FieldsSeq(usual.languages) {
			byCategory := map[plural.Form]pluralForm{}
			for _, n := range slices.Concat(forms...) {
				category := plural.Cardinal.MatchPlural(language.Make(lang), n, 0, 0, 0, 0)
				byCategory[category] = append(byCategory[category], n)
			}
			for _, numbers := range byCategory {
				assert.True(t, slices.Contains(differ, lang) || slices.ContainsFunc(forms, func(f pluralForm) bool { return slices.Equal(f, numbers) }), lang)
			}
		}
	}
}

func TestEvaluate(t *testing.T) {
	for expression, want := range map[string]int{"n": 7, "1+n*2-3": 12, "!(n/2==3)": 0, "n<5 ? 0 : n<=7 ? 1 : 2": 1, "0 && 0 || n%4": 1} {
		got, ok := evaluate(expression, 7)
		assert.True(t, ok, expression)
		assert.Equal(t, want, got, expression)
	}
	for _, expression := range []string{"", "n n", "(n", "n ? 1", "n%0", "x"} {
		_, ok := evaluate(expression, 7)
		assert.False(t, ok, expression)
	}
}

func TestDeclaredCharsetIsReadAndReplaced(t *testing.T) {
	const message = "msgid \"size\"\nmsgstr \"Gr%se\"\n"
	document := header("Language: de", "Content-Type: text/plain; charset=ISO-8859-1") + fmt.Sprintf(message, "\xF6\xDF")
	assert.Equal(t, german+fmt.Sprintf(message, "öß"), translate(t, formattest.Input([]byte(document))))
}

func TestRefusals(t *testing.T) {
	const plurals = "msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"\"\n"
	for document, want := range map[string]string{
		"Just words.":                 "sample: line 1: expected msgid",
		"msgid \"a\nmsgstr \"\"":      "line 1: \"\\\"a\" is not a string",
		"msgid \"a\"\n":               "line 1: the message has no msgstr",
		"msgid \"a\"\nmsgstr[0] \"\"": "line 2: msgstr is out of place",
		"msgid \"\\q\"\nmsgstr \"\"":  `unknown escape \q`,
		header("Language: fr") + "msgid \"a\"\nmsgstr \"b\"":                    "already holds translations into fr",
		header("Language: de", "Plural-Forms: nplurals=2; plural=n;") + plurals: "gives no form for n = 2",
	} {
		_, err := formattest.Translate(Read, formattest.Input([]byte(document)), strings.ToUpper)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(header("Language: de", "Plural-Forms: nplurals=2; plural=(n>1?1:0);") + "#, c-format\nmsgctxt \"c\"\nmsgid \"_A <b>%d</b>\\n\"\nmsgid_plural \"%d\\tb\"\nmsgstr[0] \"\"\n"))
	f.Fuzz(func(t *testing.T, document []byte) {
		translated, err := formattest.Translate(Read, formattest.Input(document), formattest.PseudoSentence)
		if err != nil || !utf8.Valid(document) || declaredCharset.Match(document) {
			return
		}
		require.Equal(t, string(document), string(formattest.Identity(t, Read, formattest.Input(document))))
		_, err = formattest.Translate(Read, formattest.Input(translated), strings.ToUpper)
		require.NoError(t, err)
	})
}
