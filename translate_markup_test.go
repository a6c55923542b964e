package docmt

import (
	"context"
	"io"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
	"docmt/corpus/format"
)

// formatOf reads any input as these blocks, and writes each on a line with stars for its Markup.
func formatOf(blocks ...format.Block) format.Format {
	return func(in format.Input) iter.Seq2[format.Block, error] {
		return format.Whole(in, func(string) ([]format.Block, error) {
			in.Notef(1, "into %s", in.TargetLanguage)
			for i := range blocks {
				blocks[i].SpliceMarked = func(w io.Writer, text format.Marked) error {
					var line strings.Builder
					for piece := range text.Pieces() {
						if line.WriteString(piece.Text); piece.Span != nil && piece.Span.Kind == format.Markup {
							line.WriteString("*")
						}
					}
					_, err := io.WriteString(w, line.String()+"\n")
					return err
				}
			}
			return blocks, nil
		})
	}
}

func runPipeline(t *testing.T, s system.System, text string, options TextOptions) (string, error) {
	t.Helper()
	var out strings.Builder
	err := Pipeline{System: s, From: "en", To: "de"}.TranslateAll(t.Context(), []Job{streamJob(&out, strings.NewReader(text))}, options)
	return out.String(), err
}

// crossAligner links the first three bytes of each source to the next word of its target.
type crossAligner struct {
	shouter
	pairs []system.Pair
}

func (a *crossAligner) Align(_ context.Context, pairs []system.Pair) ([][]system.Link, error) {
	a.pairs = append(a.pairs, pairs...)
	first, second := system.Range{End: 3}, system.Range{Start: 4, End: 7}
	return [][]system.Link{{{Source: first, Target: second, Weight: 1}, {Source: second, Target: first, Weight: 1}}}, nil
}

func TestOnlySentencesWithMarkupAreAligned(t *testing.T) {
	block := format.Block{Text: "Red car. Run make now.", Line: 7, Spans: []format.Span{{End: 3}, {Kind: format.Verbatim, Start: 13, End: 17}}}
	var shown []system.Pair
	var notes []string
	options := TextOptions{
		Format:     formatOf(block),
		Translated: func(b TranslatedBlock) { shown = append(shown, b.Pairs...) },
		Notes:      func(note format.Note) { notes = append(notes, note.String()) },
	}
	aligner := &crossAligner{}
	got, err := runPipeline(t, aligner, "", options)
	require.NoError(t, err)
	assert.Equal(t, "RED *CAR*. RUN make NOW.\n", got)
	assert.Equal(t, []string{"Red car.", "Run {1} now."}, aligner.calls[0][0].Source)
	assert.Equal(t, []system.Pair{{Source: "Red car.", Target: "RED CAR."}}, aligner.pairs)
	assert.Equal(t, system.Pair{Source: "Run make now.", Target: "RUN make NOW."}, shown[1])
	assert.Equal(t, []string{"input: line 1: into de"}, notes)

	got, err = runPipeline(t, &shouter{}, "", options)
	require.NoError(t, err)
	assert.Equal(t, "*RED* CAR. RUN make NOW.\n", got)
}

func TestKeptTranslationsAreContext(t *testing.T) {
	s := &shouter{}
	got, err := runPipeline(t, s, "", TextOptions{Format: formatOf(
		format.Block{Text: "Open."}, format.Block{Text: "One. Two.", Translation: "Eins. Zwei."}, format.Block{Text: "Three."}, format.Block{Text: "Four."},
	)})
	require.NoError(t, err)
	assert.Equal(t, "OPEN.\nOne. Two.\nTHREE.\nFOUR.\n", got)
	assert.Equal(t, [][]system.Passage{{
		{Source: []string{"Open."}},
		{Context: []system.Pair{{Source: "One.", Target: "Eins."}, {Source: "Two.", Target: "Zwei."}}, Source: []string{"Three.", "Four."}},
	}}, s.calls)
}

func TestARefusedSentenceIsLocated(t *testing.T) {
	s := &shouter{onCall: func() error { return &system.TooLongError{Source: "Long"} }}
	_, err := runPipeline(t, s, "Short\n\nLong\n", TextOptions{})
	assert.ErrorContains(t, err, "input: line 3: ")
}

// restless decodes each sentence twice.
type restless struct{ shouter }

func (r *restless) Translate(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	for range 2 * len(passages[0].Source) {
		system.Progress(ctx)()
	}
	return r.shouter.Translate(ctx, passages, search)
}

func TestProgressCountsEachSentenceOnce(t *testing.T) {
	var steps []int
	_, err := runPipeline(t, &restless{}, "One. Two. Three.", TextOptions{Progress: func(n int) { steps = append(steps, n) }})
	require.NoError(t, err)
	assert.Equal(t, []int{1, 1, 1}, steps)
}
