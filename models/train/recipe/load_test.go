package recipe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/models"
)

var required = []string{"from=en", "to=de", "data=train.tsv"}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestBuiltInRecipes(t *testing.T) {
	want := map[string]struct {
		source, target int
		encoder        models.ContextEncoder
	}{
		"sentence": {1, 1, ""}, "concat-2to1": {2, 1, ""}, "concat-2to2": {2, 2, ""}, "concat-4to4": {4, 4, ""},
		"multi-encoder": {2, 1, models.Hierarchical}, "multi-encoder-to2": {2, 2, models.Hierarchical}, "gated-context": {2, 1, models.Gated},
	}
	require.Len(t, Names(), len(want)+2) // and document-lm and domain
	for name, w := range want {
		for _, start := range []string{"size=tiny", "size=small", "size=base", "size=big", "base=some/model"} {
			r, err := Load(name, append(required, start)...)
			require.NoError(t, err)
			assert.NoError(t, r.Validate())
			assert.Equal(t, models.Window{Source: w.source, Target: w.target}, r.Window, name)
			assert.Equal(t, w.encoder, r.ContextEncoder, name)
		}
	}
}

func TestTheDefaultsListEverySetting(t *testing.T) {
	var all strings.Builder
	require.NoError(t, new(Recipe).Write(&all))
	l, err := parseLayer("all", []byte(all.String()))
	require.NoError(t, err)
	assert.Equal(t, l.keys(), defaults().keys())
}

func TestLaterLayersWin(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "shared.yaml", "extends: concat-2to2\nsize: tiny\nmodel: {width: 64}\ndropout: 0.4\ndata: [old, older, oldest]\n")
	path := write(t, dir, "mine.yaml", "\ufeffextends: shared.yaml\r\ndropout: 0.5\r\nsteps: 1e3\r\nvalid: {data: dev}\r\n"+
		"data:\r\n- a.tsv\r\n- {path: [b.en, b.de], weight: 3, boundaries: none}\r\n")
	r, err := Load(path, "optimizer.warmup=7", "window.target=1", "valid.suites=[x, y]")
	require.NoError(t, err)

	in := func(name string) Path { return Path(filepath.Join(dir, name)) }
	assert.Equal(t, []Corpus{{Paths: []Path{in("a.tsv")}}, {Paths: []Path{in("b.en"), in("b.de")}, Weight: new(3.0), Boundaries: "none"}}, r.Data)
	assert.Equal(t, []Corpus{{Paths: []Path{in("dev")}}}, r.Valid.Data)
	assert.Equal(t, []Path{"x", "y"}, r.Valid.Suites)
	assert.Equal(t, models.Window{Source: 2, Target: 1}, r.Window)
	assert.Equal(t, []any{64, 4, float32(0.5), 1000, 7}, []any{r.Model.Width, r.Model.Heads, r.Dropout, r.Steps, r.Optimizer.Warmup})
}

func TestWrittenSettingsLoadAgain(t *testing.T) {
	for _, start := range []string{"size=tiny", "base=some/model"} {
		r, err := Load("gated-context", start, "from=en", "to=no", "data="+t.TempDir())
		require.NoError(t, err)
		var text strings.Builder
		require.NoError(t, r.Write(&text))
		again, err := Load(write(t, t.TempDir(), "all.yaml", text.String()))
		require.NoError(t, err)
		assert.Equal(t, r, again)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	dir := t.TempDir()
	for _, c := range [][]string{
		{`the nearest recipe is "concat-2to2"`, "concat2to2"},
		{"missing.yaml", "missing.yaml"},
		{"extend one another", write(t, dir, "loop.yaml", "extends: loop.yaml")},
		{"list.yaml: yaml", write(t, dir, "list.yaml", "- a")},
		{`typo.yaml: unknown key "data[0].wieght"; the nearest is "data[0].weight"`, write(t, dir, "typo.yaml", "data: [{path: a, wieght: 2}]")},
		{`the nearest is "adapter.rank"`, "sentence", "adaptor.rank=4"},
		{`the nearest is "optimizer.learning_rate"`, "sentence", "learning_rate=1"},
		{"not of the form key=value", "sentence", "dropout"},
		{"'steps' cannot parse", "sentence", "steps=many"},
		{"whole number", write(t, dir, "half.yaml", "epochs: 0.5")},
		{`the size "huge" is none of`, "sentence", "size=huge"},
		{"for a new model", "sentence", "base=some/model", "model.width=64"},
		{"needs a model to adapt", "sentence", "adapter.rank=4"},
		{"multiple of model.heads", "sentence", "model.heads=7"},
		{"dropout is NaN", "sentence", "dropout=nan"},
		{`optimizer.schedule is "noam"`, "sentence", "optimizer.schedule=noam"},
	} {
		r, err := Load(c[1], append(required, c[2:]...)...)
		if err == nil {
			err = r.Validate()
		}
		assert.ErrorContains(t, err, c[0])
	}
}

func FuzzSetting(f *testing.F) {
	for _, seed := range []string{"steps=1", "data=[{path: a, weight: 2}]", "window={source: 3}", "valid.data={1: 2}", "=", "model=[~]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, setting string) {
		if r, err := Load("sentence", setting); err == nil {
			assert.NoError(t, r.Write(new(strings.Builder)))
		}
	})
}
