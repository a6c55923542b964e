package docmt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
	"docmt/corpus/format"
)

// shouter translates into capitals, and records what it was asked.
type shouter struct {
	calls [][]system.Passage
	items []system.Item
	// onCall, if set, can fail a call.
	onCall func() error
}

func (*shouter) Signature() string { return "shouter" }

func (s *shouter) Translate(_ context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	if s.onCall != nil {
		if err := s.onCall(); err != nil {
			return nil, err
		}
	}
	s.calls = append(s.calls, passages)
	results := make([][]system.Translation, len(passages))
	for i, passage := range passages {
		for _, source := range passage.Source {
			translation := system.Translation{{Text: strings.ToUpper(source), Score: -1}}
			if search.NBest > 1 && len(source) > len("Go.") {
				translation = append(translation, system.Hypothesis{Text: strings.ToLower(source), Score: -2})
			}
			results[i] = append(results[i], translation)
		}
	}
	return results, nil
}

func (s *shouter) Score(_ context.Context, items []system.Item) ([][]float64, error) {
	s.items = append(s.items, items...)
	var scores [][]float64
	for _, item := range items {
		scores = append(scores, []float64{-float64(len(item.Candidates[0]))})
	}
	return scores, nil
}

func newShouter() (*Translator, *shouter) {
	s := &shouter{}
	return &Translator{System: s, options: Options{From: "en", To: "de"}}, s
}

func shout(t *testing.T, translator *Translator, text string, options TextOptions) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, translator.TranslateAll(t.Context(), []Job{streamJob(&out, strings.NewReader(text))}, options))
	return out.String()
}

func TestTranslateStringKeepsTheLayout(t *testing.T) {
	translator, s := newShouter()
	const text = "Title\r\n\r\n  - Mr. Ames came.  He sat down and looked\r\n    around.\r\n"
	got, err := translator.TranslateString(t.Context(), text)
	require.NoError(t, err)
	assert.Equal(t, strings.ToUpper(text), got)
	assert.Equal(t, [][]system.Passage{{{Source: []string{"Title", "Mr. Ames came.", "He sat down and looked around."}}}}, s.calls)

	for _, empty := range []string{"", "\n \n"} {
		assert.Equal(t, empty, shout(t, translator, empty, TextOptions{}))
	}
}

func TestRawLinesAreNotSplit(t *testing.T) {
	translator, s := newShouter()
	translator.options.Raw = true
	shout(t, translator, "One. Two.\n\nThree.\n", TextOptions{Format: format.Lines})
	assert.Equal(t, [][]system.Passage{{{Source: []string{"One. Two."}}, {Source: []string{"Three."}}}}, s.calls)
}

func TestSentencesAreSpacedAsTheTargetLanguageWants(t *testing.T) {
	translator, _ := newShouter()
	for to, want := range map[string]string{"en": "A。 B。", "ja": "A。B。"} {
		translator.options = Options{From: "zh", To: to}
		assert.Equal(t, want, shout(t, translator, "a。b。", TextOptions{}))
	}
}

func TestContextCrossesAChunkEdgeButNotADocumentEdge(t *testing.T) {
	var text strings.Builder
	for i := range 2 * chunkSentences {
		fmt.Fprintf(&text, "line %d\n", i)
	}
	text.WriteString("\nnew\n")
	translator, s := newShouter()
	done := 0
	got := shout(t, translator, text.String(), TextOptions{Format: format.Lines, Progress: func(n int) { done += n }})
	assert.Equal(t, strings.ToUpper(text.String()), got)
	assert.Equal(t, 2*chunkSentences+1, done)

	require.Len(t, s.calls, 3)
	carried := s.calls[1][0].Context
	require.Len(t, carried, contextSentences)
	last := fmt.Sprint("line ", chunkSentences-1)
	assert.Equal(t, system.Pair{Source: last, Target: strings.ToUpper(last)}, carried[contextSentences-1])
	assert.Equal(t, []system.Passage{{Source: []string{"new"}}}, s.calls[2])
}

func TestSmallJobsShareACallAndFailAlone(t *testing.T) {
	translator, s := newShouter()
	var outputs [3]strings.Builder
	var jobs []Job
	for i, text := range []string{"one", "two\n\n\xFF", "three"} {
		jobs = append(jobs, streamJob(&outputs[i], strings.NewReader(text)))
	}
	require.ErrorContains(t, translator.TranslateAll(t.Context(), jobs, TextOptions{}), "input: line 3")
	assert.Equal(t, [][]system.Passage{{{Source: []string{"one"}}, {Source: []string{"three"}}}}, s.calls)
	assert.Equal(t, []string{"ONE", "", "THREE"}, []string{outputs[0].String(), outputs[1].String(), outputs[2].String()})
}

func TestPrefixesAreSharedOverALinesSentences(t *testing.T) {
	translator, s := newShouter()
	options := TextOptions{Format: format.Lines, Prefixes: []string{"Eins. Zw", "", " Drei. Vier", "Ohne"}}
	shout(t, translator, "One. Two. More.\nPlain.\nThree and four.\n\nLast.", options)
	assert.Equal(t, []string{"Eins.", "Zw", "", "", "Drei. Vier"}, s.calls[0][0].Prefixes)
	assert.Equal(t, []string{""}, s.calls[0][1].Prefixes)

	err := translator.TranslateStream(t.Context(), io.Discard, strings.NewReader("One.\n"), options)
	assert.ErrorContains(t, err, "has 1 lines, but there are 4 prefixes")
}

func TestNBestListsEachLine(t *testing.T) {
	translator, _ := newShouter()
	got := shout(t, translator, "Go. Stay.\n\nGo.\n", TextOptions{Format: format.Lines, Search: system.Search{NBest: 2}})
	assert.Equal(t, "1\t-1.0000\tGO. STAY.\n1\t-1.5000\tGO. stay.\n3\t-1.0000\tGO.\n", got)
}

// converse runs talk against a stream in a bubble with a fake clock, where waiting for an answer
// that never comes is a deadlock and so a failure.
func converse(t *testing.T, read format.Format, talk func(say func(string), hear func() string, s *shouter)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		translator, s := newShouter()
		src, in := io.Pipe()
		out, dst := io.Pipe()
		go func() {
			dst.CloseWithError(translator.TranslateStream(t.Context(), dst, src, TextOptions{Format: read}))
		}()
		answers := bufio.NewReader(out)
		talk(func(text string) {
			_, err := io.WriteString(in, text)
			require.NoError(t, err)
		}, func() string {
			answer, err := answers.ReadString('\n')
			require.NoError(t, err)
			return answer
		}, s)
		require.NoError(t, in.Close())
		_, err := io.Copy(io.Discard, answers)
		require.NoError(t, err)
	})
}

func TestALiveInputIsAnsweredWhenItPauses(t *testing.T) {
	for _, read := range []format.Format{format.Text, format.Lines} {
		converse(t, read, func(say func(string), hear func() string, s *shouter) {
			say("Hello there.\n")
			assert.Equal(t, "HELLO THERE.\n", hear())
			say("a long line that has no full stop at its end\n")
			assert.Equal(t, "A LONG LINE THAT HAS NO FULL STOP AT ITS END\n", hear())
			assert.Equal(t, []system.Pair{{Source: "Hello there.", Target: "HELLO THERE."}}, s.calls[1][0].Context)
		})
	}
}

func TestAShortPauseDoesNotBreakASentence(t *testing.T) {
	converse(t, format.Text, func(say func(string), hear func() string, s *shouter) {
		say("The ferry left the harbour at dawn and\n")
		time.Sleep(time.Second / 2)
		say("nobody saw it.\n")
		hear()
		assert.Equal(t, []string{"The ferry left the harbour at dawn and nobody saw it."}, s.calls[0][0].Source)
	})
}

// endless counts the lines that are read from it.
type endless struct{ lines atomic.Int64 }

func (e *endless) Read(p []byte) (int, error) {
	e.lines.Add(1)
	return copy(p, "Again.\n"), nil
}

func TestReadingKeepsOneChunkAheadAndStopsAtAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the bubble also fails if a goroutine is left behind
		translator, s := newShouter()
		broken, src := errors.New("broken"), &endless{}
		s.onCall = func() error {
			synctest.Wait()
			return broken
		}
		require.ErrorIs(t, translator.TranslateStream(t.Context(), io.Discard, src, TextOptions{}), broken)
		assert.Less(t, src.lines.Load(), int64(3*chunkSentences))
	})
}

func TestCancellingStopsAWaitForInput(t *testing.T) {
	translator, _ := newShouter()
	src, in := io.Pipe()
	defer in.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, translator.TranslateStream(ctx, io.Discard, src, TextOptions{}), context.Canceled)
}

func scoreTexts(ctx context.Context, translator *Translator, source, target string) (all []LineScore, err error) {
	err = scoreLines(ctx, translator, format.Input{Bytes: strings.NewReader(source), Name: "source"},
		format.Input{Bytes: strings.NewReader(target), Name: "target"}, func(scores []LineScore) error {
			all = append(all, scores...)
			return nil
		})
	return all, err
}

func TestScoreLinesGivesEachLineItsDocument(t *testing.T) {
	translator, s := newShouter()
	scores, err := scoreTexts(t.Context(), translator, "a\nb\n\nc\n", "x\nyy\n\nzzz\n\n")
	require.NoError(t, err)
	assert.Equal(t, []LineScore{{LogProbability: -1}, {LogProbability: -2}, {Blank: true}, {LogProbability: -3}}, scores)
	assert.Equal(t, []system.Pair{{Source: "a", Target: "x"}}, s.items[1].Context)
	assert.Empty(t, s.items[2].Context)

	long := strings.Repeat("a\n", chunkSentences+1)
	scores, err = scoreTexts(t.Context(), translator, long, long)
	require.NoError(t, err)
	assert.Len(t, scores, chunkSentences+1)
	assert.Len(t, s.items[len(s.items)-1].Context, scoringContext)
}

func TestScoreLinesRefusesTextsOfUnequalLength(t *testing.T) {
	translator, _ := newShouter()
	_, err := scoreTexts(t.Context(), translator, "a\nb\n", "x\n")
	assert.ErrorContains(t, err, "target has no line 2")
	_, err = scoreTexts(t.Context(), translator, "a\n", "x\n\ny\n")
	assert.ErrorContains(t, err, "source has no line 3")
}

func TestAPanicWhileReadingFailsOneJob(t *testing.T) {
	translator, _ := newShouter()
	var out strings.Builder
	broken := streamJob(io.Discard, strings.NewReader(""))
	broken.Format = func(in format.Input) iter.Seq2[format.Block, error] {
		return format.Whole(in, func(string) ([]format.Block, error) {
			return []format.Block{{Text: "a", Spans: []format.Span{{Kind: format.Verbatim, End: 9}}}}, nil
		})
	}
	err := translator.TranslateAll(t.Context(), []Job{broken, streamJob(&out, strings.NewReader("two"))}, TextOptions{})
	require.ErrorContains(t, err, "input: a fault in docmt while reading")
	assert.Equal(t, "TWO", out.String())
}
