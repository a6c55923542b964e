package suite

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
)

func loadOne(t *testing.T, path string) *Suite {
	t.Helper()
	suites, err := Load(path, "")
	require.NoError(t, err)
	require.Len(t, suites, 1)
	return suites[0]
}

func fixture(t *testing.T, name string) *Suite {
	t.Helper()
	return loadOne(t, filepath.Join("testdata", name))
}

// copyFixture copies a folder of testdata, with some files changed or, if empty, left out.
func copyFixture(t *testing.T, folder string, changes map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", folder))))
	for name, text := range changes {
		if text == "" {
			require.NoError(t, os.Remove(filepath.Join(dir, name)))
		} else {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
	}
	return dir
}

func TestEachFormatIsReadFromAnyOfItsFiles(t *testing.T) {
	type labels = map[string]string
	tests := []struct {
		files  []string
		pair   string
		items  int
		first  system.Item
		labels labels
	}{
		{[]string{"own.jsonl"}, "en-de", 3,
			item("It sleeps.", "Sie schläft.|Er schläft.|Es schläft.", "I have a cat.", "Ich habe eine Katze."),
			labels{"distance": "1"}},
		{[]string{"voita", "voita/polite.json", "voita/scoring_data", "voita/scoring_data/polite.dst"}, "en-ru", 2,
			item("Don't you want tea?", "Вы не хотите чаю?|Ты не хочешь чаю?", "Sit down, sir.", "Садитесь, сэр."),
			labels{"distance": "1"}},
		{[]string{"discevalmt/anaphora.json"}, "en-fr", 2,
			item("It is slow.", "Elle est lente.|Il est lent.", "The car is old.", "La voiture est vieille."),
			labels{"pronoun": "f.sg", "context": "correct"}},
		{[]string{"discevalmt/lexical-choice.json"}, "en-fr", 3,
			item("A bat!", "Une batte !|Une chauve-souris !", "Look.", "Regarde."),
			labels{"type": "disambig"}},
		{[]string{"discevalmt/plain.prev.fr", "discevalmt/plain.current.en"}, "en-fr", 1,
			item("It is slow.", "Elle est lente.|Il est lent.", "The car is old.", "La voiture est vieille."),
			labels{}},
		{[]string{"contrapro", "contrapro/contrapro.json", "contrapro/contrapro.context.de"}, "en-de", 3,
			item("Take it.", "Nimm sie.|Nimm er.|Nimm ihn.|Nimm es.", "Here is the lamp.", "Hier ist die Lampe."),
			labels{"pronoun": "it:sie", "distance": "1", "intrasegmental": "false"}},
		{[]string{"french", "french/testset-en-fr.json", "french/extracted/OpenSubs.c1.context.src"}, "en-fr", 1,
			item("They are ripe.", "Elles sont mûres.|Ils sont mûrs.", "I have pears.", "J'ai des poires.", "Eat one.", "Manges-en une."),
			labels{"pronoun": "they:elles", "distance": "2", "intrasegmental": "false"}},
		{[]string{"contracat/rain", "contracat/rain/de.txt"}, "en-de", 1,
			item("It was snowing.", "Es schneite.|Er schneite.|Sie schneite.", "The goose saw the pond.", "Die Gans sah den Teich."),
			labels{"gender": "n"}},
		{[]string{"lingeval.json"}, "en-de", 3,
			item("The dog sleeps.", "Der Hund schläft.|Die Hund schläft."),
			labels{"error type": "np_agreement", "distance": "1", "frequency": ">2k"}},
		{[]string{"distil", "distil/polarity_affix_del.human/src.en"}, "en-de", 1,
			item("That is unfair.", "Das ist unfair.|Das ist fair."),
			labels{"error type": "polarity_affix_del"}},
		{[]string{"contrawsd.json"}, "de-en", 1,
			item("Die Schlange ist lang.", "The queue is long.|The snake is long.|The serpent is long."),
			labels{"sense": "Schlange:line|queue", "frequency": "0-20"}},
		{[]string{"contrawsd-wmt18.json"}, "de-en", 3,
			item("Eine Schlange frisst eine Schlange.", "A snake eats a snake."),
			labels{"sense": "Schlange:serpent|snake", "frequency": ">50"}},
		{[]string{"mucow/de-en.mucow.scoring.json"}, "de-en", 1,
			item("Das Schloss klemmt.", "The lock is stuck.|The castle is stuck."),
			labels{"sense": "Schloss:lock_padlock", "origin": "books"}},
		{[]string{"mucow/en-de.key.txt", "mucow/en-de.ref.txt"}, "en-de", 2,
			item("We sat on the bank.", "Wir saßen am Ufer."),
			labels{"sense": "bank:ufer", "origin": "books", "domain": "out"}},
	}
	for _, test := range tests {
		for _, file := range test.files {
			t.Run(file, func(t *testing.T) {
				s := fixture(t, file)
				assert.Equal(t, test.pair, s.From+"-"+s.To)
				require.Len(t, s.Items, test.items)
				assert.Equal(t, test.first, s.Items[0].Item)
				assert.Equal(t, test.labels, s.Items[0].Labels)
			})
		}
	}
}

// item takes its candidates joined by |, and its context as source, target, source, target.
func item(source, candidates string, context ...string) system.Item {
	made := system.Item{Source: source, Candidates: strings.Split(candidates, "|")}
	for i := 0; i < len(context); i += 2 {
		made.Context = append(made.Context, system.Pair{Source: context[i], Target: context[i+1]})
	}
	return made
}

func TestAFolderGivesEachSuiteOnceAndSkipsOtherFiles(t *testing.T) {
	suites, err := Load(copyFixture(t, ".", map[string]string{"config.json": `{"size": 1}`, "log.jsonl": "{}\n{}"}), "")
	require.NoError(t, err)
	assert.Len(t, suites, 15)
}

func TestPronounTextWithoutItsJSON(t *testing.T) {
	s := loadOne(t, copyFixture(t, "contrapro", map[string]string{"contrapro.json": ""}))
	labelled := fixture(t, "contrapro")
	require.Len(t, s.Items, len(labelled.Items))
	for i, item := range s.Items {
		assert.Equal(t, labelled.Items[i].Item, item.Item)
		assert.Equal(t, map[string]string{"pronoun": labelled.Items[i].Labels["pronoun"]}, item.Labels)
	}
	assert.Empty(t, s.Items[1].Context, "padding is no context")
}

func TestPronounJSONWithoutItsTextSaysThatContextIsMissing(t *testing.T) {
	s := loadOne(t, copyFixture(t, "french", map[string]string{"extracted/OpenSubs.current.src": "", "extracted/OpenSubs.current.trg": ""}))
	assert.Equal(t, "fr", s.To)
	assert.Contains(t, s.Notes[0], "no context")
}

func TestASampleOfContraProTakesItsContextFromTheWholeSet(t *testing.T) {
	dir := copyFixture(t, "contrapro", map[string]string{"contrapro_some.json": `[
		{"src segment": "Take it!", "ref segment": "Nimm sie!", "ref pronoun": "sie", "errors": [{"contrastive": "Nimm es!"}]},
		{"src segment": "Drop it!", "ref segment": "Lass sie!", "ref pronoun": "sie", "errors": [{"contrastive": "Lass es!"}]}]`})
	s := loadOne(t, filepath.Join(dir, "contrapro_some.json"))
	assert.Equal(t, item("Take it!", "Nimm sie!|Nimm es!", "Here is the lamp.", "Hier ist die Lampe."), s.Items[0].Item)
	assert.Empty(t, s.Items[1].Context)
	assert.Contains(t, s.Notes[0], "lacks 1 of its items")
}

func TestDiscEvalMTBlocksComeInNumericOrder(t *testing.T) {
	assert.Equal(t, "A seal!", fixture(t, "discevalmt/lexical-choice.json").Items[1].Source)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, folder := range []string{"contrapro", "voita", "contracat/rain"} {
		dir := copyFixture(t, folder, nil)
		for _, path := range loadOne(t, dir).Files {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, err = w.Write([]byte("\ufeff" + strings.ReplaceAll(string(text)+"\n", "\n", "\r\n")))
			require.NoError(t, err)
			require.NoError(t, w.Close())
			require.NoError(t, os.WriteFile(path+".gz", packed.Bytes(), 0o600))
			require.NoError(t, os.Remove(path))
		}
		assert.Equal(t, fixture(t, folder).Items, loadOne(t, dir).Items, folder)
	}
}

func TestBadSuitesNameTheFileAndTheCause(t *testing.T) {
	const good = `{"source": "a", "correct": "b", "wrong": ["c"]}` + "\n"
	tests := []struct{ folder, file, text, want string }{
		{".", "own.jsonl", good + `{"source": "a", "corect": "b"}`, `line 2: json: unknown field "corect"`},
		{".", "own.jsonl", good + "\n" + `{"source": "a", "correct": "b"}`, "line 3: it needs a true translation and at least one wrong one"},
		{".", "own.jsonl", good + `{"source": "a", "correct": "b", "wrong": "c"}`, `line 2: a JSON string does not fit the field "wrong"`},
		{".", "own.jsonl", good + `{"source": "a",}`, "line 2: not valid JSON"},
		{".", "own.jsonl", good + `{"source": "a"`, "line 2: not valid JSON"},
		{".", "own.jsonl", `{"correct": "b", "wrong": ["c"]}`, "the source sentence is missing"},
		{".", "own.jsonl", `{"to": "de",` + good[1:] + `{"to": "fr",` + good[1:], "line 2: its languages"},
		{".", "own.jsonl", `{"labels": {"a": []},` + good[1:], `label "a" is neither`},
		{".", "own.jsonl", "[" + good + "]", "write them as JSON Lines"},
		{".", "own.jsonl", `{"text": "a"}`, `has the keys ["text"]`},
		{".", "own.jsonl", "Dear diary", `it starts with "Dear diary"`},
		{"voita", "polite.json", `[{"src": "a", "dst": ["b", "c"], "true_ind": 2}]`, "item 1: the true translation is said to have index 2"},
		{"voita", "polite.json", `[{"src": "a", "dst": ["b", "c"]}]`, `"true_ind" is missing`},
		{"voita", "polite.json", `[{"src": "a _eos b", "dst": ["c _eos d", "e _eos f"], "true_ind": 0}]`, "differ before the last sentence"},
		{"voita", "polite.json", `[{"src": "a _eos b", "dst": ["c", "d"], "true_ind": 0}]`, "the source has 2 sentences and a translation has 1"},
		{"contrapro", "contrapro.text.de", "Nimm sie.\n", "has 1 lines, but"},
		{"contrapro", "contrapro.context.de", "Hallo.\n", "not the same number for each of 10"},
		{"contrapro", "contrapro.json", `[{"errors": [{"contrastive": "Anders."}]}]`, "item 1: it is not the item at"},
		{"contrapro", "contrapro.json", `[]`, "has 0 translations"},
		{"discevalmt", "plain.current.en", "a\nb\n", "differ in their source"},
		{"contracat/rain", "genders.txt", "x\nx\nx\n", "not m, f, n"},
		{"mucow", "en-de.key.txt", "a\nb\n", "five fields"},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			dir := copyFixture(t, test.folder, map[string]string{test.file: test.text})
			_, err := Load(filepath.Join(dir, test.file), "")
			assert.ErrorContains(t, err, test.want)
			assert.ErrorContains(t, err, dir)
		})
	}
}

func TestBins(t *testing.T) {
	var names []string
	for _, count := range []int{0, 2, 3, 5, 6, 1000, 1001, 10000, 10001} {
		names = append(names, wordFrequencies.name(count))
	}
	assert.Equal(t, []string{"0", "2", ">2", ">2", ">5", ">500", ">1k", ">5k", ">10k"}, names)
	for i := range names[1:] {
		assert.LessOrEqual(t, compareLabels(names[i], names[i+1]), 0, names[i])
	}
}

func TestDetokenise(t *testing.T) {
	for _, want := range []string{
		`- Don't go, Mr. O'Brien... please!`,
		`Он сказал: "Да" (дважды) - и ушёл.`,
		`It's $5, or 10% and/or more.`,
		`The Joneses' dog isn't barkin' at 'em.`,
		`He said, 'go home'.`,
		`...and that was that."`,
	} {
		tokenised := strings.NewReplacer("Mr.", "Mr.", "...", " ... ", "'em", " ' em", "'go", " ' go", "' ", " ' ", "'.", " ' .", "'", " '",
			",", " ,", ".", " .", "!", " !", ":", " :", `"`, ` " `, "(", "( ", ")", " )", "$", "$ ", "%", " %", "/", " / ").Replace(want)
		assert.Equal(t, strings.Replace(want, "...and", "... and", 1), detokenise(tokenised), tokenised)
	}
}

func FuzzDetokenise(f *testing.F) {
	f.Add(`" Don 't , " he said ' .`)
	f.Fuzz(func(t *testing.T, text string) {
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		assert.Equal(t, squeeze(text), strings.ReplaceAll(detokenise(text), " ", ""))
	})
}

func FuzzParseJSON(f *testing.F) {
	for _, pattern := range []string{"testdata/*.json*", "testdata/*/*.json"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(f, err)
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if s := (&Suite{}); s.parseJSON(text) == nil {
			checkAnswerable(t, s)
		}
	})
}

func FuzzTextFormats(f *testing.F) {
	f.Add("a\na\na\n", "b\nc\nd\n", "m\nm\nm\n")
	f.Add("a <SEP> b\na <SEP> b\n", "c\nd\n", "1\tx\ty\tz\tw\n1\tx\ty\tz\tw\n")
	f.Fuzz(func(t *testing.T, sources, targets, other string) {
		for _, names := range [][]string{
			{"en.txt", "de.txt", "genders.txt"},
			{"a.text.en", "a.text.de", "a.context.en", "a.context.de"},
			{"a.text.txt", "a.ref.txt", "a.key.txt", "a.domain.txt"},
		} {
			dir := t.TempDir()
			for i, name := range names {
				require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte([]string{sources, targets, other, other}[i]), 0o600))
			}
			if suites, err := Load(dir, ""); err == nil {
				checkAnswerable(t, suites[0])
			}
		}
	})
}

// checkAnswerable checks that a suite takes one answer for each line that it exports.
func checkAnswerable(t *testing.T, s *Suite) {
	t.Helper()
	result, err := s.JudgeTranslations("copy", s.Export(Generative)[0].Lines)
	require.NoError(t, err)
	assert.Equal(t, len(s.Items), result.Items)
	if s.Contrastive() {
		result, err = s.JudgeScores("constant", make([]float64, len(s.Export(Contrastive)[0].Lines)), false)
		require.NoError(t, err)
		assert.Equal(t, len(s.Items), result.Correct+result.Ties)
	}
}
