package dataset

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func TestComposeEqualsTheLibrary(t *testing.T) {
	for r := range rune(0x2400) {
		for _, before := range []string{"e", "и", "—"} {
			if text := before + string(r); compose(text) != norm.NFC.String(text) {
				require.Failf(t, "not composed", "%+q", text)
			}
		}
	}
}
