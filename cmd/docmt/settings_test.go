package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSettings(t *testing.T) {
	tests := []struct{ name, args, variable, config, stdout, complaint string }{
		{name: "default", stdout: "4 []"},
		{name: "file", config: "beam-size: 1\nmodel: [a, b]", stdout: "1 [a b]"},
		{name: "variable over file", variable: "DOCMT_BEAM_SIZE=2", config: "beam-size: 1", stdout: "2 []"},
		{name: "flag over variable", args: "--beam-size 3", variable: "DOCMT_BEAM_SIZE=2", stdout: "3 []"},
		{name: "flag replaces a list", args: "--model c", config: "model: [a, b]", stdout: "4 [c]"},
		{name: "flag over its rival", args: "--system s", config: "model: a", stdout: "4 [] s"},
		{name: "innermost section", config: "beam-size: 1\ngroup: {beam-size: 2, model: a, probe: {beam-size: 3}}", stdout: "3 [a]"},
		{name: "empty section", config: "group:\nbeam-size: 1", stdout: "1 []"},
		{name: "saved on Windows", config: "\uFEFFBeam-Size: 1\r\n\r\nmodel: a\r\n", stdout: "1 [a]"},
		{name: "a switch that is off has no rivals", config: "quiet: false\nverbose: true", stdout: "4 []"},
		{name: "someone else's variable", variable: "DOCMT_SERVICE_HOST=x", stdout: "4 []"},
		{name: "unknown key", config: "beam_size: 1", complaint: `unknown key "beam_size"; the nearest is "beam-size"`},
		{name: "unknown section", config: "grop: {model: a}", complaint: `the nearest is "group.model"`},
		{name: "mistyped variable", variable: "DOCMT_MODLE=a", complaint: "the nearest is DOCMT_MODEL"},
		{name: "bad variable", variable: "DOCMT_BEAM_SIZE=wide", complaint: `DOCMT_BEAM_SIZE: invalid argument "wide"`},
		{name: "list for one value", config: "beam-size: [1, 2]", complaint: "one value"},
		{name: "rivals in one file", config: "model: a\nsystem: s", complaint: "[model system]"},
		{name: "not YAML", config: "a: [", complaint: "settings.yml"},
		{name: "absent file", args: "--config absent.yaml", complaint: "absent.yaml"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "settings.yml")
			require.NoError(t, os.WriteFile(path, []byte(test.config), 0o600))
			t.Setenv("DOCMT_CONFIG", path)
			if name, value, ok := strings.Cut(test.variable, "="); ok {
				t.Setenv(name, value)
			}
			got := runProbe(t.Context(), nil, "group probe "+test.args)
			assert.Equal(t, test.stdout, got.stdout)
			if test.complaint != "" {
				assert.Equal(t, exitUsage, got.code)
				assert.Contains(t, got.stderr, test.complaint)
			}
		})
	}
}

func TestTheUsersConfigFileIsFound(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	dir, err := os.UserConfigDir()
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "docmt"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "docmt", "config.yaml"), []byte("beam-size: 9"), 0o600))
	assert.Equal(t, "9 []", runProbe(t.Context(), nil, "group probe").stdout)
}
