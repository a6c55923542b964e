package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"docmt/internal/testenv/fakehub"
)

func TestModelsFromPullToRemove(t *testing.T) {
	files := fakehub.T5("weights")
	fakehub.Start(t).Publish("google-t5/t5-small", files)
	steps := []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"list", exitSuccess, "^$", "no models yet"},
		{"pull", exitUsage, "^$", "name a model"},
		{"pull --from en --to german", exitUsage, "^$", "german"},
		{"pull owner/absent", exitFailure, "^$", "owner/absent: refused"},
		{"pull --from en --to de", exitSuccess, files.Commit() + "\n$", "using google-t5/t5-small"},
		{"pull", exitSuccess, files.Commit() + "\n$", "up to date"},
		{"list", exitSuccess, "google-t5/t5-small +" + files.Commit()[:7] + " +15 B +en-de\n$", "^$"},
		{"list --json", exitSuccess, `"bytes": 15,\s+"default_for": \[\s+"en-de"`, "^$"},
		{"remove google-t5/t5-small", exitSuccess, "^$", "removed"},
		{"list --json", exitSuccess, `^\[\]\n$`, "^$"},
		{"list --builtin", exitSuccess, `\nbuiltin/en-ru +[0-9a-f]{7} `, "^$"},
		{"remove builtin/en-ru", exitFailure, "^$", "cannot be removed"},
	}
	for _, step := range steps {
		var stdout, stderr strings.Builder
		code := run(t.Context(), strings.Fields("models "+step.args), strings.NewReader(""), &stdout, &stderr)
		assert.Equal(t, step.code, code, step.args)
		assert.Regexp(t, step.stdout, stdout.String(), step.args)
		assert.Regexp(t, step.stderr, stderr.String(), step.args)
	}
}
