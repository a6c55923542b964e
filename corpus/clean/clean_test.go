package clean

import (
	"cmp"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/internal/corpustest"
)

const (
	long     = "The weather was fine all week.=Das Wetter war die ganze Woche schön."
	lopsided = "No.=Das kommt leider überhaupt nicht in Frage."
)

func TestWhatIsDropped(t *testing.T) {
	for name, test := range map[string]struct {
		text, want string // want is empty if nothing changes
		keep       []Fault
		dropped    []Fault
	}{
		"unlike lengths":           {text: "a=x|" + lopsided + "|b=y / c=z", want: "a=x / b=y / c=z", dropped: []Fault{LengthRatio}},
		"a short pair":             {text: "OK.=Einverstanden."},
		"a compact script":         {text: "I went to see a friend in Beijing this afternoon.=我今天下午去北京看朋友。"},
		"a missing side":           {text: "a=x|b=|c=z / d=w", want: "a=x / c=z / d=w", dropped: []Fault{Incomplete}},
		"a copy":                   {text: "a=x|Click here!=click here|b=y / c=z", want: "a=x / b=y / c=z", dropped: []Fault{Untranslated}},
		"a name in a dialogue":     {text: "Tom!=Tom!|Anna?=Anna?|Come.=Komm. / a=x"},
		"a name by itself":         {text: "Tom!=Tom!|a=x", want: "a=x", dropped: []Fault{Untranslated}},
		"a long repeat":            {text: long + " / a=x|" + long + "|b=y", want: long + " / a=x / b=y", dropped: []Fault{Duplicate}},
		"a short repeat":           {text: "Yes.=Ja.|a=x / b=y|Yes.=Ja.|c=z"},
		"a repeated document":      {text: "Yes.=Ja.|" + long + " / Yes.=Ja.|" + long, want: "Yes.=Ja.|" + long, dropped: []Fault{Duplicate, Duplicate}},
		"independent repeats":      {text: "Yes.=Ja.|Yes.=Doch.|Yes.=Ja.", want: "Yes.=Ja. / Yes.=Doch.", dropped: []Fault{Duplicate}},
		"monolingual text":         {text: "This line is long enough to count.|a|This line is long enough to count.|b", want: "This line is long enough to count.|a / b", dropped: []Fault{Duplicate}},
		"faults that are accepted": {text: lopsided + " / " + lopsided + " / a b=a b", keep: []Fault{LengthRatio, Duplicate, Untranslated}},
	} {
		t.Run(name, func(t *testing.T) {
			var kept corpustest.Documents
			var dropped []Fault
			options := Options{MaxRatio: DefaultMaxRatio, Keep: test.keep, Dropped: func(fault Fault, _, _ string) error {
				dropped = append(dropped, fault)
				return nil
			}}
			reports, err := Corpora(t.Context(), corpustest.Corpora(t, test.text), options, kept.Add)
			require.NoError(t, err)
			assert.Equal(t, cmp.Or(test.want, test.text), kept.String())
			assert.Equal(t, test.dropped, dropped)
			assert.Equal(t, len(dropped), reports[0].Sentences-reports[0].Kept)
		})
	}
}

func TestDuplicatesAreFoundAcrossCorpora(t *testing.T) {
	var kept corpustest.Documents
	reports, err := Corpora(t.Context(), corpustest.Corpora(t, long, long+"|a=x"), Options{MaxRatio: 2}, kept.Add)
	require.NoError(t, err)
	assert.Equal(t, long+" / a=x", kept.String())
	assert.Equal(t, 1, reports[1].Dropped[Duplicate])
}

func TestBadOptions(t *testing.T) {
	assert.ErrorContains(t, Options{MaxRatio: math.NaN()}.Validate(), "at least 1")
	assert.ErrorContains(t, Options{MaxRatio: 2, Keep: []Fault{Incomplete}}.Validate(), `unknown --keep "incomplete"`)
}
