package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/eval/suite"
	"docmt/internal/testenv"
)

const suiteFixtures = "../../eval/suite/testdata/"

func runEvalSuite(t *testing.T, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	code = run(t.Context(), append([]string{"eval", "suite"}, args...), strings.NewReader(""), &out, &log)
	return code, out.String(), log.String()
}

func suiteResults(t *testing.T, args ...string) []suite.Result {
	t.Helper()
	code, stdout, stderr := runEvalSuite(t, append(args, "--json")...)
	require.Zero(t, code, stderr)
	var results []suite.Result
	require.NoError(t, json.Unmarshal([]byte(stdout), &results))
	return results
}

// answerFile writes a file whose lines are separated by | in text.
func answerFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "|", "\n")), 0o600))
	return path
}

func TestEvalSuiteComparesScoreFiles(t *testing.T) {
	page := filepath.Join(t.TempDir(), "report.html")
	code, stdout, stderr := runEvalSuite(t, suiteFixtures+"voita", "--report", page,
		"--scores", answerFile(t, "flat", "1|1|1|1|1"), "--scores", answerFile(t, "good", "2|1|1|1|2"))
	require.Zero(t, code, stderr)
	assert.Equal(t, `polite by distance  system  items  correct  ties  accuracy  95% interval
  1                 flat    1      0        1     0.0       0.0 to 79.3
  1                 good    1      1        0     100.0     20.7 to 100.0
  2                 flat    1      0        1     0.0       0.0 to 79.3
  2                 good    1      1        0     100.0     20.7 to 100.0

suite   system  items  correct  ties  accuracy  95% interval
polite  flat    2      0        2     0.0       0.0 to 65.8
polite  good    2      2        0     100.0     34.2 to 100.0  (+2 -0 against the first, p = 0.5)
`, stdout)
	assert.FileExists(t, page)
}

func TestEvalSuiteReversesScores(t *testing.T) {
	args := []string{suiteFixtures + "voita", "--scores", answerFile(t, "logprobs", "-2|-1|-1|-1|-2")}
	_, _, stderr := runEvalSuite(t, args...)
	assert.Contains(t, stderr, "--maximize")
	assert.Equal(t, 0.0, suiteResults(t, args...)[0].Accuracy)
	assert.Equal(t, 100.0, suiteResults(t, append(args, "--maximize")...)[0].Accuracy)
}

func TestEvalSuiteTakesTheSuiteThatTheAnswersFit(t *testing.T) {
	results := suiteResults(t, suiteFixtures+"mucow", "--translations", answerFile(t, "out", "Am Ufer.|Die Bank."))
	require.Len(t, results, 1)
	assert.Equal(t, "en-de.mucow.translation", results[0].Suite)
	assert.Equal(t, 2, results[0].Correct)
}

func TestEvalSuiteExportsLinesThatItCanJudge(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "lines")
	sample := []string{suiteFixtures + "contrapro", "--every", "2"}
	code, _, stderr := runEvalSuite(t, append(sample, "--export", dir)...)
	require.Zero(t, code, stderr)
	lines, err := corpus.ReadLines(filepath.Join(dir, "contrapro.trg"), "")
	require.NoError(t, err)
	assert.Equal(t, "Nimm sie.|Nimm er.|Nimm ihn.|Nimm es.|Es ist spät.|Er ist spät.|Sie ist spät.", strings.Join(lines, "|"))
	result := suiteResults(t, append(sample, "--scores", answerFile(t, "s", "1|2|2|2|2|1|2"))...)[0]
	assert.Equal(t, []int{2, 1}, []int{result.Items, result.Correct})
}

func TestEvalSuiteRefusals(t *testing.T) {
	scores := answerFile(t, "s", "1|2|3")
	tests := []struct {
		args []string
		code int
		want string
	}{
		{nil, 2, "give a suite's path or name"},
		{[]string{"deixes"}, 2, `the nearest name is "deixis"`},
		{[]string{"no/such.json"}, 1, "no/such.json: file does not exist"},
		{[]string{scores}, 1, "not a suite"},
		{[]string{suiteFixtures + "voita", "--every", "0"}, 2, "at least 1"},
		{[]string{suiteFixtures + "voita", "--to", "de"}, 2, "polite is en-ru, not en-de"},
		{[]string{suiteFixtures + "voita", "--system", answerFile(t, "a.yaml", "to: de")}, 2, "a.yaml is for en-de, but polite is en-ru"},
		{[]string{answerFile(t, "a.jsonl", `{"source":"a","correct":"b","wrong":["c"]}`)}, 2, "give --from and --to"},
		{[]string{suiteFixtures + "voita", "--scores", scores}, 1, "has 3 scores, but polite needs 5"},
		{[]string{suiteFixtures + "contracat", "--scores", scores}, 2, "fit both"},
		{[]string{suiteFixtures + "contrawsd.json", "--scores", scores, "--report", scores}, 2, "overwrite"},
		{[]string{suiteFixtures + "voita", "--scores", scores, "--generate"}, 2, "generate"},
		{[]string{suiteFixtures + "voita", suiteFixtures + "voita", "--export", t.TempDir()}, 2, "two suites are named polite"},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			code, stdout, stderr := runEvalSuite(t, test.args...)
			assert.Equal(t, test.code, code)
			assert.Contains(t, stderr, test.want)
			assert.Empty(t, stdout)
		})
	}
}

func TestEvalSuiteRunsEachSystemOnEachSuite(t *testing.T) {
	model := "model: " + testenv.HubModel(t, "google-t5/t5-small")
	args := []string{
		suiteFixtures + "discevalmt/anaphora.json", suiteFixtures + "contracat/rain",
		"--system", answerFile(t, "a.yaml", model), "--system", answerFile(t, "b.yaml", model+"|beam: 1"),
	}
	var got []string
	for _, r := range suiteResults(t, args...) {
		got = append(got, fmt.Sprintf("%s %s %d/%d", r.Suite, r.System, r.Correct, r.Items))
	}
	// Without context, exactly one of two mirrored items is right.
	assert.Equal(t, []string{
		"anaphora a.yaml 1/2", "anaphora b.yaml 1/2",
		"contracat-rain a.yaml 1/1", "contracat-rain b.yaml 1/1",
	}, got)

	generated := suiteResults(t, append(args[1:], "--generate")...)[1]
	assert.Equal(t, suite.Generative, generated.Method)
	assert.Equal(t, 1, generated.Correct)
}

// The server stands in for the authors' repositories, so this checks every pinned checksum.
func TestEvalSuiteDownloadsEveryName(t *testing.T) {
	data := testenv.Shared(t, "suites")
	copies := map[string]string{
		"consistency_testsets": "voita-en-ru", "test-sets": "discevalmt-en-fr", "ContraPro": "contrapro-en-de",
		"OpenSubs/extracted": "pronouns-en-fr", "data/templates": "contracat-en-de", "data": "distil-lingeval-en-de",
		"WMT2019/scoring test suite/json": "mucow/scoring", "WMT2019/translation test suite/txt": "mucow/translation",
	}
	catalog, err := suite.Catalog()
	require.NoError(t, err)
	files := map[string]string{}
	for _, p := range catalog {
		for name := range p.Files {
			files[strings.Join([]string{"", p.Repository, p.Commit, p.Folder, name}, "/")] = filepath.Join(data, copies[p.Folder], name)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		packed, err := corpus.OpenText(files[r.URL.Path]+".gz", "")
		if err != nil {
			http.ServeFile(w, r, files[r.URL.Path])
			return
		}
		defer packed.Close()
		_, _ = io.Copy(w, packed)
	}))
	defer server.Close()
	t.Setenv("DOCMT_CACHE", t.TempDir())
	for _, p := range catalog {
		code, _, stderr := runEvalSuite(t, p.Name, "--mirror", server.URL, "--every", "500", "--export", t.TempDir())
		assert.Zero(t, code, stderr)
	}
}
