package roundtrip

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/dataset"
)

// tagger translates by adding its name. It never ends a sentence with "loop" in it.
type tagger struct {
	system.System
	name      string
	sentences atomic.Int64
	// failAfter, if above zero, is the number of sentences after which it fails.
	failAfter int64
}

func (s *tagger) Signature() string { return s.name }

func (s *tagger) Translate(_ context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	if total := s.sentences.Add(int64(len(passages))); s.failAfter > 0 && total > s.failAfter {
		return nil, errors.New("broken")
	}
	all := make([][]system.Translation, len(passages))
	for i, p := range passages {
		for _, source := range p.Source {
			var translation system.Translation
			for n := range max(search.NBest, 1) {
				translation = append(translation, system.Hypothesis{Text: fmt.Sprint(s.name, n, " ", source), Unfinished: strings.Contains(source, "loop")})
			}
			all[i] = append(all[i], translation)
		}
	}
	return all, nil
}

func newJob(t *testing.T, text string) Job {
	t.Helper()
	path := filepath.Join(t.TempDir(), "text.txt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	corpora, err := dataset.Find(t.Context(), []string{path}, dataset.Options{From: "eo"})
	require.NoError(t, err)
	return Job{Settings: Settings{Language: "eo", Via: "en", Samples: 2, Temperature: 0.5}, Text: corpora, Forward: &tagger{name: "F"}, Backward: &tagger{name: "B"}}
}

const threeShards = 2*shardSentences + 2

var longText = strings.Repeat("Unu. Du.\n\n", threeShards/2)

func TestPassagesStayInsideUnbrokenDocuments(t *testing.T) {
	store, err := Make(t.Context(), t.TempDir(), newJob(t, "Unu. Du. Tri loop.\n"+strings.Repeat("o", longestSentence+1)+"\nKvar.\n\nKvin.\n"))
	require.NoError(t, err)
	require.Equal(t, 5, store.Len())
	passage, err := store.Passage(2, 1)
	require.NoError(t, err)
	assert.Equal(t, []Sentence{{1, "F0 Du.", "Du.", []string{"B0 F0 Du.", "B1 F0 Du."}}, {Document: 1, Text: "Tri loop."}}, passage)
	for _, i := range []int{0, 3, 4} {
		passage, err = store.Passage(i, 3)
		require.NoError(t, err)
		assert.Len(t, passage, 1)
	}
}

func TestMakeResumes(t *testing.T) {
	job, dir := newJob(t, longText), t.TempDir()
	unbroken, err := Make(t.Context(), t.TempDir(), job)
	require.NoError(t, err)

	job.Backward = &tagger{name: "B", failAfter: shardSentences}
	_, err = Make(t.Context(), dir, job)
	require.ErrorContains(t, err, "broken")
	_, err = Open(dir)
	require.ErrorContains(t, err, "unfinished")

	backward := &tagger{name: "B"}
	job.Backward = backward
	resumed, err := Make(t.Context(), dir, job)
	require.NoError(t, err)
	assert.Equal(t, unbroken.Fingerprint(), resumed.Fingerprint())
	assert.EqualValues(t, threeShards-shardSentences, backward.sentences.Load())
}

func TestMakersShareTheWork(t *testing.T) {
	job, dir := newJob(t, longText), t.TempDir()
	var makers sync.WaitGroup
	for range 3 {
		makers.Go(func() {
			if store, err := Make(t.Context(), dir, job); assert.NoError(t, err) {
				assert.Equal(t, threeShards, store.Len())
			}
		})
	}
	makers.Wait()
	assert.EqualValues(t, threeShards, job.Forward.(*tagger).sentences.Load())
}

func TestTheFolderIsACorpusInEitherDirection(t *testing.T) {
	job, dir := newJob(t, longText), t.TempDir()
	job.Every = 2
	_, err := Make(t.Context(), dir, job)
	require.NoError(t, err)
	via, text := []string{"F0 Unu.", "F0 Du."}, []string{"Unu.", "Du."}
	for options, want := range map[dataset.Options][2][]string{
		{From: "en", To: "eo", KeepLines: true}: {via, text}, {From: "eo", To: "en", KeepLines: true}: {text, via},
	} {
		corpora, err := dataset.Find(t.Context(), []string{dir}, options)
		require.NoError(t, err)
		summary, err := corpora[0].Read(t.Context(), func(d corpus.Document) error {
			require.Equal(t, want, [2][]string{d.Source, d.Target})
			return nil
		})
		require.NoError(t, err)
		assert.Equal(t, shardSentences/2+1, summary.Documents)
	}
}

func TestMakeRefusesAFolderOfSomethingElse(t *testing.T) {
	dir := t.TempDir()
	_, err := Make(t.Context(), dir, newJob(t, "Unu."))
	require.NoError(t, err)
	for message, change := range map[string]func(*Job){
		"--samples 2":  func(j *Job) { j.Samples = 3 },
		"another text": func(j *Job) { *j = newJob(t, "Du.") },
		"F and B":      func(j *Job) { j.Forward = &tagger{name: "G"} },
	} {
		job := newJob(t, "Unu.")
		change(&job)
		_, err = Make(t.Context(), dir, job)
		assert.ErrorContains(t, err, message)
	}
	require.NoError(t, os.Remove(filepath.Join(dir, manifestFile)))
	_, err = Make(t.Context(), dir, newJob(t, "Unu."))
	assert.ErrorContains(t, err, "choose an empty folder")
}

func TestDamageIsNamed(t *testing.T) {
	dir := t.TempDir()
	store, err := Make(t.Context(), dir, newJob(t, longText))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(store.manifest.shardPath(dir, 2), []byte("{\n"), 0o600))
	store, err = Open(dir)
	require.NoError(t, err)
	assert.ErrorContains(t, store.Each(func(Sentence, bool) error { return nil }), "000003.en-eo.jsonl, line 1")
	require.NoError(t, os.Truncate(store.manifest.shardPath(dir, 0), 100))
	_, err = Open(dir)
	assert.ErrorContains(t, err, "000001.en-eo.jsonl is damaged")
}
