package main

import (
	"io"

	"github.com/rs/zerolog"
)

// newLogger writes plain lines for people: the message, then its fields as key=value.
func newLogger(stderr io.Writer, quiet, verbose bool) zerolog.Logger {
	level := zerolog.InfoLevel
	switch {
	case quiet:
		level = zerolog.WarnLevel
	case verbose:
		level = zerolog.DebugLevel
	}
	return zerolog.New(zerolog.ConsoleWriter{
		Out:         zerolog.SyncWriter(stderr),
		NoColor:     true,
		PartsOrder:  []string{zerolog.LevelFieldName, zerolog.MessageFieldName},
		FormatLevel: levelPrefix,
	}).Level(level)
}

func levelPrefix(level any) string {
	switch level {
	case zerolog.LevelWarnValue:
		return "warning:"
	case zerolog.LevelErrorValue:
		return "error:"
	default:
		return ""
	}
}
